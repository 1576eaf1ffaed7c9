"""Makes one fit on its table, and scores its uses."""

import json
import math
from functools import cached_property
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import pandas as pd
import scores
import tools
from cases import Data, complete_rows, read_text
from plan import DEFAULT, VARIANTS, Fit, Recipe, Scale
from sklearn.metrics import f1_score, root_mean_squared_error

Scores = dict[str, Any]

FIDELITY = ["shape", "trend", "alpha_precision", "beta_recall", "c2st", "ml_efficiency", "detector_auc"]
PRIVACY = ["dcr_share", "dpi_mia"]
DRAW_COUNTS = [1, 10, 50]
NO_CAP = 1e8  # seconds, so that a peer's work does not depend on the machine


def split(fit: Fit, scale: Scale, folder: Path, info: dict[str, Any]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Section 4.1: 90:10 or the table's own split, and 50:50 for privacy."""
    rows = complete_rows(folder / info["file"], fit.seed)
    if fit.task != "privacy" and info.get("test_file"):
        return rows[: scale.rows], complete_rows(folder / info["test_file"], fit.seed)[: scale.rows]
    cut = min(len(rows) // 2 if fit.task == "privacy" else len(rows) * 9 // 10, scale.rows or len(rows))
    return rows[:cut], rows[cut:][: scale.rows]


class Trial:
    """A fit's table and its model. Its files are in a folder that is its own."""

    def __init__(self, fit: Fit, scale: Scale, tables: Path, info: dict[str, Any], folder: Path) -> None:
        self.fit, self.scale, self.folder = fit, scale, folder
        self.recipe = scale.recipes.get(fit.family, Recipe())
        self.label: str = info["target"]
        self.train, self.test = split(fit, scale, tables, info)
        if fit.task == "impute":
            self.test = self.test[: scale.filled_rows]
        self.whole = Data(self.train, self.test, info["categorical"])

    def run(self, *words: str) -> tuple[str, float]:
        return tools.run_command(self.folder, self.fit.seed, *words)

    def train_model(self, rows: pd.DataFrame, *flags: str) -> Scores:
        method, own = VARIANTS[self.fit.method]
        words = [f"--method={method}", f"--effort={self.recipe.effort}", *own, *flags]
        words += [f"--set={name}={value}" for name, value in self.recipe.settings.items()]
        words += [f"--categorical={name}" for name in self.whole.levels if name in rows]
        if self.recipe.steps:
            words.append(f"--steps={self.recipe.steps}")
        if method != "cellwise":  # neither paper looks for rules
            words.append("--drop-rule=all")
        rows.to_csv(self.folder / "train.csv", index=False)
        _, seconds = self.run("fit", "train.csv", "-o", "model.impugen", *words)
        described, _ = self.run("inspect", "model.impugen", "--json")
        return {"fit_seconds": seconds, "parameters": json.loads(described)["training"]["parameters"]}

    def run_peer(self, job: str, data: Data, given: pd.DataFrame) -> tools.Output:
        settings = dict(self.recipe.settings)
        if self.recipe.steps:
            batches = max(data.cut // settings["batch_size"], 1)
            settings["epochs"] = math.ceil(self.recipe.steps / batches)
        return tools.run_peer(job, self.fit.method, data, given, self.fit.seed, NO_CAP, self.folder, settings)

    def score(self, use: str) -> Scores:
        raise NotImplementedError


class Generation(Trial):
    @cached_property
    def fitted(self) -> Scores:
        flags = [f"--set=label={self.label}"] if self.fit.family == "tabgenddpm" else []
        return self.train_model(self.train, *flags)

    def generate(self, use: str) -> Scores:
        if self.fit.method not in VARIANTS:
            output = self.run_peer("generate", self.whole, self.train)
            self.whole.text(output.cells).to_csv(self.folder / "made.csv", index=False)
            return {"fit_seconds": output.seconds}
        fitted = self.fitted
        sampler = "auto" if use == DEFAULT else use
        words = ["--model=model.impugen", f"--sampler={sampler}", "--no-protection", "-o", "made.csv"]
        return fitted | {"seconds": self.run("generate", *words)[1]}

    def score(self, use: str) -> Scores:
        cost = self.generate(use)
        self.train.to_csv(self.folder / "real.csv", index=False)
        self.test.to_csv(self.folder / "holdout.csv", index=False)
        words = ["--real=real.csv", "--holdout=holdout.csv", f"--target={self.label}", "--json", *self.whole.kinds]
        judged = json.loads(self.run("evaluate", "synthetic", "made.csv", *words)[0])
        return cost | {key: judged[key] for key in FIDELITY + PRIVACY}


class Imputation(Trial):
    """The command's methods train with the label, and fill without it. A peer never has it."""

    @cached_property
    def features(self) -> Data:
        return Data(self.train.drop(columns=self.label), self.test.drop(columns=self.label), list(self.whole.levels))

    @cached_property
    def given(self) -> pd.DataFrame:
        mechanism, rate = self.fit.gaps.split()
        return self.features.masked(mechanism, float(rate), self.fit.seed, tools.BINARY)

    @cached_property
    def fitted(self) -> Scores:
        flags = []
        if self.fit.family == "impugen":
            flags = ["--sampler=edm"]  # which skips DMR's search
        elif self.fit.method == "cellwise-flows":
            flags = ["--sampler=edm", "--set=noised=0.5"]  # as impute --estimate zero-start fits it
        return self.train_model(self.labelled(self.given[: self.features.cut], self.whole.truth[self.label]), *flags)

    def labelled(self, rows: pd.DataFrame, labels: Any) -> pd.DataFrame:
        return rows if self.fit.method == "impugen-unlabelled" else rows.assign(**{self.label: labels})

    def fill(self, rows: pd.DataFrame, use: str) -> tuple[Any, Scores]:
        fitted = self.fitted
        self.labelled(rows, "").to_csv(self.folder / "gaps.csv", index=False)
        estimate = [] if use == DEFAULT else [f"--estimate={use}"]
        _, seconds = self.run("impute", "gaps.csv", "--model=model.impugen", "-o", "made.csv", *estimate)
        return self.features.numbers(read_text(self.folder / "made.csv")), fitted | {"seconds": seconds}

    def errors(self, filled: Any, rows: pd.DataFrame) -> Scores:
        """Appendix B.1, on some of the given rows. It leaves out cells that are 100 deviations from the mean."""
        data = self.features
        truth = data.numbers(data.truth)
        gaps = np.zeros(truth.shape, bool)
        gaps[rows.index] = rows == ""
        gaps &= data.is_category | (abs(truth - truth.mean(axis=0)) < 100 * truth.std(axis=0))
        whole = truth.copy()
        whole[rows.index] = filled
        return scores.fill_errors(whole, truth, gaps, data.cut, data.is_category)

    def utility(self, filled: Any) -> float:
        """TabGenDDPM's score: how well trees predict the label from filled test rows, relative to complete ones."""
        data = self.features
        truth = data.numbers(data.truth)
        labels = self.whole.numbers(self.whole.truth)[:, list(self.whole.truth).index(self.label)]
        classes = self.label in self.whole.levels
        trees = (lightgbm.LGBMClassifier if classes else lightgbm.LGBMRegressor)(n_estimators=30, n_jobs=1, verbose=-1)
        trees.fit(pd.DataFrame(truth[: data.cut]), labels[: data.cut])

        def merit(rows: Any) -> float:
            answers, guesses = labels[data.cut :], trees.predict(pd.DataFrame(rows))
            if classes:
                return float(f1_score(answers, guesses, average="macro"))
            return 1 / float(root_mean_squared_error(answers, guesses))

        return merit(filled) / merit(truth[data.cut :])

    def against_draws(self) -> Scores:
        """The errors of the default fill, and of the mean of the first k draws."""
        rows = self.given[self.features.cut :][: self.scale.drawn_rows]
        errors = self.errors(self.fill(rows, DEFAULT)[0], rows)
        drawn, _ = self.fill(pd.concat([rows] * self.scale.draws), "draw")
        draws = drawn.reshape(self.scale.draws, len(rows), -1)
        for count in [*(k for k in DRAW_COUNTS if k < len(draws)), len(draws)]:
            means = self.errors(draws[:count].mean(axis=0), rows)
            errors |= {f"{score}_of_{count}": means[f"{score}_out"] for score in ("mae", "rmse")}
        return errors

    def score(self, use: str) -> Scores:
        if use == "draws":
            return self.against_draws()
        cut = self.features.cut
        rows = pd.concat([self.given[:cut][: self.scale.filled_rows], self.given[cut:]])
        if self.fit.method in VARIANTS:
            filled, cost = self.fill(rows, use)
        else:
            output = self.run_peer("impute", self.features, self.given)
            filled, cost = output.cells[rows.index], {"fit_seconds": output.seconds}
        return cost | self.errors(filled, rows) | {"utility": self.utility(filled[-len(self.test) :])}
