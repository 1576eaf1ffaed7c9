"""One pandas column to Arrow, and back to its dtype."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from impugen._frames.base import decoded, encode, narrowed, value_type


def to_arrow(column: pd.Series[Any]) -> pa.Array | pa.ChunkedArray:
    if isinstance(dtype := column.dtype, pd.CategoricalDtype):
        codes = column.array.codes
        return pa.DictionaryArray.from_arrays(codes, _labels(dtype), mask=codes < 0, ordered=bool(dtype.ordered))
    if isinstance(dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    elif isinstance(dtype, pd.SparseDtype):
        column = column.astype(dtype.subtype)
    try:
        return pa.array(column, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError):  # a mix of types, or one that Arrow lacks
        return _as_text(column)


def _as_text(column: pd.Series[Any]) -> pa.Array:
    return pa.array([str(value) for value in column], pa.string(), mask=column.isna().to_numpy())


def _labels(dtype: pd.CategoricalDtype) -> pa.Array:
    """Give each category a value that the engine can learn, which the intervals of ``pd.cut`` are not."""
    categories = pd.Series(dtype.categories)
    labels = pa.chunked_array(
        [to_arrow(categories)] if len(categories) else [], None if len(categories) else pa.string()
    )
    opaque = isinstance(labels.type, pa.BaseExtensionType) or pa.types.is_nested(labels.type)
    return _as_text(categories) if opaque else labels.combine_chunks()


def plain(column: pa.ChunkedArray) -> pd.Series[Any]:
    """Convert as pandas would, except that whole numbers and booleans with gaps stay what they are."""
    kind = column.type
    if column.null_count and (pa.types.is_integer(kind) or pa.types.is_boolean(kind)):
        return pd.Series(column, dtype=pd.ArrowDtype(kind)).convert_dtypes(dtype_backend="numpy_nullable")
    series: pd.Series[Any] = column.to_pandas()
    return series


def from_arrow(column: pa.ChunkedArray, dtype: Any, sent: pa.DataType) -> pd.Series[Any]:
    """Convert to the dtype that was sent as this Arrow type, if the values still fit it."""
    if isinstance(dtype, pd.CategoricalDtype):
        return _categorical(column, dtype)
    if dtype == np.dtype(object):
        return pd.Series(np.fromiter(column.to_pylist(), object, len(column)), dtype=object)
    column = narrowed(column, sent)
    if not column.type.equals(sent) or isinstance(dtype, np.dtype):
        return plain(column)
    if isinstance(dtype, pd.PeriodDtype):
        return pd.Series(plain(column).dt.to_period(dtype.freq))
    if isinstance(dtype, pd.SparseDtype):
        return pd.Series(pd.arrays.SparseArray(column.to_numpy(), fill_value=dtype.fill_value))
    return pd.Series(dtype.__from_arrow__(column))


def _categorical(column: pa.ChunkedArray, dtype: pd.CategoricalDtype) -> pd.Series[Any]:
    codes, new = encode(column, _labels(dtype))
    if len(new):
        dtype = pd.CategoricalDtype(dtype.categories.append(pd.Index(new.to_pandas())), dtype.ordered)
    return pd.Series(pd.Categorical.from_codes(codes.fill_null(-1).to_numpy(), dtype=dtype))


def updated(old: pd.Series[Any], sent: pa.ChunkedArray, column: pa.ChunkedArray) -> pd.Series[Any]:
    """Return a column with the engine's changes. In one of objects, the other cells stay the very same objects."""
    if old.dtype != np.dtype(object):
        was_blank = sent.null_count == len(sent) and not pa.types.is_floating(sent.type) and old.dtype.kind == "f"
        return plain(column) if was_blank else from_arrow(column, old.dtype, sent.type)
    column = decoded(column)
    differs = pc.not_equal(sent.cast(value_type(column.type)), column)
    changed = np.asarray(pc.coalesce(differs, pc.not_equal(sent.is_null(), column.is_null())))
    values = old.to_numpy(copy=True)
    values[changed] = np.fromiter(column.filter(changed).to_pylist(), object)
    return pd.Series(values, dtype=object)
