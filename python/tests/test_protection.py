import pickle

import impugen
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

QUICK = {"steps": 5, "quiet": True}
NAMES = [f"Qzor{first}{last}" for first in "aeiouy" for last in "bcdfg"]


def orders(library, ordered):
    """Thirty buyers have ten rows each, and only the first has the plan Platinum."""
    buyers = np.arange(300) % 30
    plans = np.where(buyers == 0, "Platinum", np.array(["Basic", "Plus"])[np.arange(300) // 30 % 2])
    frame = pd.DataFrame({"buyer": np.array(NAMES)[buyers], "plan": plans, "total": np.arange(300) % 17})
    levels = {"buyer": NAMES, "plan": ["Basic", "Plus", "Platinum"]}
    if library == "polars":
        return pl.DataFrame(frame.to_dict("list"), schema_overrides={name: pl.Enum(v) for name, v in levels.items()})
    frame = frame.astype({name: pd.CategoricalDtype(values, ordered) for name, values in levels.items()})
    return frame if library == "pandas" else pa.Table.from_pandas(frame)


@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize("library", ["pandas", "polars", "arrow"])
def test_no_withheld_level_is_in_a_dtype_or_a_shareable_pickle(library, ordered):
    data = orders(library, ordered)
    plain, shareable = impugen.fit(data, **QUICK), impugen.fit(data, shareable=True, **QUICK)
    assert b"Qzor" in pickle.dumps(plain)
    made = [model.generate(50, quiet=True) for model in (plain, shareable)]
    for shared in [shareable, impugen.generate(data, 50, **QUICK), *made]:
        stored = pickle.dumps(shared)
        assert b"Basic" in stored
        assert b"Qzor" not in stored and b"Platinum" not in stored


def test_an_enum_stays_an_enum():
    assert impugen.generate(orders("polars", True), **QUICK).schema["plan"] == pl.Enum(["Basic", "Plus"])


def test_the_person_and_public_columns_can_be_named():
    data = orders("pandas", False)
    assert impugen.inspect(data, person="buyer")["protection"]["people"] == 30
    assert set(impugen.generate(data, public=["buyer"], **QUICK)["buyer"]) <= set(NAMES)


def test_saving_an_ordinary_model_says_to_guard_it(tmp_path, capsys):
    for shareable in (False, True):
        impugen.fit(orders("pandas", False), shareable=shareable, **QUICK).save(tmp_path / "model")
        assert ("guard it" in capsys.readouterr().err) != shareable
