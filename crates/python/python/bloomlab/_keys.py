"""Brings other libraries' keys and columns into the few forms that the native module reads.

pandas and Polars are never imported here: if a caller has their objects, they are loaded already.
"""

import operator
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

# A column that has to be converted goes through in slices, so that it is never copied whole.
_SLICE_ROWS = 1 << 16
_SLICE_BYTES = 1 << 23


def plain(key: Any) -> object:
    """The built-in value that `key` stands for, or `key` itself if there is none."""
    if isinstance(key, int | str | bytes):
        return key
    if isinstance(key, np.bool_):
        return bool(key)
    if isinstance(key, np.floating):
        return float(key)
    if isinstance(key, bytearray | memoryview):
        return bytes(key)
    if hasattr(key, "as_py"):  # An Arrow scalar.
        return key.as_py()
    if hasattr(key, "__index__") and not isinstance(key, np.ndarray):
        return operator.index(key)
    pandas = sys.modules.get("pandas")
    if key is np.ma.masked or (pandas and key is pandas.NA):
        return None
    return key


def pieces(keys: Any) -> Iterator[object]:
    """Splits `keys` into Arrow columns, contiguous NumPy arrays and iterables of objects."""
    if isinstance(keys, str | bytes | bytearray | memoryview):
        raise TypeError(f"expected many keys, but got one {type(keys).__name__}; put it in a list")
    if getattr(keys, "ndim", 1) != 1:
        raise TypeError(f"expected one column of keys, but got {keys.ndim} dimensions")

    pandas, polars = sys.modules.get("pandas"), sys.modules.get("polars")
    if isinstance(keys, np.ndarray):
        yield from _numpy_pieces(keys)
    elif pandas and isinstance(keys, pandas.Series | pandas.Index):
        yield from _pandas_pieces(pandas, keys.array)
    elif pandas and isinstance(keys, pandas.api.extensions.ExtensionArray):
        yield from _pandas_pieces(pandas, keys)
    elif polars and isinstance(keys, polars.Series) and str(keys.dtype) in _NOT_IN_ARROW:
        yield from (part.to_list() for part in _slices(keys))
    else:
        yield keys


# Polars exports these in forms of its own: an Object, for one, as its address.
_NOT_IN_ARROW = {"Int128", "UInt128", "Null", "Object"}


def _slices(column: Any, rows: int = _SLICE_ROWS) -> Iterator[Any]:
    return (column[start : start + rows] for start in range(0, len(column), rows))


def _numpy_pieces(array: np.ndarray[Any, Any]) -> Iterator[object]:
    dtype = array.dtype
    has_objects = dtype.kind in "OT" or dtype.itemsize == 0
    if has_objects or (isinstance(array, np.ma.MaskedArray) and dtype.kind in "biuSU"):
        return (part.tolist() for part in _slices(array))
    # A slice is copied only if it is strided or byte-swapped.
    parts = _slices(array, max(1, _SLICE_BYTES // dtype.itemsize))
    return (np.ascontiguousarray(part, dtype.newbyteorder("=")) for part in parts)


def _pandas_pieces(pandas: Any, array: Any) -> Iterator[object]:
    arrays, pyarrow = pandas.arrays, sys.modules.get("pyarrow")
    in_arrow_form = arrays.ArrowExtensionArray | arrays.IntegerArray | arrays.BooleanArray
    if pyarrow and (isinstance(array, in_arrow_form) or _has_plain_categories(array)):
        yield pyarrow.array(array)
    elif isinstance(array, arrays.NumpyExtensionArray) and array.dtype.kind != "O":
        yield from _numpy_pieces(np.asarray(array))
    else:
        # Only pandas knows which objects are its nulls: in a column of text, NaN is one.
        for part in _slices(array):
            objects = np.array(part.astype(object))
            objects[np.asarray(part.isna())] = None
            yield objects.tolist()


def _has_plain_categories(array: Any) -> bool:
    """Whether it is categorical, over categories that Arrow holds without changing them."""
    return hasattr(array, "categories") and array.categories.inferred_type in ("string", "integer")
