import numpy as np
import pandas as pd
import polars as pl
import pytest
from impugen import Imputer
from pandas.testing import assert_frame_equal
from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks


@pytest.mark.parametrize("add_indicator", [False, True])
def test_check_estimator(add_indicator):
    imputer = Imputer(steps=2, add_indicator=add_indicator)
    estimator_checks.check_estimator(imputer, on_skip=None)
    estimator_checks.check_transformer_get_feature_names_out_pandas("Imputer", imputer)
    estimator_checks.check_dataframe_column_names_consistency("Imputer", imputer)
    estimator_checks.check_set_output_transform_pandas("Imputer", imputer)
    estimator_checks.check_set_output_transform_polars("Imputer", imputer)


def test_a_pipeline_on_an_array():
    random = np.random.default_rng(0)
    x = random.normal(size=(400, 1)) + random.normal(0, 0.1, (400, 3))
    y = x.sum(axis=1)
    x[random.random(400) < 0.3, 0] = np.nan
    pipeline = clone(make_pipeline(Imputer(steps=100), LinearRegression())).fit(x[:300], y[:300])
    assert pipeline.score(x[300:], y[300:]) > 0.99


def test_transform_never_learns_and_keeps_its_width(people):
    people = people.assign(empty=np.nan)
    imputer = Imputer(steps=5, add_indicator=True).fit(people)
    whole = imputer.transform(people)
    assert list(whole.columns) == list(imputer.get_feature_names_out())
    assert whole["missingindicator_pay"].tolist() == people["pay"].isna().tolist()
    strangers = people.assign(id=np.nan, city="Quito", pay=1e6)
    assert imputer.transform(strangers).shape == whole.shape
    assert_frame_equal(imputer.transform(people[:7]), whole[:7])


def test_polars_in_and_pandas_out(people):
    frame = pl.from_pandas(people)
    imputer = Imputer(steps=5, add_indicator=True).fit(frame)
    assert imputer.transform(frame).null_count().sum_horizontal().item() == 0
    array = people[["pay", "ratio"]].to_numpy()
    assert isinstance(Imputer(steps=5).set_output(transform="pandas").fit_transform(array), pd.DataFrame)


def test_an_array_of_codes_and_of_numbers_that_all_differ():
    x = np.column_stack([np.arange(100.0), [0, 10] * 50])
    x[[3, 50], [0, 1]] = np.nan
    filled = Imputer(steps=5, categorical=[1], estimate="mean").fit_transform(x)
    assert not np.isnan(filled).any() and filled[50, 1] in (0, 10)
