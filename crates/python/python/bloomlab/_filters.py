"""A class for each kind of filter. Their methods are those of the native `Filter`."""

import os
from typing import ClassVar, Self

from bloomlab import _native
from bloomlab._native import Filter


class _SizedFilter(Filter):
    __slots__ = ()
    _KIND: ClassVar[str]

    def __new__(cls, capacity: int, rate: float) -> Self:
        return super().__new__(cls, _native.create(cls._KIND, capacity, rate))


class BlockedFilter(_SizedFilter):
    """The fastest filter. It holds `capacity` distinct keys at a false-positive rate of `rate`."""

    __slots__ = ()
    _KIND = "blocked"


class ClassicFilter(_SizedFilter):
    """As `BlockedFilter`, but a little smaller, and slower."""

    __slots__ = ()
    _KIND = "classic"


class CountingFilter(_SizedFilter):
    """A filter that removes keys, and looks up as fast as a `BlockedFilter`."""

    __slots__ = ()
    _KIND = "counting"


class QuotientFilter(_SizedFilter):
    """A filter that removes keys, in little more memory than a `BlockedFilter`."""

    __slots__ = ()
    _KIND = "quotient"


class GrowingBlockedFilter(_SizedFilter):
    """A filter that grows past `capacity` to keep its rate. It has no union."""

    __slots__ = ()
    _KIND = "growing blocked"


class GrowingClassicFilter(_SizedFilter):
    """As `GrowingBlockedFilter`, but a little smaller, and slower."""

    __slots__ = ()
    _KIND = "growing classic"


class ExpiringBlockedFilter(Filter):
    """A filter that forgets by age, as Rust saved it. `load` opens one, for lookups only."""

    __slots__ = ()


class MappedFilter(Filter):
    """A saved blocked or classic filter, read in place, so that processes share one copy.

    It only answers lookups, and pickles as its path. Nothing may write to the file or shorten it
    meanwhile. `save` to the same path is safe: an open filter keeps the old file.
    """

    __slots__ = ("path",)
    path: str

    def __new__(cls, path: str | os.PathLike[str]) -> Self:
        self = super().__new__(cls, _native.map(path))
        self.path = os.path.realpath(path)
        return self

    def __reduce__(self) -> tuple[type[Self], tuple[str]]:
        return type(self), (self.path,)


def load(path: str | os.PathLike[str]) -> Filter:
    """Reads the filter, of any kind, that Python, Rust or the command saved at `path`."""
    return _in_its_class(_native.load(path))


def from_bytes(data: bytes) -> Filter:
    """Reads a filter of any kind from the bytes of its file."""
    return _in_its_class(_native.from_bytes(data))


_CLASSES: dict[str, type[Filter]] = {
    **{cls._KIND: cls for cls in _SizedFilter.__subclasses__()},
    "expiring blocked": ExpiringBlockedFilter,
}
for _class in _CLASSES.values():
    _native.bind_add(_class)


def _in_its_class(made: Filter) -> Filter:
    return Filter.__new__(_CLASSES[made._kind], made)
