"""pandas DataFrames whose index holds times. The engine gets that as a last column, and as the order of the rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd
import pyarrow as pa

from impugen._frames.pandas import PandasForm, PandasSource
from impugen._frames.pandas_columns import from_arrow, to_arrow


@dataclass
class TimedForm(PandasForm):
    index_name: Any = None
    index_dtypes: tuple[Any, ...] = ()

    def build(self, table: pa.Table) -> pd.DataFrame:
        last = table.num_columns - 1
        times = pd.Index(from_arrow(table.column(last), *self.index_dtypes), name=self.index_name)
        frame: pd.DataFrame = super().build(table.remove_column(last))
        return frame.set_axis(times)


class TimedSource(PandasSource):
    order: str

    def __init__(self, data: pd.DataFrame) -> None:
        super().__init__(data)
        self._plain = PandasSource(data)
        self.order = "index" if data.index.name is None else str(data.index.name)
        while self.order in self.table.column_names:
            self.order += "_"
        times = to_arrow(data.index.to_series())
        self.table = pa.Table.from_arrays([*self.table.columns, times], names=[*self.table.column_names, self.order])

    def form(self, levels: Mapping[int, pa.Array]) -> PandasForm:
        plain = self._plain.form(levels)
        kinds = (self.data.index.dtype, self.table.schema.types[-1])
        return TimedForm(plain.names, plain.dtypes, self.data.index.name, kinds)

    def updated(self, table: pa.Table, long: bool = False) -> pd.DataFrame:
        self._plain.table = self.table.remove_column(self.data.shape[1])
        return self._plain.updated(table.remove_column(self.data.shape[1] + 2 * long), long)
