"""The reference AIM and MST, as dpmm packages them from their authors' code."""

from typing import Any

import numpy as np
import pandas as pd
from domains import Case
from dpmm.models.aim import AIM
from dpmm.models.mst import MSTGM


class RefittedAIM(AIM):  # type: ignore[misc]
    """Ends with a fit of 2,500 steps, however few each round takes."""

    def _fit(self, *args: Any, **kwargs: Any) -> Any:
        measured = super()._fit(*args, **kwargs)
        self.n_iters = 2500
        return measured


def synthesise(tool: str, case: Case, epsilon: float, delta: float, rows: int) -> pd.DataFrame:
    """``aim`` has shorter rounds and a smaller model than ``aim-full``, which has the defaults and can take hours."""
    shared = {"epsilon": epsilon, "delta": delta, "domain": case.levels, "n_jobs": 1}
    if tool == "mst":
        model = MSTGM(**shared, random_state=np.random.RandomState())
    elif tool == "aim":
        model = RefittedAIM(**shared, prng=np.random.RandomState(), n_iters=100, max_model_size=0.5)
    else:
        model = AIM(**shared, prng=np.random.RandomState())
    model.fit(case.train.copy())
    return pd.DataFrame(model.generate(rows))[list(case.levels)]
