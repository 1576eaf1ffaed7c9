"""Fit on a sample of a Spark DataFrame, and impute or generate across its executors.

The executors need this package too. No result depends on the partitioning, or on a task being retried.
"""

import uuid
from collections.abc import Iterator, Mapping
from typing import Any, Unpack

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType

from impugen import _api
from impugen._errors import UsageError
from impugen._keywords import spell_out_options
from impugen._model import Model
from impugen.options import FitOptions, SparkGenerateOptions, SparkImputeOptions

__all__ = ["fit", "generate", "impute"]

# What the engine would itself keep of a larger table.
_MOST_ROWS, _MOST_CELLS = 500_000, 10_000_000

# A task has one core, and its notes would repeat for every batch.
_TASK_OPTIONS: dict[str, Any] = {"threads": 1, "quiet": True}


@spell_out_options
def fit(frame: DataFrame, rows: int | None = None, **options: Unpack[FitOptions]) -> Model:
    """Train a model on the driver, from a sample that is chosen and ordered by a hash of each row.

    Parameters
    ----------
    frame
        A Spark DataFrame, which may have gaps.
    rows
        The size of the sample. By default 500,000 rows, or 10 million cells if that is less.
    """
    cells = F.to_json(F.struct("*"))  # a hash of the columns themselves would skip nulls, and refuse maps
    rows = min(_MOST_ROWS, _MOST_CELLS // max(len(frame.columns), 1)) if rows is None else rows
    # Equal rows share a hash, so each copy gets its own number, or all of them would be taken or none.
    hashed = frame.select(F.struct("*").alias("row"), F.xxhash64(F.lit(options.get("seed") or 0), cells).alias("hash"))
    counted = hashed.groupBy("hash").agg(F.first("row").alias("row"), F.count("*").alias("copies"))
    numbered = counted.select("*", F.explode(F.sequence(F.lit(1), "copies")).alias("copy"))
    sample = numbered.orderBy(F.xxhash64("hash", "copy")).limit(rows).select("row.*")
    return _api.fit(sample.toArrow(), **options)


@spell_out_options
def impute(model: Model, frame: DataFrame, **options: Unpack[SparkImputeOptions]) -> DataFrame:
    """Return a DataFrame with its gaps filled, and its columns and types as they were.

    Parameters
    ----------
    model
        From ``fit`` here, or any other.
    frame
        A Spark DataFrame. Columns are matched to the model's by name.
    """
    if options.get("estimate") == "draw" and options.get("key") is None:
        raise UsageError("a Spark row has no number, so draws need a key", "pass key=, a column that tells rows apart")
    keywords = _task_options(options)
    if options.get("mark") or options.get("interval"):
        keywords["gap_columns"] = _gap_columns(frame)
        if not keywords["gap_columns"]:
            return frame
    # This also checks the options now, and not in a task.
    whole = model._impute(_no_rows(frame.sparkSession, frame.schema), keywords).schema
    schema = StructType(frame.schema.fields + _spark_schema(whole).fields[len(frame.columns) :])
    shared = frame.sparkSession.sparkContext.broadcast(model)

    def fill(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            yield shared.value._impute(batch, keywords)

    return frame.mapInArrow(fill, schema)


@spell_out_options
def generate(
    model: Model, spark: SparkSession, n: int, partitions: int | None = None, **options: Unpack[SparkGenerateOptions]
) -> DataFrame:
    """Return synthetic rows: the very ones that ``model.generate`` gives for the same seed.

    Parameters
    ----------
    model
        From ``fit`` here, or any other.
    spark
        The session.
    n
        How many rows.
    partitions
        Spark's default parallelism by default.
    """
    if n < 1:
        raise UsageError("n must be at least 1")
    keywords = _task_options(options)
    schema = _spark_schema(_rows(model, 0, 1, keywords).schema)
    wanted = _no_rows(spark, schema).schema
    shared = spark.sparkContext.broadcast(model)

    def draw(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for numbers in batches:  # those of a batch of a range follow each other
            if len(numbers):
                yield from _rows(shared.value, numbers[0][0].as_py(), len(numbers), keywords).cast(wanted).to_batches()

    return spark.range(n, numPartitions=partitions).mapInArrow(draw, schema)


def _spark_schema(schema: pa.Schema) -> StructType:
    return from_arrow_schema(schema, prefer_timestamp_ntz=True)


def _no_rows(spark: SparkSession, schema: StructType) -> pa.Table:
    return spark.createDataFrame([], schema).limit(0).toArrow()


def _rows(model: Model, offset: int, count: int, keywords: Mapping[str, Any]) -> pa.Table:
    table = model._generate(count, {**keywords, "offset": offset})
    assert table is not None
    return table


def _task_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """Every task must have the same seed, so one that is left out is picked here."""
    picked = {"seed": uuid.uuid4().int % 10**9} if options.get("seed") is None else {}
    return _TASK_OPTIONS | dict(options) | picked


def _gap_columns(frame: DataFrame) -> list[int]:
    """The positions of the columns that have a null or a NaN, which one pass finds."""
    tests = [
        F.max(frame[j].isNull() | F.isnan(frame[j]) if kind in ("float", "double") else frame[j].isNull())
        for j, (_, kind) in enumerate(frame.dtypes)
    ]
    return [j for j, has_gaps in enumerate(frame.select(tests).collect()[0]) if has_gaps]
