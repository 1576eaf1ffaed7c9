"""Takes the sample of a Spark DataFrame that the driver learns from."""

from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F
from pyspark.sql.types import AtomicType, DoubleType, FloatType, NumericType, StringType

# What the engine would itself keep of a larger table.
_MOST_ROWS, _MOST_CELLS = 500_000, 10_000_000

# By default JSON stops at milliseconds.
_MICROSECONDS = {
    "timestampFormat": "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX",
    "timestampNTZFormat": "yyyy-MM-dd'T'HH:mm:ss.SSSSSS",
}


def by_position(frame: DataFrame) -> DataFrame:
    """Give the columns plain names, as Spark parses dots and backticks in theirs, and confuses their letter cases."""
    return frame.toDF(*(f"c{j}" for j in range(len(frame.columns))))


def most_rows(frame: DataFrame) -> int:
    return min(_MOST_ROWS, _MOST_CELLS // max(len(frame.columns), 1))


def row_hash(plain: DataFrame, seed: int) -> Column:
    """A hash of the columns themselves would skip nulls, and refuse maps."""
    return F.xxhash64(F.lit(seed), F.to_json(F.struct(*plain.columns), _MICROSECONDS))


def take_sample(frame: DataFrame, rows: int, seed: int) -> pa.Table:
    """Choose and order rows by their hashes, so that the partitioning does not matter."""
    plain = by_position(frame)
    hashed = plain.withColumn("hash", row_hash(plain, seed))
    # Equal rows share a hash, so each copy gets its own number, or all of them would be taken or none.
    numbered = hashed.withColumn("copy", F.row_number().over(Window.partitionBy("hash").orderBy("hash")))
    sample = numbered.orderBy(F.xxhash64("hash", "copy")).limit(rows).select(plain.columns)
    return sample.toArrow().rename_columns(frame.columns)


def with_highest_identifiers(sample: pa.Table, frame: DataFrame, described: Sequence[Mapping[str, Any]]) -> pa.Table:
    """Put each of the frame's highest identifiers in the sample, so that fresh ones count on from above it.

    Identifiers are not learned, so it does not matter whose place one takes.
    """
    places = [j for j, column in enumerate(described) if column["kind"] == "identifier"]
    if not places:
        return sample
    plain = by_position(frame)
    highest = plain.select([_highest(plain, j, described[j].get("na", [])).alias(f"c{j}") for j in places]).toArrow()
    for j, found in zip(places, highest.columns, strict=True):
        cells = sample.column(j).to_pylist()
        if (value := found[0].as_py()) is not None and value not in cells:
            cells[next(i for i, cell in enumerate(cells) if cell is not None)] = value
            sample = sample.set_column(j, sample.field(j), pa.array(cells, sample.field(j).type))
    return sample


def is_gap(frame: DataFrame, j: int, tokens: Sequence[str]) -> Column:
    """Whether a cell of column j is a null, a NaN, a blank or one of the tokens."""
    column, kind = frame[j], frame.schema[j].dataType
    test = column.isNull()
    if isinstance(kind, StringType):
        return test | F.trim(column).isin(["", *tokens])
    if isinstance(kind, FloatType | DoubleType):
        test |= F.isnan(column)
    for token in tokens if isinstance(kind, AtomicType) else []:
        test |= column.eqNullSafe(F.lit(token).try_cast(kind))
    return test


def _highest(frame: DataFrame, j: int, tokens: Sequence[str]) -> Column:
    """The value of column j whose digits spell the highest number."""
    digits = F.regexp_replace(frame[j].cast("string"), "^[^1-9]+|[^0-9]", "")
    order = [frame[j]] if isinstance(frame.schema[j].dataType, NumericType) else [F.length(digits), digits]
    return F.max(F.when(~is_gap(frame, j, tokens), F.struct(*order, frame[j].alias("cell"))))["cell"]
