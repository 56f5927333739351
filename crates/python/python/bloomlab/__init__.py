"""Fast Bloom filters that take NumPy, pandas, Polars and Arrow columns.

>>> seen = BlockedFilter(1_000_000, 0.01)
>>> seen.update(["a", "b"])
>>> "a" in seen, "c" in seen
(True, False)
"""

from bloomlab._filters import (
    BlockedFilter,
    ClassicFilter,
    CountingFilter,
    ExpiringBlockedFilter,
    GrowingBlockedFilter,
    GrowingClassicFilter,
    MappedFilter,
    QuotientFilter,
    from_bytes,
    load,
)
from bloomlab._native import VERSION as __version__
from bloomlab._native import CapacityError, Filter, Health

__all__ = [
    "BlockedFilter",
    "CapacityError",
    "ClassicFilter",
    "CountingFilter",
    "ExpiringBlockedFilter",
    "Filter",
    "GrowingBlockedFilter",
    "GrowingClassicFilter",
    "Health",
    "MappedFilter",
    "QuotientFilter",
    "__version__",
    "from_bytes",
    "load",
]
