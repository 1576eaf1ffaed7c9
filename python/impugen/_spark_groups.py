"""Brings the rows of each group together in Spark, so that a task sees whole groups."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from impugen._spark_sample import by_position, row_hash

# Fewer groups than this are too long for a sample to hold many of them whole.
_ENOUGH_GROUPS = 100


def places_of(names: Sequence[str], frame: DataFrame) -> list[int]:
    return [frame.columns.index(name) for name in names if name in frame.columns]


def gather(frame: DataFrame, groups: Mapping[str, Any]) -> DataFrame:
    """Put each group in one partition, with its rows in a row. A lone series takes one partition."""
    plain = by_position(frame)
    keys = [plain[j] for j in places_of(groups["group"], frame)]
    # In a rising order, the engine would take a row without a time for one that comes after the others.
    times = [plain[j].desc() for j in places_of(groups["order"], frame)]
    together = plain.repartition(*keys) if keys else plain.repartition(1)
    return together.sortWithinPartitions(*keys, *times, row_hash(plain, 0))


def whole_groups(batches: Iterator[pa.RecordBatch], keys: Sequence[int]) -> Iterator[pa.Table]:
    """Cut gathered rows only between groups. Rows without a key come apart, since they follow no group."""
    held: list[pa.Table] = []
    for batch in batches:
        rows = pa.Table.from_batches([batch])
        for j in keys:
            keyless = rows.column(j).is_null()
            yield rows.filter(keyless)
            rows = rows.filter(pc.invert(keyless))
        in_last = pa.repeat(True, len(rows))
        for j in keys if len(rows) else []:
            in_last = pc.and_(in_last, pc.equal(rows.column(j), rows.column(j)[-1]))
        cut = len(rows) - (pc.sum(in_last).as_py() or 0)
        if cut:
            yield pa.concat_tables([*held, rows[:cut]])
            held = []
        held.append(rows[cut:])
    if held:
        yield pa.concat_tables(held)


def sample_groups(frame: DataFrame, groups: Mapping[str, Any], rows: int, seed: int) -> pa.Table:
    """Take whole groups by their hashes, or the earliest rows if the groups are few."""
    plain = by_position(frame)
    keys, times = ([plain[j] for j in places_of(groups[role], frame)] for role in ("group", "order"))
    first = [F.xxhash64(F.lit(seed), *keys)] if groups["count"] >= _ENOUGH_GROUPS else []
    sample = plain.orderBy(*first, *times, row_hash(plain, seed)).limit(rows)
    return sample.toArrow().rename_columns(frame.columns)
