import impugen
import pyarrow as pa
import pytest
from conftest import make_people
from impugen._spark_sample import take_sample
from pyspark import TaskContext
from pyspark.sql import functions as F


@pytest.fixture(scope="module")
def frame(spark):
    people = make_people(300).astype({"size": object})
    return spark.createDataFrame(pa.Table.from_pandas(people, preserve_index=False)).cache()


@pytest.fixture(scope="module")
def model(frame):
    return impugen.spark.fit(frame.repartition(3), steps=20, quiet=True)


def by_id(table):
    return table.sort_by("id").to_pylist()


def failing_once(frame):
    """Each task's first attempt fails after its first batch."""

    def relay(batches):
        for batch in batches:
            yield batch
            if TaskContext.get().attemptNumber() == 0:
                raise RuntimeError("a planned failure")

    return frame.mapInArrow(relay, frame.schema)


def test_there_are_two_executors(spark, frame):
    assert frame.count() == 300
    assert spark.sparkContext._jsc.sc().getExecutorMemoryStatus().size() == 3  # and the driver


def test_a_fit_does_not_depend_on_the_partitioning(frame, model):
    assert impugen.spark.fit(frame.coalesce(1), steps=20, quiet=True)._bytes.data == model._bytes.data
    assert impugen.spark.fit(frame, rows=100, steps=1, quiet=True).describe()["rows"] == 100


@pytest.mark.parametrize("options", [{}, {"estimate": "draw", "key": "id", "seed": 4, "mark": True, "interval": 0.8}])
def test_fills_equal_one_machines_also_after_a_retry(frame, model, options):
    filled = impugen.spark.impute(model, failing_once(frame.repartition(2)), **options)
    assert filled.schema.fields[: len(frame.columns)] == frame.schema.fields
    assert by_id(filled.toArrow()) == by_id(model.impute(frame.toArrow(), **options))


def test_generated_rows_equal_one_machines_also_after_a_retry(spark, model):
    options = {"seed": 9, "where": "age > 30"}
    wanted = model.generate(500, **options)
    assert len(wanted["id"].unique()) == 500
    assert by_id(impugen.spark.generate(model, spark, 500, 5, **options).toArrow()) == by_id(wanted)
    assert by_id(failing_once(impugen.spark.generate(model, spark, 500, 2, **options)).toArrow()) == by_id(wanted)


def test_wrong_options_fail_before_any_task(spark, frame, model):
    with pytest.raises(impugen.UsageError, match="need a key"):
        impugen.spark.impute(model, frame, estimate="draw")
    with pytest.raises(impugen.Error, match="cannot hold"):
        impugen.spark.generate(model, spark, 5, where="age > 200")


def test_draws_tune_their_replicas_once_and_equal_one_machines(frame, model):
    options = {"draws": 3, "key": "id", "seed": 4, "quiet": True}
    long = impugen.spark.impute(model, frame.repartition(2), **options).toArrow().sort_by("id")
    assert long.column_names == [".imp", ".id", *frame.columns] and long[".id"].equals(long["id"])
    tuned = model._with_replicas(take_sample(frame, 300, 4), {"draws": 3, "seed": 4})
    assert tuned.describe()["training"]["replicas"] == 3
    wanted = tuned.impute(frame.toArrow(), **options)
    order = [("imp", "ascending"), ("id", "ascending")]
    got, wanted = (t.drop_columns(".id").rename_columns({".imp": "imp"}).sort_by(order) for t in (long, wanted))
    assert got.to_pylist() == wanted.to_pylist()
    with pytest.raises(impugen.Error, match="too narrow"):
        impugen.spark.impute(model, frame.limit(20), **options)


def test_fresh_identifiers_start_above_the_whole_frames(spark):
    frame = spark.range(5000).select(
        "id", F.format_string("A7-%05d", "id").alias("order_id"), (F.col("id") % 3).alias("k")
    )
    frame = frame.union(spark.createDataFrame([(999999, "A7-00000", 0)], frame.schema))
    rows = impugen.spark.fit(frame, rows=100, na=999999, steps=1, quiet=True).generate(1, seed=1, complete=True)
    assert (rows["id"][0].as_py(), rows["order_id"][0].as_py()) == (5000, "A7-05000")


def test_rows_that_differ_by_microseconds_stay_apart(spark):
    frame = spark.range(100).select(F.timestamp_micros(F.col("id") * 50).alias("at"))
    for kind in ("timestamp", "timestamp_ntz"):
        times = frame.select(F.col("at").cast(kind))
        sample = take_sample(times, 100, 0)
        assert len(sample["at"].unique()) == 100
    assert take_sample(times.orderBy(F.desc("at")), 100, 0).equals(sample)


def test_marks_of_names_that_spark_would_parse_and_of_coded_gaps(spark):
    rows = [(-9.0 if i % 5 == 0 else i % 7 / 2, i % 3, "xy"[i % 2]) for i in range(60)]
    frame = spark.createDataFrame(rows, ["Sepal.Length", "a`b", "hash"])
    model = impugen.spark.fit(frame, na=-9, steps=1, quiet=True)
    filled = impugen.spark.impute(model, frame, mark=True).toArrow()
    assert filled.column_names == [*frame.columns, "Sepal.Length_was_filled"] and min(filled.column(0).to_pylist()) >= 0
    assert impugen.spark.generate(model, spark, 3, seed=1).toArrow().column_names == frame.columns


def test_a_private_fit_is_refused_before_the_frame_is_read():
    with pytest.raises(impugen.UsageError, match="a private fit cannot use a sample"):
        impugen.spark.fit(None, epsilon=1)
