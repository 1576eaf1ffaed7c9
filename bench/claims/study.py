"""One table's fits, fills and scores, each made by the impugen command and cached."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

Row = dict[str, Any]

SMALL_NETWORKS = {
    "impugen": "width=64 hidden=128 condition=64 blocks=2 batch=256",
    "tabgenddpm": "width=32 hidden=64 heads=2 encoders=1 mlp_width=128 batch=128",
}


@dataclass(frozen=True)
class Sizes:
    """What decides a run's cost."""

    steps: int = 2000
    train_rows: int = 6000
    test_rows: int = 2000
    draw_rows: int = 500


@dataclass(frozen=True)
class Gaps:
    mechanism: str = "mcar"
    rate: float = 0.3

    def __str__(self) -> str:
        return f"{self.mechanism}{100 * self.rate:.0f}"


def read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype=str, keep_default_na=False)


class Study:
    """One table under one seed, and the files made from it. Each file is made once."""

    def __init__(self, binary: Path, info: Row, folder: Path, sizes: Sizes, seed: int) -> None:
        self.binary, self.folder, self.sizes, self.seed = binary, folder, sizes, seed
        self.label: str = info["target"]
        self.categories: list[str] = info["categorical"]
        rows = read(info["file"]).replace("?", "Unknown")
        complete = rows[(rows != "").all(axis=1)]
        count = sizes.train_rows + sizes.test_rows
        self.rows = complete.sample(count, random_state=seed, ignore_index=True)
        folder.mkdir(parents=True, exist_ok=True)

    def training(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows[: self.sizes.train_rows]

    def held_out(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows[self.sizes.train_rows :]

    def run(self, *words: object) -> str:
        command = [self.binary, *words, "--seed", self.seed, "--threads", 1, "--quiet"]
        return subprocess.check_output([str(word) for word in command], text=True)

    def make(self, name: str, *words: object) -> Path:
        path = self.folder / name
        if not path.exists():
            print(self.folder.name, name, file=sys.stderr, flush=True)
            self.run(*words, "-o", path)
        return path

    def save(self, name: str, rows: pd.DataFrame) -> Path:
        path = self.folder / f"{name}.csv"
        rows.to_csv(path, index=False)
        return path

    def kinds(self, rows: pd.DataFrame) -> list[str]:
        present = [name for name in self.categories if name in rows]
        return ["--categorical", ",".join(present)] if present else []

    def evaluate(self, name: str, *words: object) -> Row:
        path = self.folder / f"{name}.json"
        if not path.exists():
            path.write_text(self.run("evaluate", *words, "--json"))
        scores: Row = json.loads(path.read_text())
        return scores

    def fit(self, name: str, rows: pd.DataFrame, method: str, *flags: str) -> Path:
        training = self.save("training", self.training(rows))
        network = [f"--set={setting}" for setting in SMALL_NETWORKS[method].split()]
        words = ["--method", method, "--steps", self.sizes.steps, *network, *self.kinds(rows)]
        return self.make(f"{name}.impugen", "fit", training, *words, *flags)

    def masked(self, gaps: Gaps) -> pd.DataFrame:
        """Both parts under one mechanism, with the label complete."""
        words = ["--mechanism", gaps.mechanism, "--rate", gaps.rate, "--keep", self.label]
        whole = self.save("whole", self.rows)
        return read(self.make(f"{gaps}.csv", "mask", whole, *words, *self.kinds(self.rows)))

    def imputer(self, name: str, rows: pd.DataFrame, *flags: str) -> Path:
        # Naming a sampler other than dmr skips the search for p.
        return self.fit(name, rows, "impugen", "--sampler", "edm", *flags)

    def fill(self, model: Path, rows: pd.DataFrame, estimate: str) -> pd.DataFrame:
        """Fill some rows with their label hidden, as the paper does."""
        if self.label in rows:
            rows = rows.assign(**{self.label: ""})
        name = f"{model.stem}-{rows.index[0]}+{len(rows)}-{estimate}.csv"
        words = ["--model", model, "--estimate", estimate]
        return read(self.make(name, "impute", self.save("gaps", rows), *words)).set_axis(rows.index)

    def errors(self, name: str, rows: pd.DataFrame, filled: pd.DataFrame) -> Row:
        """Score every column but the label."""
        features = [column for column in rows if column != self.label]
        incomplete = self.save("incomplete", rows[features])
        truth = self.save("truth", self.rows.loc[rows.index, features])
        words = ["--incomplete", incomplete, "--truth", truth, *self.kinds(rows[features])]
        return self.evaluate(name, "imputed", self.save("filled", filled[features]), *words)

    def zero_start(self, model: Path, rows: pd.DataFrame) -> Row:
        name = f"{model.stem}-{rows.index[0]}+{len(rows)}"
        return self.errors(name, rows, self.fill(model, rows, "zero-start"))

    def fidelity(self, model: Path, sampler: str) -> Row:
        name = f"{model.stem}-{sampler}"
        synthetic = self.make(f"{name}.csv", "generate", "--model", model, "--sampler", sampler)
        real = self.save("real", self.training(self.rows))
        holdout = self.save("holdout", self.held_out(self.rows))
        words = ["--real", real, "--holdout", holdout, "--target", self.label]
        return self.evaluate(name, "synthetic", synthetic, *words, *self.kinds(self.rows))
