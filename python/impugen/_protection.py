"""Keeps withheld levels out of the dtypes of a generated table, which list their categories."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from impugen._frames import Form, Source

# The engine withholds a level that fewer rows hold, and every level of a column of another kind.
_MIN_ROWS = 5
_KINDS_WITH_LEVELS = {"category", "ordered", "code", "boolean", "constant"}


@dataclass
class Forms:
    """The form of a table, with and without its withheld levels."""

    whole: Form
    protected: Form

    def build(self, table: pa.Table, options: Mapping[str, Any]) -> Any:
        rows = (self.whole if options.get("no_protection") else self.protected).build(table)
        if isinstance(rows, pd.DataFrame) and isinstance(given := options.get("given"), pd.DataFrame):
            rows.index = given.index
        return rows


def unordered_columns(source: Source) -> list[int]:
    """The columns whose levels come from the rows. An ordered one is a scale that the user declared."""
    types = [] if source.table is None else source.table.schema.types
    return [j for j, kind in enumerate(types) if pa.types.is_dictionary(kind) and not kind.ordered]


def forms_of(source: Source, kinds: list[str]) -> Forms:
    shown = {}
    for j in unordered_columns(source):
        assert source.table is not None
        column = source.table.column(j).combine_chunks()
        rows = np.bincount(np.asarray(column.indices.drop_null(), np.int64), minlength=len(column.dictionary))
        shown[j] = pa.array((rows >= _MIN_ROWS) & (kinds[j] in _KINDS_WITH_LEVELS))
    return Forms(source.form({}), source.form(shown))
