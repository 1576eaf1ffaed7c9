import decimal

import impugen
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal

QUICK = {"steps": 5, "quiet": True}


def test_pandas_keeps_its_index_order_dtypes_and_cells(model, people):
    people = people[people.columns[::-1]].assign(extra=[[i] for i in range(len(people))])
    before = people.copy()
    filled = model.impute(people)
    assert not filled.isna().any().any()
    assert_frame_equal(filled.mask(people.isna()), people)
    assert_frame_equal(people, before)


def test_generated_rows_have_the_fitted_dtypes(model, people):
    rows = model.generate(500, seed=1)
    assert_series_equal(rows.dtypes, people.dtypes)
    assert rows["id"].is_unique and rows["pay"].isna().any()


@pytest.mark.parametrize("convert", [pl.from_pandas, lambda frame: pa.Table.from_pandas(frame, preserve_index=False)])
def test_other_libraries_come_back_as_what_they_were(convert, people):
    table = convert(people)
    model = impugen.fit(table, **QUICK)
    filled, rows = model.impute(table), model.generate(20, seed=1)
    assert type(filled) is type(rows) is type(table)
    assert filled.schema == rows.schema == table.schema
    assert filled.to_pandas()["pay"].tolist() == model.impute(people)["pay"].tolist()


@pytest.mark.parametrize(
    "column",
    [
        pd.Series(pd.cut(np.arange(60) % 9, 3)),
        pd.Series(pd.Categorical([10, 20, 30] * 20)),
        pd.Series(pd.period_range("2020-01", periods=12, freq="M").repeat(5)),
        pd.Series(pd.to_timedelta(np.arange(60) % 7, "h")),
        pd.Series([decimal.Decimal(i % 7) / 4 for i in range(60)]),
        pd.Series(pd.date_range("2020-01-01", periods=6).repeat(10).date),
        pd.Series([True, False] * 30, dtype=object),
        pd.Series(["a", "b"] * 30, dtype="string"),
        pd.Series(np.arange(60) % 5, dtype="uint8[pyarrow]"),
    ],
    ids=lambda column: f"{column.dtype}-{type(column[0]).__name__}",
)
def test_each_dtype_is_filled_and_kept(column):
    frame = pd.DataFrame({0: np.arange(60) % 4, ("x", 1): column.mask(column.index % 10 == 3)})
    filled = impugen.impute(frame, **QUICK)
    assert not filled.isna().any().any()
    assert_frame_equal(filled.mask(frame.isna()), frame.mask(frame.isna()))
    assert_series_equal(impugen.generate(frame, 9, **QUICK).dtypes, frame.dtypes)


def test_one_row_whose_types_are_only_guesses(model):
    filled = model.impute(pd.DataFrame({"age": [70], "pay": [None], "city": [np.nan]}))
    assert 500 < filled["pay"][0] < 900
    assert filled["city"][0] in ("Lyon", "Oslo", "Pune")


def test_no_rows(model, people):
    assert_frame_equal(model.impute(people[:0]), people[:0])


def test_a_rare_level_is_not_among_the_generated_categories():
    frame = pd.DataFrame({"city": pd.Categorical(["Zzyzx"] + ["Lyon", "Oslo"] * 30), "x": np.arange(61) % 7})
    assert list(impugen.generate(frame, **QUICK)["city"].cat.categories) == ["Lyon", "Oslo"]


def test_draws_marks_and_intervals(model, people):
    long = model.impute(people, draws=2, seed=1)
    assert list(long.columns[:2]) == [".imp", ".id"]
    assert long.groupby(".imp")["pay"].count().tolist() == [people["pay"].count(), 300, 300]
    wide = model.impute(people, mark=True, interval=0.9)
    assert wide["pay_was_filled"].tolist() == people["pay"].isna().tolist()
    assert (wide["pay_lower"] <= wide["pay"]).tolist() == people["pay"].isna().tolist()


@pytest.mark.parametrize("dtype", [pl.Int128, pl.UInt128])
@pytest.mark.parametrize("base", [0, 10**25, 2**127 - 9])
def test_polars_integers_of_128_bits(dtype, base):
    values = pl.Series("n", [None if i % 10 == 3 else base + i % 4 for i in range(60)], dtype)
    frame = pl.DataFrame(values).with_columns(x=pl.int_range(60) % 4, lists=pl.concat_list("n"))
    filled = impugen.impute(frame, **QUICK)
    assert filled.schema == frame.schema and filled["lists"].equals(frame["lists"])
    assert filled["n"].filter(values.is_not_null()).equals(values.drop_nulls())
    assert set(filled["n"]) == set(values.drop_nulls())
    rows = impugen.generate(frame, 9, complete=True, **QUICK)
    assert rows.schema == frame.schema and set(rows["n"]) <= set(values.drop_nulls())
