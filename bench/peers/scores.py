"""The scores, which share no code with the product. Tables are matrices, with categories as codes."""

from typing import Any

import lightgbm
import numpy as np
from scipy.spatial.distance import cdist
from scipy.stats import ks_2samp
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split

Array = Any


def fill_errors(filled: Array, truth: Array, gaps: Array, cut: int, is_category: Array) -> dict[str, float]:
    """Z-scored errors and accuracy, each a mean over columns, in and out of sample."""
    misses = np.where(gaps, (filled - truth) / truth[:cut].std(axis=0).clip(1e-12), np.nan)
    scores = {}
    for part, rows in {"in": misses[:cut], "out": misses[cut:]}.items():
        scored = ~np.isnan(rows).all(axis=0)
        numbers, categories = rows[:, scored & ~is_category], rows[:, scored & is_category]
        if numbers.size:
            scores[f"mae_{part}"] = np.nanmean(abs(numbers), axis=0).mean()
            scores[f"rmse_{part}"] = np.sqrt(np.nanmean(numbers**2, axis=0)).mean()
        if categories.size:
            scores[f"accuracy_{part}"] = 1 - np.nanmean(np.sign(abs(categories)), axis=0).mean()
    return scores


def coverage(lower: Array, upper: Array, truth: Array, cut: int) -> float:
    """The share of hidden test cells within their bounds, in the columns with over 128 values."""
    continuous = np.array([len(np.unique(column)) > 128 for column in truth.T])
    scored = ~np.isnan(lower) & continuous & (np.arange(len(truth)) >= cut)[:, None]
    return float(((lower <= truth) & (truth <= upper))[scored].mean()) if scored.any() else np.nan


def shape_error(real: Array, other: Array, is_category: Array) -> float:
    """The mean over columns, in percent, of the Kolmogorov-Smirnov or the total variation distance."""
    distances = []
    for a, b, category in zip(real.T, other.T, is_category, strict=True):
        if category:
            distances.append(sum(abs((a == code).mean() - (b == code).mean()) for code in np.union1d(a, b)) / 2)
        else:
            distances.append(ks_2samp(a, b, method="asymp").statistic)
    return float(100 * np.mean(distances))


def detector(real: Array, synthetic: Array, is_category: Array) -> float:
    """The AUC of boosted trees that tell synthetic rows from real ones."""
    labels = np.repeat([0, 1], [len(real), len(synthetic)])
    x, unseen_x, y, unseen_y = train_test_split(np.vstack([real, synthetic]), labels, test_size=0.3, random_state=0)
    trees = lightgbm.LGBMClassifier(n_estimators=150, num_leaves=63, n_jobs=1, verbose=-1)
    trees.fit(x, y, categorical_feature=np.flatnonzero(is_category).tolist())
    return float(roc_auc_score(unseen_y, trees.booster_.predict(unseen_x)))


def nearer(real: Array, holdout: Array, synthetic: Array, is_category: Array) -> float:
    """The share of synthetic rows nearer to training rows than to as many held-out ones, by Gower's distance."""
    size, rows = min(len(holdout), len(real), 3000), synthetic[:5000]
    scale = np.ptp(real, axis=0).clip(1e-12)

    def least_distance(to: Array) -> Array:
        distances = cdist((rows / scale)[:, ~is_category], (to / scale)[:size, ~is_category], "cityblock")
        for j in np.flatnonzero(is_category):
            distances += rows[:, j, None] != to[:size, j]
        return distances.min(axis=1)

    ours, theirs = least_distance(real), least_distance(holdout)
    return float(np.mean(ours < theirs) + np.mean(ours == theirs) / 2)


def fidelity(synthetic: Array, truth: Array, cut: int, is_category: Array) -> dict[str, float]:
    real, holdout = truth[:cut], truth[cut:]
    known, random = {row.tobytes() for row in real}, np.random.default_rng(0)
    resamples = [real[random.integers(cut, size=cut)] for _ in range(5)]

    def copied(rows: Array) -> float:
        return sum(row.tobytes() in known for row in rows) / len(rows)

    return {
        "detector": detector(real, synthetic, is_category),
        "shape": shape_error(real, synthetic, is_category),
        "resampled_shape": float(np.mean([shape_error(real, rows, is_category) for rows in resamples])),
        "nearer": nearer(real, holdout, synthetic, is_category),
        "copies": copied(synthetic) - copied(holdout),
    }
