"""The benchmark's tables, cut into the same levels for every tool."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

# The reference AIM's time grows with the square of the columns, so all but Adult keep seven and their target.
COLUMNS = {
    "adult": slice(None),
    "default": slice(0, 7),
    "magic": slice(3, 10),
    "shoppers": slice(4, 11),
}
MOST_LEVELS, BINS = 16, 8


@dataclass
class Case:
    """Every cell is the number of its level."""

    train: pd.DataFrame
    test: pd.DataFrame
    levels: dict[str, int]
    target: str


def to_levels(column: "pd.Series[Any]") -> "pd.Series[int]":
    """Cut a column of many numbers at its quantiles. A value that half of the rows have gets a level of its own."""
    if pd.api.types.is_numeric_dtype(column) and column.nunique() > MOST_LEVELS:
        spike = column == column.mode()[0]
        spike &= spike.mean() > 0.5
        edges = np.quantile(column[~spike], np.arange(1, BINS) / BINS)
        column = pd.Series(np.where(spike, -1, np.searchsorted(edges, column)))
    return pd.Series(pd.factorize(column, sort=True)[0])


def load(folder: Path, name: str) -> Case:
    """Hold out the table's own test file, or else a fifth of its rows."""
    about = json.loads((folder / "datasets.json").read_text())[name]
    table = pd.read_csv(folder / about["file"]).sample(frac=1, random_state=0)
    trained = len(table) if about["test_file"] else len(table) * 4 // 5
    if about["test_file"]:
        table = pd.concat([table, pd.read_csv(folder / about["test_file"])])
    names = dict.fromkeys([*table.columns[COLUMNS[name]], about["target"]])
    coded = pd.DataFrame({column: to_levels(table[column].reset_index(drop=True)) for column in names})
    levels = {column: int(coded[column].max()) + 1 for column in names}
    return Case(coded[:trained], coded[trained:], levels, about["target"])


def write(case: Case, folder: Path) -> tuple[Path, Path]:
    """Write the training rows, and a schema that declares their levels and no more."""
    data, schema = folder / "train.csv", folder / "schema.yaml"
    case.train.to_csv(data, index=False)
    columns = {name: {"kind": "category", "levels": list(range(n)), "public": True} for name, n in case.levels.items()}
    schema.write_text(json.dumps({"columns": columns}))
    return data, schema
