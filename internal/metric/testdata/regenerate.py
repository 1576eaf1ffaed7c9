"""Make up three tables, and score them with outside implementations.

Needs numpy, pandas, scipy, scikit-learn, sdmetrics, lightgbm and xgboost.
"""

import json
from importlib.metadata import version
from itertools import combinations
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import pandas as pd
import xgboost
from scipy.spatial.distance import cdist, pdist
from scipy.stats import ks_2samp, norm, rankdata
from sdmetrics.column_pairs import ContingencySimilarity, CorrelationSimilarity
from sdmetrics.single_column import KSComplement, TVComplement
from sdmetrics.single_table import LogisticDetection
from sklearn.metrics import roc_auc_score, root_mean_squared_error
from sklearn.model_selection import GridSearchCV, ShuffleSplit, StratifiedKFold, cross_val_score
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import MinMaxScaler

HERE = Path(__file__).parent
NUMBERS = ["size", "cost", "bonus"]
LEVELS = {"kind": 3, "zone": 6, "sold": 2}
ALPHAS = np.linspace(0, 1, 30)


def make_up(seed: int, flaw: float, rows: int = 1500) -> pd.DataFrame:
    """A flaw shifts some columns and loosens the ties between them."""
    random = np.random.default_rng(seed)
    kind = random.choice(3, rows, p=[0.5 - flaw / 20, 0.3, 0.2 + flaw / 20])
    size = random.normal(kind + flaw / 4, 1)
    return pd.DataFrame(
        {
            "size": size,
            "cost": np.exp(size / 2 + random.normal(0, 0.25 + flaw / 4, rows)),
            "bonus": np.where(random.random(rows) < 0.7, 0, random.gamma(2, 5, rows)),
            "kind": kind,
            "zone": np.where(random.random(rows) < 0.6 - flaw / 4, 2 * kind, random.choice(6, rows)),
            "sold": (size * (1 - flaw / 2) + random.normal(0, 1, rows) > 1).astype(int),
        }
    ).round(3)


def worded(table: pd.DataFrame) -> pd.DataFrame:
    return table.astype(dict.fromkeys(LEVELS, str)).astype(dict.fromkeys(LEVELS, object))


def pair_scores(real: pd.DataFrame, fake: pd.DataFrame) -> list[float]:
    edges = {c: real[c].quantile(np.arange(1, 20) / 20).unique() for c in NUMBERS}
    binned = [t.assign(**{c: np.digitize(t[c], edges[c], right=True) for c in NUMBERS}) for t in (real, fake)]
    return [
        CorrelationSimilarity.compute(real[pair], fake[pair])
        if set(pair) <= set(NUMBERS)
        else ContingencySimilarity.compute(binned[0][pair], binned[1][pair])
        for pair in map(list, combinations(real, 2))
    ]


def embed(table: pd.DataFrame, real: pd.DataFrame) -> np.ndarray:
    scaled = MinMaxScaler().fit(real[NUMBERS]).transform(table[NUMBERS])
    return np.hstack([scaled, *(np.eye(n)[table[c]] for c, n in LEVELS.items())])


def support(real: np.ndarray, fake: np.ndarray) -> dict[str, float]:
    def score(curve: list[Any]) -> float:
        return 1 - abs(ALPHAS - curve).sum() / ALPHAS.sum()

    radii = [np.linalg.norm(t - real.mean(0), axis=1) for t in (real, fake)]
    to_fake, match = (a[:, 0] for a in NearestNeighbors(n_neighbors=1).fit(fake).kneighbors(real))
    to_real = NearestNeighbors(n_neighbors=1).fit(real).kneighbors()[0][:, 0]
    reach = np.linalg.norm(fake[match] - fake.mean(0), axis=1)
    return {
        "alpha_precision": score([np.mean(radii[1] <= r) for r in np.quantile(radii[0], ALPHAS)]),
        "beta_recall": score([np.mean((to_fake <= to_real) & (reach <= r)) for r in np.quantile(reach, ALPHAS)]),
    }


def dcr_share(real: pd.DataFrame, fake: pd.DataFrame, holdout: pd.DataFrame) -> float:
    span, levels = np.ptp(real[NUMBERS].to_numpy(), axis=0), list(LEVELS)

    def closest(rows: pd.DataFrame) -> np.ndarray:
        numbers = cdist(fake[NUMBERS] / span, rows[NUMBERS] / span, "cityblock")
        return (numbers + len(levels) * cdist(fake[levels], rows[levels], "hamming")).min(1)

    return (np.sign(closest(holdout) - closest(real)).mean() + 1) / 2


def dpi_mia(members: np.ndarray, fake: np.ndarray, holdout: np.ndarray) -> float:
    reference, outsiders = np.split(holdout, 2)
    search = NearestNeighbors(n_neighbors=30, metric="manhattan").fit(np.r_[reference, fake])
    counts = (search.kneighbors(np.r_[members, outsiders])[1] >= len(reference)).cumsum(1)
    is_member = np.arange(len(counts)) < len(members)
    return max(float(roc_auc_score(is_member, count)) for count in counts.T)


def energy_distance(real: pd.DataFrame, fake: pd.DataFrame) -> float:
    ranks = {c: (rankdata(np.sort(real[c])) - 0.5) / len(real) for c in NUMBERS}

    def encode(table: pd.DataFrame) -> np.ndarray:
        scores = [norm.ppf(np.interp(table[c], np.sort(real[c]), ranks[c])) for c in NUMBERS]
        return np.column_stack([*scores, *(np.eye(n)[table[c]] for c, n in LEVELS.items())])

    x, y = encode(real), encode(fake)
    return 2 * cdist(x, y).mean() - pdist(x).mean() - pdist(y).mean()


def categorical(table: pd.DataFrame) -> pd.DataFrame:
    return table.astype({c: pd.CategoricalDtype(range(n)) for c, n in LEVELS.items() if c in table})


def detector_auc(real: pd.DataFrame, fake: pd.DataFrame) -> float:
    model = lightgbm.LGBMClassifier(n_estimators=150, num_leaves=63, verbose=-1, n_jobs=1)
    labels = np.r_[np.zeros(len(real)), np.ones(len(fake))]
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    return cross_val_score(model, categorical(pd.concat([real, fake])), labels, cv=folds, scoring="roc_auc").mean()


def utility(train: pd.DataFrame, test: pd.DataFrame, target: str) -> float:
    grid = {"n_estimators": [10, 50, 100], "min_child_weight": [1, 10], "max_depth": [5, 10, 20], "gamma": [0, 1]}
    learner = xgboost.XGBClassifier if target in LEVELS else xgboost.XGBRegressor
    scoring = "roc_auc_ovr" if target in LEVELS else "neg_root_mean_squared_error"
    split = ShuffleSplit(1, test_size=1 / 9, random_state=0)
    search = GridSearchCV(learner(enable_categorical=True, n_jobs=1), grid, scoring=scoring, cv=split)
    search.fit(categorical(train.drop(columns=target)), train[target])
    features = categorical(test.drop(columns=target))
    if target in LEVELS:
        return search.score(features, test[target])
    return root_mean_squared_error(test[target], search.predict(features))


def main() -> None:
    real, fake, holdout = make_up(1, 0), make_up(2, 1), make_up(3, 0)
    leaky = pd.concat([real[:750], fake[750:]])
    for name, table in {"real": real, "synthetic": fake, "holdout": holdout}.items():
        table.to_csv(HERE / f"{name}.csv", index=False)
    np.random.seed(0)  # SDMetrics draws its folds from the global generator
    scores = {
        "versions": {p: version(p) for p in ("sdmetrics", "scipy", "scikit-learn", "lightgbm")}
        | {"xgboost": xgboost.__version__},
        "shapes": [(TVComplement if c in LEVELS else KSComplement).compute(real[c], fake[c]) for c in real],
        "ks": [ks_2samp(real[c], fake[c]).statistic for c in NUMBERS],
        "pairs": pair_scores(real, fake),
        **support(embed(real, real), embed(fake, real)),
        "c2st": LogisticDetection.compute(worded(real), worded(fake)),
        "detector_auc": detector_auc(real, fake),
        "utility": {c: [utility(t, holdout, c) for t in (real, fake)] for c in ("size", "kind", "sold")},
        "dcr_share": dcr_share(real, leaky, holdout),
        "dpi_mia": dpi_mia(*(embed(t, real) for t in (real, leaky, holdout))),
        "energy_distance": energy_distance(real, fake),
    }
    (HERE / "scores.json").write_text(json.dumps(scores, indent=1) + "\n")


if __name__ == "__main__":
    main()
