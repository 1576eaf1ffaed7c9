"""Values for the gaps that mean "does not apply", where a table must have no nulls."""

import datetime
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

LEVEL = "not applicable"
# A boolean has no value to spare, so its column becomes 1, 0 and this.
BOOLEAN = np.int8(-1)


def choose(frame: Any, position: int) -> Any:
    """Return a value of the column's type that it does not have."""
    if isinstance(frame, pd.DataFrame):
        column = frame.iloc[:, position]
        values = column.drop_duplicates().tolist()
    else:
        column = frame.to_series(position)
        values = column.unique().to_list()
    return _unused([value for value in values if not pd.isna(value)], "uint" in str(column.dtype).lower())


def _unused(values: list[Any], unsigned: bool) -> Any:
    if not values or any(isinstance(value, str) for value in values):
        level = LEVEL
        while level in values:
            level += "_"
        return level
    least = min(values)
    if isinstance(least, bool | np.bool_):
        return BOOLEAN
    if isinstance(least, datetime.date | datetime.timedelta):
        return least - datetime.timedelta(days=1)
    if isinstance(least, datetime.time):
        return datetime.time.min if least > datetime.time.min else datetime.time.max
    if least > 0:
        return least * 0
    return max(values) + 1 if unsigned else least - 1


def mark(frame: Any, values: Mapping[int, Any]) -> Any:
    """Put each value in the nulls of the column at its position. Types do not depend on whether there are any."""
    if not values:
        return frame
    if not isinstance(frame, pd.DataFrame):
        return frame.with_columns(_mark_polars(frame.to_series(j), value) for j, value in values.items())
    frame = frame.copy(deep=False)
    for j, value in values.items():
        frame.isetitem(j, _mark_pandas(frame.iloc[:, j], value))
    return frame


def _mark_pandas(column: "pd.Series[Any]", value: Any) -> "pd.Series[Any]":
    if isinstance(column.dtype, pd.CategoricalDtype):
        categories = column.cat.categories
        return (column if value in categories else column.cat.set_categories(categories.insert(0, value))).fillna(value)
    if _stands_for_boolean(value):
        return column.astype("Int8").fillna(value).astype(np.int8)
    if isinstance(value, str) and not pd.api.types.is_string_dtype(column.dtype):  # a batch of nulls alone has no type
        column = column.astype(object)
    return column.where(column.notna(), value)


def _mark_polars(column: Any, value: Any) -> Any:
    import polars as pl

    if isinstance(column.dtype, pl.Enum) and value not in column.dtype.categories:
        column = column.cast(pl.Enum([value, *column.dtype.categories]))
    if _stands_for_boolean(value):
        return column.cast(pl.Int8).fill_null(int(value))
    if column.dtype.is_float():
        column = column.fill_nan(None)
    return column.fill_null(value)


def _stands_for_boolean(value: Any) -> bool:
    return isinstance(value, np.int8)
