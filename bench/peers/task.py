"""What a peer is given. This file runs in each peer's own environment."""

import contextlib
import signal
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

Array = Any


class OutOfTime(BaseException):
    """Not an Exception, so that no library swallows it."""


@dataclass
class Task:
    cells: Array  # categories are codes, and gaps NaN
    is_category: Array
    cut: int  # the count of training rows, which come first
    seed: int
    cap: float  # CPU seconds
    settings: dict[str, Any]  # of a network, in place of its defaults
    capped: bool = False
    began: float = field(default_factory=time.process_time)

    def start(self) -> None:
        """Start the clock, once the peer's packages are imported."""
        self.began = time.process_time()

    def seconds(self) -> float:
        return time.process_time() - self.began

    def rounds(self, most: int) -> Iterator[int]:
        """Yield the rounds that begin within the cap."""
        for number in range(most):
            if number > 0 and self.seconds() > self.cap:
                self.capped = True
                return
            yield number

    @contextlib.contextmanager
    def until_cap(self) -> Iterator[None]:
        """Interrupt the block at the cap."""

        def stop(*_: object) -> None:
            raise OutOfTime

        signal.signal(signal.SIGPROF, stop)
        signal.setitimer(signal.ITIMER_PROF, max(self.cap - self.seconds(), 1))
        try:
            yield
        except OutOfTime:
            self.capped = True
        signal.setitimer(signal.ITIMER_PROF, 0)

    def frame(self, category: Any) -> pd.DataFrame:
        """The cells with categories of this dtype, and whole numbers as integers where there is no gap."""
        columns = {}
        for j, values in enumerate(self.cells.T):
            column = pd.Series(values)
            if self.is_category[j]:
                column = column.map("level{:.0f}".format, na_action="ignore").astype(category)
            elif np.all(values == values.round()):
                column = column.astype(int)
            columns[f"c{j}"] = column
        return pd.DataFrame(columns)

    def matrix(self, frame: pd.DataFrame) -> Array:
        """Undo ``frame``. A label that a peer made up becomes the commonest level."""
        columns = []
        for j, values in enumerate(self.cells.T):
            column = frame[f"c{j}"]
            if self.is_category[j]:
                column = pd.to_numeric(column.astype(str).str.removeprefix("level"), errors="coerce")
                column = column.fillna(pd.Series(values).mode()[0])
            columns.append(column.to_numpy(float))
        return np.column_stack(columns)
