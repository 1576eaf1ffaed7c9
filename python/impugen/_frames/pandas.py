"""pandas DataFrames, which are also what a file or a loaded model gives."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from impugen._frames.base import Form, Source, value_type
from impugen._frames.pandas_columns import from_arrow, plain, to_arrow, updated


@dataclass
class PandasForm(Form):
    """Without ``dtypes``, columns get pandas' own choice of dtype."""

    names: pd.Index | None = None
    dtypes: tuple[tuple[Any, pa.DataType], ...] = ()

    def build(self, table: pa.Table) -> Any:
        if isinstance(table, dict):  # a database
            return {name: self.build(rows) for name, rows in table.items()}
        if not self.dtypes:
            names = table.column_names if self.names is None else self.names
            return _frame([plain(column) for column in table.columns], names)
        return _frame([from_arrow(c, *kinds) for c, kinds in zip(table.columns, self.dtypes, strict=True)], self.names)


class FileSource(Source):
    def __init__(self, path: Any) -> None:
        super().__init__(path, None)

    def form(self, levels: Mapping[int, pa.Array]) -> PandasForm:
        return PandasForm()

    def bare_form(self) -> PandasForm:
        return PandasForm()

    def plain(self, table: pa.Table) -> Any:
        return PandasForm().build(table)

    def updated(self, table: pa.Table, long: bool = False) -> Any:
        return self.plain(table)


class PandasSource(Source):
    data: pd.DataFrame
    table: pa.Table

    def __init__(self, data: pd.DataFrame) -> None:
        self._columns = [column for _, column in data.items()]
        arrays = [to_arrow(column) for column in self._columns]
        super().__init__(data, pa.Table.from_arrays(arrays, names=[str(name) for name in data.columns]))

    def form(self, levels: Mapping[int, pa.Array]) -> PandasForm:
        dtypes = [column.dtype for column in self._columns]
        for j, mask in levels.items():
            if isinstance(dtype := dtypes[j], pd.CategoricalDtype):
                dtypes[j] = pd.CategoricalDtype(dtype.categories[np.asarray(mask)], dtype.ordered)
        return PandasForm(self.data.columns, tuple(zip(dtypes, self.table.schema.types, strict=True)))

    def bare_form(self) -> PandasForm:
        return PandasForm(pd.Index(self.data.columns.tolist(), name=self.data.columns.name))

    def plain(self, table: pa.Table) -> Any:
        return PandasForm().build(table)

    def updated(self, table: pa.Table, long: bool = False) -> pd.DataFrame:
        if long:
            return self._long_form(table)
        frame, width = self.data.copy(), len(self._columns)
        for j, (old, sent, column) in enumerate(zip(self._columns, self.table.columns, table.columns, strict=False)):
            if not column.equals(sent) and not pa.types.is_nested(value_type(sent.type)):
                frame.isetitem(j, updated(old, sent, column).set_axis(frame.index))  # type: ignore[arg-type]
        if table.num_columns == width:
            return frame
        appended = self.plain(table.select(range(width, table.num_columns)))
        return pd.concat([frame, appended.set_axis(frame.index)], axis=1)

    def _long_form(self, table: pa.Table) -> pd.DataFrame:
        rows = np.arange(table.num_rows) % max(len(self.data), 1)
        repeated = PandasSource(self.data.iloc[rows])
        copies = repeated.updated(table.select(range(2, table.num_columns)))
        return pd.concat([self.plain(table.select([0, 1])).set_axis(copies.index), copies], axis=1)


def _frame(columns: list["pd.Series[Any]"], names: Any) -> pd.DataFrame:
    return pd.DataFrame(dict(enumerate(columns)), copy=False).set_axis(names, axis=1)
