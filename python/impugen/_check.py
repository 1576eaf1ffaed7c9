"""Finding the cells that are probably wrong."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Unpack

import numpy as np
import pandas as pd
import pyarrow as pa

from impugen import _frames, _notebook
from impugen._command import Command
from impugen._keywords import spell_out_options
from impugen._summary import Note
from impugen.options import FilePath, ReadOptions, RunOptions, TrainOptions, WriteOptions

_SUSPECTS = pa.schema(
    [
        ("row", pa.int64()),
        *((name, pa.string()) for name in ("column", "value", "expected", "lower", "upper")),
        ("surprise", pa.float64()),
        ("cause", pa.string()),
        ("detail", pa.string()),
    ]
)


class ModelCheckOptions(ReadOptions, WriteOptions, RunOptions, total=False):
    """The options of ``Model.check``."""

    threshold: Annotated[float, "List the cells whose surprise is at least this. 2.5 by default."]
    fail_above: Annotated[float, "Raise ``Error`` if more than this share of the checked cells are suspects."]
    blank: Annotated[bool, "Return the table with its suspects emptied, ready for ``impute``."]
    score: Annotated[bool, "Return the table with each row's score in a new column, ``surprise``."]
    report: Annotated[FilePath, "Also write a report to this HTML file."]


class CheckOptions(ModelCheckOptions, TrainOptions):
    """The options of ``check``, which fits first."""


@dataclass(frozen=True, eq=False)
class Findings:
    """What a check found.

    Attributes
    ----------
    suspects
        A table in the data's library, with a row for each suspect. Its ``row`` counts from 1, as the command's does.
        In pandas it has the data's index, so that its labels select the rows.
    scores
        The surprise of each row: a Series with the data's index in pandas, and otherwise a NumPy array.
    rows, cells, suspected, rate
        The rows and the cells that were checked, the count of suspects, and their share of those cells.
    columns
        For each column its ``name``, ``cells`` and ``suspected``, and ``why`` if it was not checked.
    """

    rows: int
    cells: int
    suspected: int
    rate: float
    threshold: float
    suspects: Any = field(repr=False)
    scores: Any = field(repr=False)
    columns: list[dict[str, Any]] = field(repr=False)
    notes: list[Note] = field(repr=False)

    def _repr_html_(self) -> str:
        suspects = self.suspects
        if isinstance(suspects, pd.DataFrame):
            suspects = pa.Table.from_pandas(suspects, preserve_index=False)
        return _notebook.page(
            _notebook.heading(f"{self.suspected:,} of {self.cells:,} cells are probably wrong"),
            _notebook.show(sorted(pa.table(suspects).to_pylist(), key=lambda suspect: -suspect["surprise"])),
            _notebook.bullets(self.notes),
            _notebook.folded({"columns": self.columns}),
        )


@spell_out_options
def check(data: Any, **options: Unpack[CheckOptions]) -> Any:
    """Find the cells of a table that are probably wrong, and return the ``Findings``.

    With ``blank`` or ``score`` it returns the table instead, unless that goes to an ``output``.

    Parameters
    ----------
    data
        One table, as ``fit`` takes it.
    """
    return run_check(Command("check"), _frames.wrap(data, timed=not options.get("independent")), options)


def run_check(command: Command, source: _frames.Source, options: Mapping[str, Any]) -> Any:
    command.read(source)
    if options.get("output") is None and (options.get("blank") or options.get("score")):
        return command.make_table(options, source.updated)
    found = json.loads(command.run({**options, "json": True}))
    listed = [{key: None if cell == "" else cell for key, cell in suspect.items()} for suspect in found["suspects"]]
    suspects = source.plain(pa.Table.from_pylist(listed, _SUSPECTS))
    scores: Any = np.array(found["scores"], float)
    if isinstance(suspects, pd.DataFrame):
        index = source.data.index if isinstance(source.data, pd.DataFrame) else pd.RangeIndex(len(scores))
        suspects = suspects.set_axis(index[[suspect["row"] - 1 for suspect in found["suspects"]]])
        scores = pd.Series(scores, index, name="surprise")
    notes = [Note(**note) for note in found["notes"]]
    return Findings(**found | {"suspects": suspects, "scores": scores, "notes": notes})
