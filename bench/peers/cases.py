"""What the tools are asked to do: the tables, their splits and their masks."""

import json
import subprocess
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

HARDER_GAPS = [("mar", 0.3), ("mnar", 0.3), ("mcar", 0.5), ("mcar", 0.7)]
FEW_ROWS = [200, 1000]


@dataclass(frozen=True)
class Case:
    job: str  # impute or generate
    table: str
    mechanism: str = "mcar"
    rate: float = 0.3
    rows: int = 0  # of the training part; 0 for all
    split: int = 0  # seeds the split and the mask

    @property
    def suite(self) -> str:
        if self.job == "generate":
            return "generate"
        return "few" if self.rows else "impute" if (self.mechanism, self.rate) == ("mcar", 0.3) else "gaps"


def usual_cases(tables: list[str], harder: list[str]) -> list[Case]:
    return [
        *(Case(job, table) for job, table in product(["impute", "generate"], tables)),
        *(Case("impute", table, rows=rows) for rows, table in product(FEW_ROWS, tables)),
        *(Case("impute", table, *gaps) for table, gaps in product(harder, HARDER_GAPS)),
    ]


def read_text(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def catalogue(folder: Path) -> dict[str, dict[str, Any]]:
    """Read datasets.json, or else take each CSV file's columns of text for its categories."""
    if (index := folder / "datasets.json").exists():
        return dict(json.loads(index.read_text()))
    return {
        path.name.split(".")[0]: {
            "file": path.name,
            "categorical": list(pd.read_csv(path).select_dtypes(exclude="number")),
        }
        for path in sorted(folder.glob("*.csv*"))
    }


def complete_rows(path: Path, seed: int) -> pd.DataFrame:
    rows = read_text(path).replace("?", "Unknown")
    return rows[(rows != "").all(axis=1)].sample(frac=1, random_state=seed)


class Data:
    """A split table as text. The training rows come first, and ``cut`` is their count."""

    def __init__(self, train: pd.DataFrame, test: pd.DataFrame, categories: list[str]) -> None:
        self.cut, self.truth = len(train), pd.concat([train, test], ignore_index=True)
        self.levels = {name: sorted(set(self.truth[name])) for name in categories if name in self.truth}
        self.is_category = self.truth.columns.isin(list(self.levels))
        self.kinds = [f"--categorical={name}" for name in self.levels]

    def masked(self, mechanism: str, rate: float, seed: int, binary: Path) -> pd.DataFrame:
        flags = [f"--mechanism={mechanism}", f"--rate={rate}", f"--seed={seed}", "--quiet"]
        with subprocess.Popen([binary, "mask", "-", *flags, *self.kinds], stdin=-1, stdout=-1, text=True) as mask:
            assert mask.stdin and mask.stdout
            self.truth.to_csv(mask.stdin, index=False)
            mask.stdin.close()
            return pd.read_csv(mask.stdout, dtype=str, keep_default_na=False)

    def numbers(self, text: pd.DataFrame) -> Any:
        """A matrix with categories as codes, and NaN for a gap."""
        columns = [
            text[name].map({level: code for code, level in enumerate(self.levels[name])})
            if name in self.levels
            else pd.to_numeric(text[name].mask(text[name] == ""))
            for name in self.truth
        ]
        return np.column_stack(columns).astype(float)

    def text(self, cells: Any) -> pd.DataFrame:
        """Undo ``numbers``, for rows with no gap."""
        columns = {
            name: np.take(self.levels[name], x.astype(int)) if name in self.levels else x
            for name, x in zip(self.truth, cells.T, strict=True)
        }
        return pd.DataFrame(columns)


def case_data(case: Case, folder: Path, info: dict[str, Any]) -> Data:
    rows = complete_rows(folder / info["file"], case.split)
    if case.job == "impute" and "target" in info:
        rows = rows.drop(columns=info["target"])
    cut, most = len(rows) * 9 // 10, case.rows or None
    return Data(rows[:cut][:most], rows[cut:][:most], info["categorical"])
