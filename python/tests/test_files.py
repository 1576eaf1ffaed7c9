"""Parquet and Arrow files, as pyarrow, pandas, Polars and Spark write and read them."""

import base64
import json
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

import impugen
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

ROWS = 120
GRADES = ["low", "mid", "high"]


def weights(rows: int = ROWS) -> list[float | None]:
    values = np.random.default_rng(1).normal(70, 9, rows).round(1)
    return [None if i % 8 == 3 else float(value) for i, value in enumerate(values)]


def grades(rows: int = ROWS) -> list[str | None]:
    """They first appear from high to low, so that only the file can give their order."""
    return [None if i % 11 == 5 else GRADES[2 - i % 3] for i in range(rows)]


def impute(source: Path, name: str = "filled.parquet", **options: Any) -> Path:
    output = source.parent / name
    impugen.impute(source, output=output, steps=5, quiet=True, **options)
    return output


def generate(source: Path, name: str = "new.parquet") -> Path:
    """Generate from a saved model, which must then know all that the file needs."""
    output, model = source.parent / name, source.parent / "model"
    impugen.fit(source, steps=5, quiet=True).save(model)
    impugen.load(model).generate(60, output=output, seed=1, quiet=True)
    return output


def saved(folder: Path, columns: dict[str, Any], **options: Any) -> Path:
    pq.write_table(pa.table(columns), folder / "data.parquet", **options)
    return folder / "data.parquet"


def test_draws_keep_observed_cells_and_make_gaps_null(tmp_path: Path) -> None:
    rows = 5000  # more than one batch
    codes = pa.array([None if grade is None else GRADES.index(grade) for grade in grades(rows)], pa.int8())
    columns = {
        "weight": [999.0 if weight is None else weight for weight in weights(rows)],
        "grade": pa.DictionaryArray.from_arrays(codes, GRADES, ordered=True),
        "keys": [[2**60 + 1]] * rows,
        "blob": [b"", None] * (rows // 2),
    }
    source = saved(tmp_path, columns, row_group_size=4500)
    long = pq.read_table(impute(source, draws=2, na="999", seed=1))
    assert long["weight"].to_pylist()[:rows] == weights(rows)
    assert long["weight"][rows:].null_count == long["grade"][rows:].null_count == 0
    assert long["keys"].to_pylist() == columns["keys"] * 3
    assert long["blob"].to_pylist() == columns["blob"] * 3
    assert long.to_pandas()["grade"].dtype == pd.CategoricalDtype(GRADES, ordered=True)


def test_long_decimals_of_a_csv_file_are_exact(tmp_path: Path) -> None:
    random = np.random.default_rng(2)
    amounts = [f"{whole}.{cents}" for whole, cents in random.integers([7 * 10**14, 11], [9 * 10**14, 99], (ROWS, 2))]
    frame = pd.DataFrame({"amount": amounts, "ratio": random.random(ROWS), "weight": weights()})
    frame.to_csv(tmp_path / "data.csv", index=False)
    filled = pq.read_table(impute(tmp_path / "data.csv"))
    assert filled["amount"].to_pylist() == [Decimal(amount) for amount in amounts]
    assert filled["ratio"].to_pylist() == frame["ratio"].tolist()
    assert pq.read_schema(generate(tmp_path / "data.csv")).field("ratio").type == pa.float64()


@pytest.mark.parametrize("index", [None, "order_id"])
def test_pandas_gets_its_index_and_dtypes_back(tmp_path: Path, index: str | None) -> None:
    frame = pd.DataFrame(
        {
            "weight": weights(),
            "visits": pd.array([None if i % 5 == 0 else i % 7 for i in range(ROWS)], "Int64"),
            "member": pd.array([None if i % 4 == 0 else i % 3 == 0 for i in range(ROWS)], "boolean"),
            "grade": pd.Categorical(grades(), GRADES, ordered=True),
            "month": pd.PeriodIndex([f"2024-{1 + i % 12:02}" for i in range(ROWS)], freq="M"),
        }
    )
    frame = frame.sample(frac=1, random_state=1).rename_axis(index)
    frame.to_parquet(source := tmp_path / "data.parquet")
    filled, new = pd.read_parquet(impute(source)), pd.read_parquet(generate(source))
    pd.testing.assert_frame_equal(filled.mask(frame.isna()), frame)
    pd.testing.assert_series_equal(new.dtypes, frame.dtypes)
    assert new["visits"].hasnans and new["member"].hasnans
    assert new.index.name == index
    assert new.index.is_unique and new.index.min() >= ROWS


@pytest.mark.parametrize("name", ["new.parquet", "new.arrow"])
def test_an_enum_keeps_its_order_without_its_rare_levels(tmp_path: Path, name: str) -> None:
    enum = pl.Enum(["low", "seldom", "mid", "high", "unused"])
    frame = pl.DataFrame({"weight": weights(), "grade": pl.Series(["seldom", *grades()[1:]], dtype=enum)})
    frame.write_parquet(source := tmp_path / "data.parquet", row_group_size=50)
    read = pl.read_parquet if name.endswith("parquet") else pl.read_ipc
    assert read(impute(source, name)).schema == frame.schema
    assert read(generate(source, name)).schema["grade"] == pl.Enum(GRADES)

    impugen.fit(source, steps=5, shareable=True, quiet=True).save(tmp_path / "shared")
    stored = (tmp_path / "shared").read_bytes()
    for level in [b"seldom", b"unused"]:
        encoded = [base64.b64encode(level[k:])[:4] for k in range(3)]
        natives = [word for word in stored.split() if word.startswith(b"/////")]
        assert natives and level not in stored
        assert not any(code in native for code in encoded for native in natives)


def test_every_polars_type_goes_through_parquet(tmp_path: Path) -> None:
    towns = [None if i % 2 else f"a town with a long name {i % 3}" for i in range(ROWS)]
    frame = pl.DataFrame(
        {
            "grade": pl.Series(grades(), dtype=pl.Enum(GRADES)),
            "kind": pl.Series(towns, dtype=pl.Categorical),
            "town": towns,
            "blob": [b"", None, b"more than twelve bytes"] * (ROWS // 3),
            "tags": [["a", town] for town in towns],
            "kinds": pl.Series([["a", town] for town in towns], dtype=pl.List(pl.Categorical)),
            "pair": pl.Series([["a", town] for town in towns], dtype=pl.Array(pl.String, 2)),
            "waits": [[timedelta(hours=i)] for i in range(ROWS)],
            "trip": [{"to": town, "took": timedelta(days=2)} for town in towns],
        }
    )
    frame.write_ipc(source := tmp_path / "data.arrow")
    once = impute(source)
    for filled in [
        pl.read_parquet(once),
        pl.read_ipc_stream(impute(once, "twice.arrows")),
        pl.read_ipc(impute(source, "a.ipc")),
    ]:
        assert filled.schema == frame.schema
        assert filled[:, 3:].equals(frame[:, 3:])
        for name in frame.columns[:3]:
            assert filled[name].equals(frame[name].fill_null(filled[name])) and not filled[name].has_nulls()
    assert (tmp_path / "a.ipc").stat().st_size < 2 * source.stat().st_size
    assert pq.read_schema(impute(once, "twice.parquet")).field("town").type == pa.string_view()


@pytest.mark.parametrize("store_schema", [True, False])
def test_logical_types_are_kept(tmp_path: Path, store_schema: bool) -> None:
    texts = pa.array([None if i % 9 == 0 else json.dumps({"n": i}) for i in range(ROWS)], pa.json_())
    columns = {
        "weight": weights(),
        "body": texts,
        "event": pa.StructArray.from_arrays([texts], ["body"]),
        "key": pa.array([bytes([i] * 16) for i in range(ROWS)], pa.uuid()),
        "at": pa.array(range(ROWS), pa.timestamp("s", "Asia/Tokyo")),
    }
    source = saved(tmp_path, columns, store_schema=store_schema)
    filled = impute(source)
    assert pq.read_table(filled).drop_columns("weight") == pq.read_table(source).drop_columns("weight")
    assert [str(column.logical_type) for column in pq.read_metadata(filled).schema][1:4] == ["JSON", "JSON", "UUID"]
    assert pd.read_csv(impute(source, "filled.csv"))["body"][1] == '{"n": 1}'


def test_int96_keeps_its_nanoseconds(tmp_path: Path) -> None:
    instants = pa.array([10**18 + i * 10**13 + i // 100 for i in range(ROWS)], pa.timestamp("ns"))
    source = saved(tmp_path, {"weight": weights(), "at": instants}, use_deprecated_int96_timestamps=True)
    assert pq.read_table(impute(source))["at"].combine_chunks() == instants


@pytest.mark.parametrize("version", ["1.0", "2.0"])
@pytest.mark.parametrize("dictionary", [True, False])
def test_a_page_that_fails_its_checksum_is_refused(tmp_path: Path, version: str, dictionary: bool) -> None:
    options = {"data_page_version": version, "use_dictionary": dictionary, "data_page_size": 64, "write_batch_size": 9}
    columns = {"grade": grades(), "weight": [*weights()[:-9], 71.234, *weights()[-8:]]}
    source = saved(tmp_path, columns, compression="none", write_page_checksum=True, write_statistics=False, **options)
    impute(source).unlink()
    source.write_bytes(source.read_bytes().replace(np.float64(71.234).tobytes(), np.float64(71.5).tobytes()))
    with pytest.raises(impugen.Error, match='damaged: a page of column "weight" does not match its checksum'):
        impute(source)
    assert not (tmp_path / "filled.parquet").exists()


def test_a_folder_of_pyarrow_keeps_its_order_and_codes(tmp_path: Path) -> None:
    for k in range(12):
        part = tmp_path / "data" / "zip=007" / f"part-{k}.parquet"
        part.parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(pa.table({"part": [k] * 5, "grade": grades(5) if k else [None] * 5}), part)
    filled = pq.read_table(impute(tmp_path / "data"))
    assert filled["part"].to_pylist() == [k for k in range(12) for _ in range(5)]
    assert set(filled["zip"].to_pylist()) == {"007"}
    assert filled["grade"].null_count == 0


def test_spark_reads_what_becomes_of_its_folder(tmp_path: Path, spark: Any) -> None:
    frame = spark.sql("""
        SELECT id, if(id % 9 = 0, NULL, round(rand(1) * 50, 2)) AS fee,
            CASE WHEN id % 7 = 0 THEN NULL WHEN id % 10 = 0 THEN timestamp'9999-12-31'
                ELSE timestamp_micros(1700000000000000 + id * 1000000007) END AS valid_to,
            timestamp_ntz'2024-01-01 10:00:00' AS local, array(named_struct('at', timestamp'9999-12-31')) AS events,
            if(id % 13 = 0, NULL, element_at(array('a/b', 'New York', '50%+'), int(id % 3 + 1))) AS city,
            int(2020 + id % 2) AS year, date_add(date'2024-01-01', int(id % 2)) AS day
        FROM range(0, 120, 1, 2)""")
    frame.write.partitionBy("city", "year", "day").parquet(str(source := tmp_path / "data.parquet"))
    filled = spark.read.parquet(str(impute(source, mark=True)))
    assert filled.dtypes[:8] == frame.dtypes and "fee_was_filled" in filled.columns
    for old, new in zip(frame.collect(), filled.orderBy("id").collect(), strict=True):
        assert None not in new
        assert all(before in (None, after) for before, after in zip(old, new, strict=False))
    assert filled.where("id = 10").first().valid_to == datetime(9999, 12, 31)
    generated = spark.read.parquet(str(generate(source)))
    assert generated.dtypes == frame.dtypes and len(generated.collect()) == 60
