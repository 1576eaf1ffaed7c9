import impugen
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

QUICK = {"steps": 40, "quiet": True}


def walks(shops, weeks):
    random = np.random.default_rng(0)
    sales = 100 + 10 * random.normal(size=(shops, 1)) + random.normal(size=(shops, weeks)).cumsum(1)
    frame = pd.DataFrame({"shop_id": np.repeat(np.arange(shops), weeks), "week": np.tile(np.arange(weeks), shops)})
    return frame.assign(sales=sales.ravel().round(2))


def with_gaps(frame):
    return frame.assign(sales=frame["sales"].mask(np.arange(len(frame)) % 7 == 3))


def test_a_datetime_index_is_the_order():
    hours = pd.date_range("2024-03-01", periods=300, freq="h", tz="Europe/Oslo", name="at")
    series = walks(1, 300)[["sales"]].set_axis(hours).sample(frac=1, random_state=0)
    model = impugen.fit(with_gaps(series), **QUICK)
    assert model.describe()["groups"]["order"] == ["at"]
    filled = model.impute(with_gaps(series), quiet=True)
    assert list(filled) == ["sales"] and filled.index.equals(series.index)
    assert (filled - series)["sales"].abs().sum() / with_gaps(series)["sales"].isna().sum() < 0.8
    assert model.generate(320, seed=1, quiet=True).index.equals(pd.date_range(hours[0], periods=320, freq="h"))
    long = impugen.impute(with_gaps(series), draws=2, seed=1, **QUICK)
    assert list(long) == [".imp", ".id", "sales"] and long["sales"][300:].notna().all()
    assert "groups" not in impugen.inspect(series, independent=True)


def test_the_imputer_keeps_rows_independent_unless_told():
    gappy = with_gaps(walks(20, 12))
    assert "groups" not in impugen.Imputer(steps=20).fit(gappy).model_.describe()
    told = impugen.Imputer(steps=20, group="shop_id", order="week", past_only=True).fit(gappy)
    later = gappy.assign(sales=gappy["sales"] + 5 * (gappy["week"] > 6))
    early = gappy["week"] <= 6
    assert told.transform(later)[early].equals(told.transform(gappy)[early])


@pytest.mark.parametrize("options", [{}, {"estimate": "draw", "key": "row", "seed": 4}])
def test_spark_fills_and_generates_as_one_machine_does(spark, options):
    gappy = pa.Table.from_pandas(with_gaps(walks(30, 10)).rename_axis("row").reset_index())
    frame = spark.createDataFrame(gappy).repartition(3)
    model = impugen.spark.fit(frame, rows=250, ignore="row", group="shop_id", **QUICK)
    assert model.describe()["groups"]["order"] == ["week"]
    filled = impugen.spark.impute(model, frame, **options).toArrow().sort_by("row")
    assert filled.to_pylist() == model.impute(gappy, quiet=True, **options).to_pylist()
    if not options:
        made = impugen.spark.generate(model, spark, 400, 3, seed=2).toArrow()
        assert made.to_pylist() == model.generate(400, seed=2, quiet=True).to_pylist()


def test_whole_groups_are_never_cut():
    from impugen._spark_groups import whole_groups

    batches = pa.table({"key": [None, 1, 1, 1, 1, 1, 2, 2, 3]}).to_batches(max_chunksize=2)
    parts = [part["key"].to_pylist() for part in whole_groups(iter(batches), [0]) if len(part)]
    assert parts == [[None], [1, 1, 1, 1, 1, 2, 2, 3]]
