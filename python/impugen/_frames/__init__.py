"""Carries each library's tables to Arrow, and gives the results back as what they were."""

import os
import sys
from collections.abc import Mapping
from typing import Any

import pandas as pd
import pyarrow as pa

from impugen._frames.arrow import ArrowSource
from impugen._frames.base import Form, Source
from impugen._frames.database import DatabaseForm, DatabaseSource, read_result
from impugen._frames.pandas import FileSource, PandasForm, PandasSource
from impugen._frames.pandas_index import TimedSource

__all__ = ["DatabaseForm", "DatabaseSource", "Form", "PandasForm", "Source", "read_result", "wrap"]


def wrap(data: Any, timed: bool = False) -> Source:
    """If ``timed``, a pandas DatetimeIndex becomes a column."""
    if timed and isinstance(data, pd.DataFrame) and isinstance(data.index, pd.DatetimeIndex):
        return TimedSource(data)
    if isinstance(data, pd.DataFrame):
        return PandasSource(data)
    if isinstance(data, pa.Table | pa.RecordBatch):
        return ArrowSource(data)
    if isinstance(data, str | os.PathLike):
        return FileSource(data)
    if isinstance(data, Mapping):
        return DatabaseSource({name: wrap(table) for name, table in data.items()})
    if "polars" in sys.modules and isinstance(data, sys.modules["polars"].DataFrame):
        from impugen._frames.polars import PolarsSource

        return PolarsSource(data)
    raise TypeError(
        f"expected a pandas or Polars DataFrame, an Arrow table, a dict of those or a path, not {type(data).__name__}; "
        "impugen.Imputer takes arrays, and impugen.spark takes Spark's DataFrames"
    )
