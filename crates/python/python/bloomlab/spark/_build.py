"""Building one filter: each task fills its own, and a tree of further tasks merges them.

Filters travel in pieces, as rows of (task, offset, data), so that no JVM has to hold one whole.
A task's output depends only on its input, so a retry changes nothing.
"""

import itertools
import math
import os
from collections.abc import Iterable, Iterator

import pyarrow as pa
from pyspark import SparkContext, TaskContext
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from bloomlab import BlockedFilter, Filter, _native, from_bytes
from bloomlab.spark._columns import capacity_errors, keys_and_capacity

_PIECES = "task int, offset long, data binary"
_PIECE_BYTES = 1 << 20
_FETCH_BYTES = 32 << 20  # What the driver fetches in one job.
_FAN_IN = 16  # The filters that one task merges.
_COPIES = 4  # A merge holds its result, and another filter as pieces, as bytes and as a filter.


def build(
    df: DataFrame, column: Column | str, rate: float = 0.01, capacity: int | None = None
) -> BlockedFilter:
    """The filter of `column`'s keys, equal to the one that a single machine would build.

    Without a `capacity` it counts the rows that are not null, which reads `df` once more.
    Raises `CapacityError` if there are more distinct keys than `capacity`, and `ValueError` if
    the filter would be too large for the driver; `build_shards` is for those.
    """
    keys, capacity = keys_and_capacity(df, column, rate, capacity)
    context = df.sparkSession.sparkContext
    size = _native.blocked_bytes(capacity, rate)
    _check_size(size, context)

    def fill(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        seen = BlockedFilter(capacity, rate)
        for batch in batches:
            seen.update(batch.column(0))
        return _to_pieces(seen)

    def merge(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        merged = BlockedFilter(capacity, rate)
        rows = (row for batch in batches for row in batch.to_pylist())
        for _, pieces in itertools.groupby(rows, key=lambda row: row["task"]):
            merged |= from_bytes(b"".join(piece["data"] for piece in pieces))
        return _to_pieces(merged)

    # Each task sends a whole filter. With a task for each partition, the work would grow as the
    # square of the table's size; with one for each core, it grows linearly.
    tasks = context.defaultParallelism
    pieces = keys.coalesce(tasks).mapInArrow(fill, _PIECES)
    while tasks > 1:
        tasks = math.ceil(tasks / _FAN_IN)
        pieces = (
            pieces.repartitionById(tasks, F.col("task"))
            .sortWithinPartitions("task", "offset")
            .mapInArrow(merge, _PIECES)
        )
    with capacity_errors(capacity):
        data = _fetch(pieces, size)
    # On a table with no partitions, no task runs.
    built = from_bytes(data) if data else BlockedFilter(capacity, rate)
    assert isinstance(built, BlockedFilter)
    return built


def _check_size(size: int, context: SparkContext) -> None:
    limits = {}
    setting = "spark.driver.maxResultSize"
    to_bytes = context._jvm.org.apache.spark.network.util.JavaUtils.byteStringAsBytes  # type: ignore[union-attr]
    if most := to_bytes(context.getConf().get(setting, "1g")):
        limits[f"{setting} allows"] = most
    if hasattr(os, "sysconf"):
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        limits["this machine has room for"] = memory // _COPIES
    for reason, most in limits.items():
        if size > most:
            raise ValueError(
                f"the filter would take {size:,} bytes, but {reason} {most:,}; "
                "use bloomlab.spark.build_shards, which keeps it in the cluster"
            )


def _to_pieces(seen: Filter) -> Iterator[pa.RecordBatch]:
    task, data = TaskContext.get(), seen.to_bytes()
    assert task is not None
    for offset in range(0, len(data), _PIECE_BYTES):
        yield pa.record_batch(
            {
                "task": pa.array([task.partitionId()], pa.int32()),
                "offset": [offset],
                "data": [data[offset : offset + _PIECE_BYTES]],
            }
        )


def _fetch(pieces: DataFrame, size: int) -> bytes:
    """Joins the pieces of one filter, of about `size` bytes, on the driver."""
    if size <= _FETCH_BYTES:
        return b"".join(pieces.toArrow()["data"].to_pylist())
    share = (F.col("offset") / _FETCH_BYTES).cast("int")
    shares = pieces.repartitionById(math.ceil(size / _FETCH_BYTES), share)
    rows = sorted(shares.toLocalIterator(), key=lambda row: row["offset"])
    return b"".join(row["data"] for row in rows)
