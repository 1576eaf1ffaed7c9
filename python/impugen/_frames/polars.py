"""Polars DataFrames."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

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
        is_text = series.dtype == pl.String and series.count() > 0 and not _has_wide_integers(dtype)
        if dtype is not None and dtype not in (pl.Null, pl.Object) and not (is_text and dtype.is_numeric()):
            with contextlib.suppress(pl.exceptions.InvalidOperationError):  # the values no longer fit
                return series.cast(dtype)
        return series


class PolarsSource(Source):
    data: pl.DataFrame
    table: pa.Table

    def __init__(self, data: pl.DataFrame) -> None:
        super().__init__(
            data, data.with_columns(_portable(column) for column in data if _has_wide_integers(column.dtype)).to_arrow()
        )

    def form(self, levels: Mapping[int, pa.Array]) -> PolarsForm:
        dtypes = dict(self.data.schema)
        for j, mask in levels.items():
            name = self.data.columns[j]
            if isinstance(dtype := dtypes[name], pl.Enum):  # a Categorical's type lists no levels
                dtypes[name] = pl.Enum(dtype.categories.filter(pl.Series(mask)).to_list())
        return PolarsForm(dtypes)

    def bare_form(self) -> PolarsForm:
        return PolarsForm({})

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


def _without_wide_integers(dtype: Any) -> Any:
    """Return a type with text in place of 128-bit integers, which Arrow lacks."""
    if isinstance(dtype, pl.Struct):
        return pl.Struct({field.name: _without_wide_integers(field.dtype) for field in dtype.fields})
    if isinstance(dtype, pl.List):
        return pl.List(_without_wide_integers(dtype.inner))
    if isinstance(dtype, pl.Array):
        return pl.Array(_without_wide_integers(dtype.inner), dtype.size)
    return pl.String if str(dtype) in ("Int128", "UInt128") else dtype  # by name, as older versions have no UInt128


def _has_wide_integers(dtype: Any) -> bool:
    return bool(_without_wide_integers(dtype) != dtype)


def _portable(column: pl.Series) -> pl.Series:
    """Cast 128-bit integers to the first type that holds them all."""
    if column.dtype.is_integer():
        for dtype in (pl.Int64(), pl.Decimal(38, 0)):
            with contextlib.suppress(pl.exceptions.InvalidOperationError):
                return column.cast(dtype)
    return column.cast(_without_wide_integers(column.dtype))
