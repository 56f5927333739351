"""Bloom filters for PySpark. Install `bloomlab[spark]` on the driver and on every worker."""

try:
    import pyspark  # noqa: F401
except ModuleNotFoundError as error:
    error.add_note("bloomlab.spark needs the package's extra: install bloomlab[spark].")
    raise

from bloomlab.spark._build import build
from bloomlab.spark._lookup import might_contain
from bloomlab.spark._shards import ShardedFilter, build_shards, read_shards

__all__ = ["ShardedFilter", "build", "build_shards", "might_contain", "read_shards"]
