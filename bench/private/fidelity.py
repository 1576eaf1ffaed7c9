"""How near a synthetic table is to the real one."""

import itertools

import lightgbm
import numpy as np
import pandas as pd
from domains import Case
from sklearn.metrics import roc_auc_score


def total_variation(case: Case, synthetic: pd.DataFrame, ways: int) -> float:
    """Average half the L1 distance from the training rows, over every marginal of so many columns."""
    distances = []
    for names in itertools.combinations(case.levels, ways):
        sizes = [case.levels[name] for name in names]
        real, made = (
            np.bincount(np.ravel_multi_index([table[name] for name in names], sizes), minlength=np.prod(sizes))
            / len(table)
            for table in (case.train, synthetic)
        )
        distances.append(np.abs(real - made).sum() / 2)
    return float(np.mean(distances))


def auc(case: Case, synthetic: pd.DataFrame) -> float:
    """Train LightGBM on the synthetic rows, and score it on the held-out real ones."""
    features = [name for name in case.levels if name != case.target]
    model = lightgbm.LGBMClassifier(n_estimators=60, n_jobs=1, verbose=-1, random_state=0)
    model.fit(synthetic[features].to_numpy(), synthetic[case.target])
    return float(roc_auc_score(case.test[case.target], model.booster_.predict(case.test[features].to_numpy())))
