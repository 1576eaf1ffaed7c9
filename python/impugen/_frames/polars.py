"""Polars DataFrames."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl
import pyarrow as pa

from impugen._frames.base import Form, Source, decoded


@dataclass
class PolarsForm(Form):
    dtypes: dict[str, pl.DataType]

    def build(self, table: pa.Table) -> pl.DataFrame:
        return pl.DataFrame(
            [self.column(name, column) for name, column in zip(table.column_names, table.columns, strict=True)]
        )

    def column(self, name: str, column: pa.ChunkedArray) -> pl.Series:
        series, dtype = pl.Series(name, decoded(column)), self.dtypes.get(name)
        is_text = series.dtype == pl.String and series.count() > 0
        if dtype is not None and dtype not in (pl.Null, pl.Object) and not (is_text and dtype.is_numeric()):
            with contextlib.suppress(pl.exceptions.InvalidOperationError):  # the values no longer fit
                return series.cast(dtype)
        return series


class PolarsSource(Source):
    data: pl.DataFrame
    table: pa.Table

    def __init__(self, data: pl.DataFrame) -> None:
        super().__init__(data, data.to_arrow())

    def form(self, levels: Mapping[int, pa.Array]) -> PolarsForm:
        return PolarsForm(dict(self.data.schema))  # a Categorical's type lists no levels

    def plain(self, table: pa.Table) -> pl.DataFrame:
        return pl.DataFrame(table)

    def updated(self, table: pa.Table, long: bool = False) -> pl.DataFrame:
        form = self.form({})
        if long:
            return form.build(table)
        changed = [
            form.column(name, table[name])
            for name in table.column_names
            if name not in form.dtypes or not table[name].equals(self.table[name])
        ]
        return self.data.with_columns(changed)
