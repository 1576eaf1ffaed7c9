"""Keeps withheld levels out of the dtypes of a generated table, which list their categories."""

import contextlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from impugen._frames import DatabaseForm, DatabaseSource, Form, Source
from impugen._frames.base import levels_of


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


def forms_of(source: Source, options: Mapping[str, Any], describe: Callable[[], Mapping[str, Any]]) -> Forms:
    """Ask the engine which levels it releases, if any dtype lists some. A shareable model keeps no others."""
    if options.get("epsilon"):
        return Forms(source.bare_form(), source.bare_form())
    if isinstance(source, DatabaseSource):
        tables = {table["name"]: table["protection"]["columns"] or [] for table in describe()["tables"]}
        forms = {name: _protected_by_name(own, tables[str(name)]) for name, own in source.sources.items()}
        return Forms(source.form({}), DatabaseForm(forms))
    columns = [] if source.table is None else source.table.columns
    listed = [j for j, column in enumerate(columns) if pa.types.is_dictionary(column.type)]
    if not listed:
        return Forms(source.form({}), source.form({}))
    description = describe()
    protection = description["protection"]["columns"]
    protected = source.form({j: _shown(columns[j], protection[j].get("levels", [])) for j in listed})
    return Forms(protected if description.get("shareable") else source.form({}), protected)


def _protected_by_name(source: Source, protection: list[dict[str, Any]]) -> Form:
    """A column that is not drawn, such as a key, lists only the levels that it has."""
    assert source.table is not None
    released = {column["name"]: column.get("levels", []) for column in protection}
    columns = enumerate(zip(source.table.column_names, source.table.columns, strict=True))
    listed = [(j, name, column) for j, (name, column) in columns if pa.types.is_dictionary(column.type)]
    return source.form({j: _shown(column, released.get(name, [])) for j, name, column in listed})


def _shown(column: pa.ChunkedArray, released: list[str]) -> pa.Array:
    """Say which of a column's levels may be listed. A scale from which nothing is withheld keeps its unused steps."""
    levels = levels_of(column)
    kind = pa.string() if pa.types.is_string_view(levels.type) else levels.type
    known = pa.array([], kind)
    with contextlib.suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError):  # made-up labels, or values with no cast
        known = pa.array(released, pa.string()).cast(kind)
    shown = pc.is_in(levels.cast(kind), known)
    used = pc.unique(column.combine_chunks().indices).drop_null()
    if column.type.ordered and pc.all(shown.take(used)).as_py():
        return pa.array([True] * len(levels))
    return shown
