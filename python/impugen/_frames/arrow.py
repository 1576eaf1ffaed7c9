"""Arrow tables and record batches."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from impugen._frames.base import Form, Source, encode, levels_of, narrowed


@dataclass
class ArrowForm(Form):
    schema: pa.Schema
    levels: dict[int, pa.Array]
    as_batch: bool

    def build(self, table: pa.Table, skip: int = 0) -> Any:
        """Leave the first ``skip`` columns as they are."""
        for j, field in enumerate(self.schema):
            column = table.column(skip + j)
            column = (
                _with_levels(column, self.levels[j], field.type) if j in self.levels else narrowed(column, field.type)
            )
            field = field.with_type(column.type).with_nullable(field.nullable or column.null_count > 0)
            table = table.set_column(skip + j, field, column)
        return _convert(table, self.as_batch)


class ArrowSource(Source):
    table: pa.Table

    def __init__(self, data: pa.Table | pa.RecordBatch) -> None:
        self._as_batch = isinstance(data, pa.RecordBatch)
        super().__init__(data, pa.Table.from_batches([data]) if self._as_batch else data)

    def form(self, levels: Mapping[int, pa.Array]) -> ArrowForm:
        kept = {j: levels_of(c) for j, c in enumerate(self.table.columns) if pa.types.is_dictionary(c.type)}
        kept.update({j: kept[j].filter(mask) for j, mask in levels.items()})
        return ArrowForm(self.table.schema, kept, self._as_batch)

    def bare_form(self) -> ArrowForm:
        return ArrowForm(pa.schema([]), {}, self._as_batch)

    def plain(self, table: pa.Table) -> Any:
        return _convert(table, self._as_batch)

    def updated(self, table: pa.Table, long: bool = False) -> Any:
        return self.form({}).build(table, skip=2) if long else self.plain(table)


def _with_levels(column: pa.ChunkedArray, levels: pa.Array, kind: pa.DictionaryType) -> pa.Array:
    codes, new = encode(column, levels)
    levels = pa.concat_arrays([levels.cast(new.type), new])
    return pa.DictionaryArray.from_arrays(narrowed(codes, kind.index_type), levels, ordered=kind.ordered)


def _convert(table: pa.Table, as_batch: bool) -> Any:
    if not as_batch:
        return table
    return pa.RecordBatch.from_arrays([column.combine_chunks() for column in table.columns], schema=table.schema)
