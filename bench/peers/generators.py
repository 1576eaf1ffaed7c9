"""The generating peers. Each returns as many rows as it was given."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from task import Array, Task


def mostlyai(task: Task) -> Array:
    from mostlyai.engine import TabularARGN

    task.start()
    minutes = task.cap / 60
    model = TabularARGN(max_training_time=minutes, random_state=task.seed, device="cpu")
    model.fit(task.frame("string"))
    task.capped = task.seconds() > task.cap * 0.9
    return task.matrix(model.sample(task.cut))


def copula(task: Task) -> Array:
    from sdv.metadata import Metadata
    from sdv.single_table import GaussianCopulaSynthesizer

    task.start()
    frame = task.frame("object")
    kinds = {name: {"sdtype": "categorical" if task.is_category[j] else "numerical"} for j, name in enumerate(frame)}
    model = GaussianCopulaSynthesizer(Metadata.load_from_dict({"tables": {"table": {"columns": kinds}}}))
    model.fit({"table": frame})
    return task.matrix(model.sample(task.cut)["table"])


def _adversarial(task: Task, model: Any) -> Array:
    model.set_random_state(task.seed)
    task.start()
    frame = task.frame("object")
    with task.until_cap():
        model.fit(frame, list(frame.columns[task.is_category]))
    return task.matrix(model.sample(task.cut))


def ctgan(task: Task) -> Array:
    from ctgan import CTGAN

    return _adversarial(task, CTGAN())


def tvae(task: Task) -> Array:
    from ctgan import TVAE

    return _adversarial(task, TVAE())


def arf(task: Task) -> Array:
    from arfpy.arf import arf as forest

    task.start()
    np.random.seed(task.seed)
    # Each further round of its default ten takes minutes.
    model, task.capped = forest(task.frame("category"), max_iters=0, verbose=False), True
    model.forde()
    return task.matrix(model.forge(task.cut))


def tabddpm(task: Task) -> Array:
    """Its rate falls with the epochs, so a first fit times one. The 100 timesteps are one of its paper's two choices."""
    from synthcity.plugins.generic.plugin_ddpm import plugin

    def fit(epochs: int) -> Any:
        task.start()
        folder = Path(tempfile.mkdtemp(dir="."))
        model = plugin(n_iter=epochs, num_timesteps=100, random_state=task.seed, workspace=folder, strict=False)
        return model.fit(task.frame("object"))

    fit(1)
    first = task.seconds()
    fit(4)
    epochs = int((task.cap - first) / max((task.seconds() - first) / 3, 0.01))
    task.capped = epochs < 1000
    return task.matrix(fit(min(max(epochs, 1), 1000)).generate(task.cut).dataframe())
