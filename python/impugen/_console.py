"""Shows the engine's notes and progress on standard error."""

import sys
from typing import Any

from tqdm import tqdm


def is_watched() -> bool:
    """Whether standard error is a terminal or a notebook, as opposed to a log."""
    return sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)


class Console:
    """The display of one call."""

    def __init__(self) -> None:
        self._bar: tqdm[Any] | None = None

    def tell(self, text: str) -> None:
        if sys.stderr is not None:
            tqdm.write(text, file=sys.stderr, end="")

    def show(self, label: str = "", done: int = 0, total: int = 0, status: str = "") -> None:
        """Draw a bar, or without a label clear it."""
        if not label:
            self.clear()
            return
        if self._bar is None:
            layout = "{desc} |{bar:30}|{postfix}" if total else "{desc}{postfix}"
            self._bar = tqdm(desc=label, total=total, bar_format=layout, miniters=0, leave=False)
        self._bar.total, self._bar.n = total, done
        self._bar.set_postfix_str(status, refresh=False)
        self._bar.update(0)

    def clear(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None
