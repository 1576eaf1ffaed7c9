import pickle

import impugen
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest


def frame():
    random = np.random.default_rng(0)
    ward = random.choice(["north", "south"], 2000).astype(object)
    ward[0] = "isolation"
    age = random.integers(20, 80, 2000).astype(float)
    age[0] = np.nan  # one row makes the column's dtype a float
    return pd.DataFrame({"patient": np.arange(2000) // 2, "ward": pd.Categorical(ward, ordered=True), "age": age})


@pytest.mark.parametrize("convert", [lambda data: data, pl.from_pandas, pa.Table.from_pandas])
def test_a_private_model_keeps_no_dtype_of_its_source(convert):
    data = convert(frame())
    model = impugen.fit(data, epsilon=8, person="patient", rows_per_person=2, steps=2, quiet=True)
    rows, summary = model.generate(50, summary=True, quiet=True)
    assert type(rows) is type(data)
    assert np.asarray(rows["age"]).dtype == np.int64
    assert b"isolation" not in pickle.dumps((model, rows))
    assert summary.privacy == model.describe()["privacy"]
    assert (summary.privacy["epsilon"], summary.privacy["delta"], summary.privacy["unit"]) == (8, 1e-6, "person")


def test_a_zero_budget_is_refused_and_not_taken_for_none():
    with pytest.raises(impugen.UsageError, match="epsilon= must be above 0"):
        impugen.generate(frame(), epsilon=0)
