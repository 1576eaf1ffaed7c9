"""What each library's adapter does, and the Arrow work that they share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc


class Form(ABC):
    """A table's library, column names and types, without its rows. It can be pickled."""

    @abstractmethod
    def build(self, table: pa.Table) -> Any:
        """Give new rows this form, as far as their values allow."""


class Source(ABC):
    """The caller's table. ``table`` is what the engine gets, or None if it reads a file itself."""

    order: str | None = None  # the column that stands for an index of times

    def __init__(self, data: Any, table: pa.Table | None) -> None:
        self.data, self.table = data, table

    @abstractmethod
    def form(self, levels: Mapping[int, pa.Array]) -> Form:
        """Return the form, in which each listed column keeps only the levels where its mask is true."""

    @abstractmethod
    def bare_form(self) -> Form:
        """Return the form without its types, which may follow from the rows, as a float does from one gap."""

    @abstractmethod
    def plain(self, table: pa.Table) -> Any:
        """Convert a table with other columns, such as a result, to the same library."""

    @abstractmethod
    def updated(self, table: pa.Table, long: bool = False) -> Any:
        """Return a copy with the cells that the engine changed, and the columns that it appended.

        If ``long``, the table has ``.imp`` and ``.id`` first, and then several copies of the rows.
        """

    def type_blank_columns(self, fitted: Callable[[], pa.Schema]) -> None:
        """Give the model's types to columns without a value, where null or float is only a library's guess."""
        if self.table is None:
            return
        for j, (field, column) in enumerate(zip(self.table.schema, self.table.columns, strict=True)):
            guessed = pa.types.is_null(field.type) or pa.types.is_floating(field.type)
            if not guessed or column.null_count < len(column) or (place := fitted().get_field_index(field.name)) < 0:
                continue
            kind = value_type(fitted().field(place).type)
            if pa.types.is_null(field.type) or not is_number(kind):
                self.table = self.table.set_column(j, field.name, pa.nulls(len(column), kind))


def is_number(kind: pa.DataType) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind))


def value_type(kind: pa.DataType) -> pa.DataType:
    return kind.value_type if pa.types.is_dictionary(kind) else kind


def decoded(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return column.cast(value_type(column.type))


def levels_of(column: pa.ChunkedArray) -> pa.Array:
    return column.combine_chunks().dictionary


def encode(column: pa.ChunkedArray, levels: pa.Array) -> tuple[pa.Array, pa.Array]:
    """Return a column's codes, and the new levels that they need after the given ones."""
    values = decoded(column).combine_chunks()
    if not (known := narrowed(values, levels.type)).type.equals(levels.type):
        levels = levels.cast(values.type)  # made-up labels in place of numbers
    new = pc.unique(known).drop_null()
    new = new.filter(pc.invert(pc.is_in(new, levels)))
    return pc.index_in(known, pa.concat_arrays([levels, new])), new


def narrowed(column: Any, kind: pa.DataType) -> Any:
    """Cast a column back to its source's type, unless the values no longer fit, as fresh identifiers may not."""
    if pa.types.is_string(column.type) and is_number(kind) and column.null_count < len(column):
        return column
    try:
        return column.cast(kind)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return column
