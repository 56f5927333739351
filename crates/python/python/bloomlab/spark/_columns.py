"""Choosing the column of keys, and sizing a filter for it."""

from collections.abc import Iterator
from contextlib import contextmanager

from pyspark.sql import Column, DataFrame, types
from pyspark.sql import functions as F

from bloomlab import CapacityError, _native

_KEY_TYPES = (
    types.StringType,
    types.BinaryType,
    types.IntegralType,
    types.BooleanType,
    types.NullType,
)


def key_column(df: DataFrame, column: Column | str) -> Column:
    """`column`, once it is known to hold keys, so that a wrong type fails before any job runs."""
    key = F.col(column) if isinstance(column, str) else column
    found = df.select(key).schema[0]
    if not isinstance(found.dataType, _KEY_TYPES):
        raise TypeError(
            f"keys are strings, binary or integers, but column {found.name} is "
            f"{found.dataType.simpleString()}; cast it first"
        )
    return key


def keys_and_capacity(
    df: DataFrame, column: Column | str, rate: float, capacity: int | None
) -> tuple[DataFrame, int]:
    """The keys that are not null, as the column `key`, and `capacity` or else their number."""
    keys = df.select(key_column(df, column).alias("key")).where(F.col("key").isNotNull())
    _native.blocked_bytes(0, rate)  # A bad rate should not have to wait for the count.
    return keys, keys.count() if capacity is None else capacity


@contextmanager
def capacity_errors(capacity: int) -> Iterator[None]:
    """Raises a task's `CapacityError` as itself. Spark passes on only its text."""
    try:
        yield
    except Exception as error:
        if f"bloomlab.{CapacityError.__name__}:" not in str(error):
            raise
        raise CapacityError(
            f"the column has more distinct keys than the capacity of {capacity}, so no filter "
            "was built. Ask for a larger capacity, or give none to have the keys counted"
        ) from error
