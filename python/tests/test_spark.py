import os
import shutil
import sys

import impugen
import pyarrow as pa
import pytest
from conftest import make_people
from pyspark import TaskContext
from pyspark.sql import SparkSession

pytestmark = pytest.mark.skipif(not shutil.which("java") and not os.environ.get("CI"), reason="Spark needs Java")


@pytest.fixture(scope="module")
def spark():
    """Two executor processes on loopback."""
    import pyspark

    os.environ.update(
        PYSPARK_PYTHON=sys.executable,
        SPARK_LOCAL_IP="127.0.0.1",
        SPARK_LOCAL_HOSTNAME="localhost",
        SPARK_HOME=pyspark.__path__[0],
        SPARK_SCALA_VERSION="2.13",
    )
    quick_start = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    settings = {
        "spark.ui.enabled": "false",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.extraJavaOptions": quick_start,
        "spark.executor.extraJavaOptions": quick_start,
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.cores.max": "2",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.execution.arrow.maxRecordsPerBatch": "70",
    }
    session = SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings).getOrCreate()
    yield session
    session.stop()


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
