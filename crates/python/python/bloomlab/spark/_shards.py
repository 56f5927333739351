"""A filter of any size, as shards: ordinary filters that each hold the keys of some digests."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyspark import StorageLevel
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.functions import ArrowUDFType, arrow_udf

from bloomlab import BlockedFilter, _native, from_bytes
from bloomlab.spark._columns import capacity_errors, key_column, keys_and_capacity

_SHARD_BYTES = 16 << 20  # Small enough for one row of a DataFrame, and for a CPU's cache.
_PACKED_KEYS = 1 << 20  # The digests that a task gathers before it sorts them into shards.
_SPARE_SIGMAS = 7  # A shard then outgrows its share of the capacity once in 10**12.


@dataclass(frozen=True)
class ShardedFilter:
    """A filter that stays in the cluster. `build_shards` and `read_shards` make one."""

    filters: DataFrame
    """A row for each shard: its number `shard`, the count `shards`, and the file `filter`."""
    shards: int

    def write(self, path: str) -> None:
        """Writes the shards as Parquet to a new folder, on any file system that Spark can use."""
        self.filters.write.parquet(path)

    def probe(self, df: DataFrame, column: Column | str, name: str = "might_contain") -> DataFrame:
        """`df`, in another order, with a boolean column `name` as `might_contain` would give.

        Each row is sent to its key's shard, so select the columns that you need first.
        """
        shards, key = self.shards, key_column(df, column)

        def shard_of(keys: pa.Array) -> pa.Array:
            return pa.array(_native.shards_of(keys, shards), pa.int32())

        # Numbered names cannot clash with ours, or with each other.
        numbered = [f"column_{index}" for index in range(len(df.columns))]
        rows = df.select("*", key).toDF(*numbered, "key")
        rows = rows.withColumn("shard", arrow_udf(shard_of, "int", ArrowUDFType.SCALAR)("key"))
        # Each partition gets one shard's filter as its first row, and then the rows to answer.
        routed = (
            rows.unionByName(self.filters.select("shard", "filter"), allowMissingColumns=True)
            .repartitionById(shards, "shard")
            .sortWithinPartitions(F.col("filter").isNull())
            .select(*numbered, "key", "filter")
        )
        schema = routed.select(*numbered, F.lit(True).alias("answer")).schema
        answered = routed.mapInArrow(_answer, schema)
        kept = [(new, old) for new, old in zip(numbered, df.columns, strict=True) if old != name]
        return answered.select(
            *(answered[new].alias(old) for new, old in kept), answered["answer"].alias(name)
        )


def build_shards(
    df: DataFrame, column: Column | str, rate: float = 0.01, capacity: int | None = None
) -> ShardedFilter:
    """As `build`, but of any size. The shards are kept on the executors' disks."""
    keys, capacity = keys_and_capacity(df, column, rate, capacity)
    shards = math.ceil(_native.blocked_bytes(capacity, rate) / _SHARD_BYTES)
    share = capacity / shards
    shard_capacity = math.ceil(share + _SPARE_SIGMAS * math.sqrt(share - share / shards))

    def pack(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        return (_by_shard(digests, shards) for digests in _gather_digests(batches))

    def fill(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        seen = BlockedFilter(shard_capacity, rate)
        for batch in batches:
            shard = batch["shard"][:1]
            for digests in batch["digests"]:
                seen.update(np.frombuffer(digests.as_buffer(), "<u8"))
        yield pa.record_batch({"shard": shard, "filter": [seen.to_bytes()]})

    # Even a shard with no keys gets a filter, so that a missing one is always an error.
    every_shard = df.sparkSession.range(shards, numPartitions=1).select(
        F.col("id").cast("int").alias("shard"), F.lit(b"").alias("digests")
    )
    filters = (
        keys.mapInArrow(pack, "shard int, digests binary")
        .union(every_shard)
        .repartitionById(shards, "shard")
        .mapInArrow(fill, "shard int, filter binary")
        .select("shard", F.lit(shards).alias("shards"), "filter")
        .persist(StorageLevel.DISK_ONLY)
    )
    with capacity_errors(capacity):
        filters.count()
    return ShardedFilter(filters, shards)


def read_shards(spark: SparkSession, path: str) -> ShardedFilter:
    """The shards that `ShardedFilter.write` put at `path`. A missing one is a `ValueError`."""
    filters = spark.read.parquet(path)
    if filters.columns != ["shard", "shards", "filter"]:
        raise ValueError(f"{path} holds no bloomlab shards: its columns are {filters.columns}")
    found = sorted(tuple(row) for row in filters.select("shard", "shards").collect())
    shards = found[0][1] if found else 1
    if found != [(shard, shards) for shard in range(shards)]:
        raise ValueError(f"{path} should hold each of {shards} shards once, but has {len(found)}")
    return ShardedFilter(filters, shards)


def _gather_digests(batches: Iterable[pa.RecordBatch]) -> Iterator[NDArray[np.uint64]]:
    gathered, count = [], 0
    for batch in batches:
        gathered.append(_native.digests(batch.column(0)))
        count += batch.num_rows
        if count >= _PACKED_KEYS:
            yield np.concatenate(gathered)
            gathered, count = [], 0
    if count:
        yield np.concatenate(gathered)


def _by_shard(digests: NDArray[np.uint64], shards: int) -> pa.RecordBatch:
    """A row for each shard, with its digests packed: Spark's cost is by the row, not the byte."""
    # NumPy's stable sort of narrow integers is a radix sort.
    homes = _native.shards_of(digests, shards).astype(np.min_scalar_type(shards))
    in_order = digests[np.argsort(homes, kind="stable")].astype("<u8", copy=False)
    ends = np.cumsum(np.bincount(homes, minlength=shards))
    packed = [part.tobytes() for part in np.split(in_order, ends[:-1])]
    return pa.record_batch({"shard": pa.array(range(shards), pa.int32()), "digests": packed})


def _answer(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    seen = None
    for batch in batches:
        if seen is None:
            data = batch["filter"][0].as_py()
            if data is None:
                raise ValueError("one of the filter's shards is missing")
            seen, batch = from_bytes(data), batch[1:]
        answers = pa.array(seen.contains_many(batch["key"]))
        yield batch.drop_columns(["key", "filter"]).append_column("answer", answers)
