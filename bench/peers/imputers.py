"""The imputing peers. Each returns all the rows, filled.

Those that cannot fill new rows get the test rows together with the training rows, which only helps them.
"""

import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from task import Array, OutOfTime, Task


def _one_hot(task: Task, fill: Callable[[Array], Array]) -> Array:
    """Run a filler of numbers on z-scores and one-hot categories, and take each category's highest column."""
    centre, scale = np.nanmean(task.cells, axis=0), np.nanstd(task.cells, axis=0).clip(1e-12)
    levels = [np.unique(x[~np.isnan(x)]) for x in task.cells.T]
    blocks = [
        np.where(np.isnan(x), np.nan, x == levels[j]) if task.is_category[j] else (x - centre[j]) / scale[j]
        for j, x in enumerate(task.cells.T[:, :, None])
    ]
    filled = np.asarray(fill(np.hstack(blocks)), float)
    blocks = np.hsplit(filled, np.cumsum([block.shape[1] for block in blocks])[:-1])
    return np.column_stack(
        [
            levels[j][x.argmax(1)] if task.is_category[j] else x[:, 0] * scale[j] + centre[j]
            for j, x in enumerate(blocks)
        ]
    )


def _boosted(task: Task, loss: str) -> Array:
    """A model for each column, which reads the other columns' gaps natively."""
    import lightgbm as lgb

    task.start()
    filled = task.cells.copy()
    for j, y in enumerate(task.cells.T):
        gaps, x = np.isnan(y), np.delete(task.cells, j, axis=1)
        if not gaps.any():
            continue
        known = np.flatnonzero(~gaps[: task.cut])
        train, held = np.split(known, [len(known) * 9 // 10])
        settings = {"objective": loss, "num_leaves": 63}
        if task.is_category[j]:
            settings = {"objective": "multiclass", "num_class": int(np.nanmax(y)) + 2, "num_leaves": 15, "lambda_l2": 5}
        coded = np.flatnonzero(np.delete(task.is_category, j)).tolist()
        rows = lgb.Dataset(x[train], y[train], categorical_feature=coded)
        settings |= {"verbose": -1, "num_threads": 1, "seed": task.seed}
        stopping = [lgb.early_stopping(15, verbose=False)]
        guesses = lgb.train(settings, rows, 400, [rows.create_valid(x[held], y[held])], callbacks=stopping).predict(
            x[gaps]
        )
        filled[gaps, j] = guesses.argmax(1) if task.is_category[j] else guesses
    return filled


def lightgbm(task: Task) -> Array:
    return _boosted(task, "l1")


def lightgbm_squared(task: Task) -> Array:
    return _boosted(task, "l2")


def _in_r(task: Task, package: str) -> Array:
    """The median or the commonest level of its draws, in the time that R gives for making them."""
    from scipy.stats import mode

    task.frame("object").to_csv("gaps.csv", index=False)
    script = Path(__file__).with_suffix(".R")
    subprocess.run(["Rscript", script, package, str(task.seed), str(task.cap)], check=True)
    draws = task.matrix(pd.read_csv("filled.csv")).reshape(-1, *task.cells.shape)
    filled = np.where(task.is_category, mode(draws).mode, np.median(draws, axis=0))
    cost = pd.read_csv("cost.csv").iloc[0]
    task.start()
    task.began -= cost.seconds
    task.capped = bool(cost.capped)
    return filled


def r_mice(task: Task) -> Array:
    return _in_r(task, "mice")


def r_missforest(task: Task) -> Array:
    return _in_r(task, "missForest")


def extra_trees(task: Task) -> Array:
    """missForest's chain, with three rounds of 30 extremely randomised trees."""
    from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor

    task.start()
    frame, gaps = pd.DataFrame(task.cells), np.isnan(task.cells)
    filled = np.where(gaps, np.where(task.is_category, frame.mode().iloc[0], frame.median()), task.cells)
    for _ in task.rounds(3):
        for j in np.flatnonzero(gaps.any(axis=0)):
            learner = ExtraTreesClassifier if task.is_category[j] else ExtraTreesRegressor
            x, known = np.delete(filled, j, axis=1), np.flatnonzero(~gaps[: task.cut, j])
            trees = learner(30, max_features=0.4, min_samples_leaf=2, random_state=task.seed)
            filled[gaps[:, j], j] = trees.fit(x[known], filled[known, j]).predict(x[gaps[:, j]])
    return filled


def iterative(task: Task) -> Array:
    from sklearn.experimental import enable_iterative_imputer  # noqa: F401
    from sklearn.impute import IterativeImputer

    task.start()
    # Its Bayesian ridge would learn nothing but that one-hot columns add up to 1, so categories go in as codes.
    centre, scale = np.nanmean(task.cells, axis=0), np.nanstd(task.cells, axis=0).clip(1e-12)
    scores = (task.cells - centre) / scale
    low, high = np.nanmin(scores, axis=0) - 1e-9, np.nanmax(scores, axis=0) + 1e-9
    imputer = IterativeImputer(random_state=task.seed, min_value=low, max_value=high, keep_empty_features=True)
    return imputer.fit(scores[: task.cut]).transform(scores) * scale + centre


def miceforest(task: Task) -> Array:
    """Without mean matching, whose draws would raise its error."""
    import miceforest as mf

    task.start()
    frame = task.frame("category")
    varied = frame.loc[:, frame.nunique() > 1]  # it fails on a constant
    kernel = mf.ImputationKernel(varied, mean_match_candidates=0, random_state=task.seed)
    for _ in task.rounds(5):
        kernel.mice(1, num_threads=1)
    return task.matrix(frame.assign(**kernel.complete_data()))


def _chained(task: Task, **settings: Any) -> Array:
    from hyperimpute.plugins.imputers import Imputers
    from threadpoolctl import threadpool_limits
    from xgboost import XGBClassifier

    # It shares one classifier among columns, which fails on two classes once a fit has set its objective for many.
    fit = XGBClassifier.fit
    XGBClassifier.fit = lambda own, *data, **more: fit(own.set_params(objective="binary:logistic"), *data, **more)

    def before_round(number: int, filled: pd.DataFrame) -> None:
        if number > 0 and task.seconds() > task.cap:
            raise OutOfTime(filled)

    # By default it would regress on the codes of a category with over five levels.
    settings["class_threshold"] = int(max([4, *np.nanmax(task.cells, axis=0)[task.is_category] + 1])) + 1
    imputer = Imputers().get("hyperimpute", inner_loop_hook=before_round, random_state=task.seed, **settings)
    threadpool_limits(1)  # it asks for two, whose waiting would count as its CPU time
    task.start()
    try:
        frame = task.frame("object")
        return task.matrix(imputer.fit_transform(frame).set_axis(frame.columns, axis=1))
    except OutOfTime as stopped:
        task.capped = True
        return task.matrix(stopped.args[0])


def hyperimpute(task: Task) -> Array:
    return _chained(task)


def missforest(task: Task) -> Array:
    """The settings of HyperImpute's missforest plugin, which takes no hook for the cap."""
    learners = {"classifier_seed": ["random_forest"], "regression_seed": ["random_forest_regressor"]}
    return _chained(task, imputation_order=0, n_inner_iter=100, **learners)


def em(task: Task) -> Array:
    from hyperimpute.plugins.imputers import Imputers

    # It inverts a covariance, so categories go in as codes.
    centre, scale = np.nanmean(task.cells, axis=0), np.nanstd(task.cells, axis=0).clip(1e-12)
    scores = pd.DataFrame((task.cells - centre) / scale)

    def fill(rounds: int) -> Array:
        imputer = Imputers().get("EM", maxit=rounds)
        task.start()
        return np.asarray(imputer.fit_transform(scores)) * scale + centre

    fill(1)
    rounds = min(500, int(task.cap / task.seconds()) + 1)  # 500 is its default
    task.capped = rounds < 500
    return fill(rounds)


def gain(task: Task) -> Array:
    from hyperimpute.plugins.imputers import Imputers

    imputer = Imputers().get("gain", random_state=task.seed)
    task.start()
    return _one_hot(task, lambda x: imputer.fit_transform(pd.DataFrame(x)))
