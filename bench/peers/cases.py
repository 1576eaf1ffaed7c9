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


def paper_cases(tables: list[str]) -> list[Case]:
    """Section 4.1 of the ImpuGen paper: five seeds, three mechanisms and three rates."""
    gaps = list(product(["mcar", "mar", "mnar"], [0.3, 0.5, 0.7]))
    cases = []
    for split, table in product(range(1, 6), tables):
        cases += [Case("generate", table, split=split), *(Case("impute", table, *g, split=split) for g in gaps)]
    return cases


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


class Data:
    """One case's tables as text. The training rows come first, and ``cut`` is their count."""

    def __init__(self, case: Case, folder: Path, info: dict[str, Any], own_split: bool) -> None:
        def complete_rows(name: str) -> pd.DataFrame:
            rows = read_text(folder / name).replace("?", "Unknown")
            return rows[(rows != "").all(axis=1)].sample(frac=1, random_state=case.split)

        train = complete_rows(info["file"])
        if own_split and "test_file" in info:
            test = complete_rows(info["test_file"])
        else:
            train, test = train[: len(train) * 9 // 10], train[len(train) * 9 // 10 :]
        if case.rows:
            train, test = train[: case.rows], test[: case.rows]
        self.cut, self.truth = len(train), pd.concat([train, test], ignore_index=True)
        if case.job == "impute" and "target" in info:
            self.truth = self.truth.drop(columns=info["target"])
        self.levels = {name: sorted(set(self.truth[name])) for name in info["categorical"] if name in self.truth}
        self.is_category = self.truth.columns.isin(list(self.levels))
        self.kinds = [f"--categorical={name}" for name in self.levels]

    def masked(self, case: Case, binary: Path) -> pd.DataFrame:
        if case.job == "generate":
            return self.truth[: self.cut]
        flags = [f"--mechanism={case.mechanism}", f"--rate={case.rate}", f"--seed={case.split}", "--quiet"]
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
