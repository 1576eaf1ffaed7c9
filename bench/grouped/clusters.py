"""Multiple imputation of clustered rows, beside mice's 2l.pan: clusters.py BINARY [STUDIES].

A study has 400 clinics of 4 rows, in which y = x/2 + the clinic's level + noise, and the intraclass correlation of y
is 0.49. A third of y is missing, the more often the higher x is. Each tool makes 5 draws, which Rubin's rules pool.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from command import table_of
from numpy.typing import NDArray
from scipy import stats

Array = NDArray[np.float64]

CLINICS, ROWS, DRAWS = 400, 4, 5
TRUTH = {"mean": 0.0, "slope": 0.5, "icc": 0.49}


def simulate(seed: int) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    clinic = np.repeat(np.arange(CLINICS), ROWS)
    x, noise = random.normal(size=(2, len(clinic)))
    y = TRUTH["slope"] * x + np.sqrt(0.49) * random.normal(size=CLINICS)[clinic] + np.sqrt(0.26) * noise
    y[random.random(len(y)) < 1 / (1 + np.exp(0.8 - 0.8 * x))] = np.nan
    return pd.DataFrame({"clinic": clinic + 1, "x": x.round(3), "y": y.round(3)})


def analyse(table: pd.DataFrame) -> Array:
    """Return the estimates, and their variances. The slope is that within clinics, and the icc is Fisher's."""
    x, y = (table[name].to_numpy().reshape(CLINICS, ROWS) for name in ("x", "y"))
    dx, dy = x - x.mean(1, keepdims=True), y - y.mean(1, keepdims=True)
    freedom = CLINICS * (ROWS - 1)
    slope = (dx * dy).sum() / (dx**2).sum()
    between, within = ROWS * y.mean(1).var(ddof=1), (dy**2).sum() / freedom
    icc = (between - within) / (between + (ROWS - 1) * within)
    variances = [
        between / y.size,
        ((dy - slope * dx) ** 2).sum() / (freedom - 1) / (dx**2).sum(),
        2 * ((1 - icc) * (1 + (ROWS - 1) * icc)) ** 2 / (ROWS * (ROWS - 1) * (CLINICS - 1)),
    ]
    return np.array([[y.mean(), slope, icc], variances])


def pool(long: pd.DataFrame) -> Array:
    """Return the pooled estimates, and whether each one's 95% interval holds the truth."""
    estimates, variances = np.stack([analyse(draw) for _, draw in long[long[".imp"] > 0].groupby(".imp")], 1)
    between = (1 + 1 / DRAWS) * estimates.var(0, ddof=1)
    total = variances.mean(0) + between
    reach = stats.t.ppf(0.975, (DRAWS - 1) * (total / between) ** 2) * np.sqrt(total)
    return np.array([estimates.mean(0), np.abs(estimates.mean(0) - list(TRUTH.values())) <= reach])


def pan(studies: list[pd.DataFrame]) -> list[pd.DataFrame]:
    with tempfile.TemporaryDirectory() as folder:
        files = [f"{folder}/{number}.csv" for number in range(len(studies))]
        for file, study in zip(files, studies, strict=True):
            study.to_csv(file, index=False)
        subprocess.run(["Rscript", str(Path(__file__).with_name("pan.R")), str(DRAWS), *files], check=True)
        return [pd.read_csv(file + ".long") for file in files]


def report(tool: str, imputed: list[pd.DataFrame]) -> None:
    estimates, covered = np.mean([pool(long) for long in imputed], 0)
    print(
        tool, *(f"{n} {e:.3f} covers {c:.0%};" for n, e, c in zip(TRUTH, estimates, covered, strict=True)), flush=True
    )


def main(binary: str, count: str = "200") -> None:
    studies = [simulate(seed) for seed in range(int(count))]
    report("impugen", [table_of(binary, "impute", s, "--draws", DRAWS, "--seed", k) for k, s in enumerate(studies)])
    report("2l.pan", pan(studies))


if __name__ == "__main__":
    main(*sys.argv[1:])
