"""The generating peers. Each returns as many rows as it was given."""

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

    return _adversarial(task, CTGAN(**task.settings))


def tvae(task: Task) -> Array:
    from ctgan import TVAE

    return _adversarial(task, TVAE(**task.settings))


def arf(task: Task) -> Array:
    from arfpy.arf import arf as forest

    task.start()
    np.random.seed(task.seed)
    # It cannot be stopped between its rounds, and two of its default ten already pass the cap.
    model, task.capped = forest(task.frame("category"), max_iters=2, verbose=False), True
    model.forde()
    return task.matrix(model.forge(task.cut))


def tabddpm(task: Task) -> Array:
    """By default with 100 timesteps in place of 1,000, which would spend several caps on sampling."""
    from synthcity.plugins.generic.plugin_ddpm import plugin

    settings = {"num_timesteps": 100} | task.settings
    epochs = settings.pop("epochs", 1000)

    class Pace:
        """Shortens the learning-rate schedule to end at the cap."""

        def on_fit_begin(self, _: Any) -> None:
            self.began, self.epochs = task.seconds(), 0

        def on_epoch_end(self, model: Any) -> None:
            self.epochs += 1
            model.n_iter = min(epochs, int(self.epochs * (task.cap - self.began) / (task.seconds() - self.began)))
            model.should_stop = task.capped = self.epochs >= model.n_iter

        def on_epoch_begin(self, _: Any) -> None: ...

        def on_fit_end(self, _: Any) -> None: ...

    task.start()
    model = plugin(n_iter=epochs, callbacks=[], random_state=task.seed, strict=False, **settings)
    model.model.callbacks.append(Pace())
    return task.matrix(model.fit(task.frame("object")).generate(task.cut).dataframe())
