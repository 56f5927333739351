"""A key is the same key alone, in a list, and in a column of any library, width or encoding."""

import enum
import io
import subprocess
import sys
import tracemalloc
from unittest.mock import Mock

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from support import filled

import bloomlab
from bloomlab import _native

TEXTS = ["", "a", "naïve ✓ 🦀", "0123", " a\r\n", "x" * 300, *(f"/page/{n}" for n in range(5000))]
BYTES = [text.encode() for text in TEXTS]
SMALL = list(range(100))
SIGNED = [-128, -1, 0, 127]
WIDE = [-(2**127), -(2**63) - 1, -1, 2**64, 2**127 - 1]


def gappy(keys):
    """Nulls at both ends, alone and in a run."""
    return [None, *(None if n % 7 < 2 else key for n, key in enumerate(keys)), None]


def columns():
    """Each case is a name, a column, and the keys that it holds."""
    for bits in (8, 16, 32, 64):
        signed = [-(2 ** (bits - 1)), *SIGNED, 2 ** (bits - 1) - 1]
        for dtype, keys in ((f"int{bits}", signed), (f"uint{bits}", [*SMALL, 2**bits - 1])):
            yield f"numpy {dtype}", np.array(keys, dtype), keys
            yield f"arrow {dtype}", pa.array(gappy(keys), dtype), gappy(keys)
    for dtype in (pa.string(), pa.large_string(), pa.string_view()):
        yield f"arrow {dtype}", pa.array(TEXTS, dtype), TEXTS
        yield f"arrow {dtype} slice", pa.array(gappy(TEXTS), dtype)[3:-9], gappy(TEXTS)[3:-9]
    for dtype in (pa.binary(), pa.large_binary(), pa.binary_view()):
        yield f"arrow {dtype}", pa.array(gappy(BYTES), dtype), gappy(TEXTS)
    texts = pa.array(gappy(TEXTS))
    yield "arrow fixed", pa.array([b"ab", None, b"c\0"], pa.binary(2))[1:], [None, b"c\0"]
    yield "arrow bool", pa.array([False, True, None])[1:], [1, None]
    yield "arrow null", pa.nulls(3), [None] * 3
    yield "arrow chunks", pa.chunked_array([texts[:5], texts[:0], texts[5:]]), gappy(TEXTS)
    yield "arrow dictionary", texts.dictionary_encode()[2:], gappy(TEXTS)[2:]
    yield "arrow null in dictionary", texts.dictionary_encode("encode"), gappy(TEXTS)
    yield "arrow runs", pc.run_end_encode(texts)[2:], gappy(TEXTS)[2:]

    yield "numpy bool", np.array([True, True]), [1, 1]
    yield "numpy strided", np.arange(100)[::-3], SMALL[::-3]
    yield "numpy big-endian", np.array(SIGNED, ">i4"), SIGNED
    yield "numpy unaligned", np.frombuffer(b"\0" + np.arange(100).tobytes(), int, offset=1), SMALL
    yield "numpy masked", np.ma.array([1, 2], mask=[False, True]), [1, None]
    yield "numpy empty", np.array([]), []
    for dtype in ("U", ">U300", "T", "O"):
        yield f"numpy {dtype}", np.array(TEXTS, dtype), TEXTS
    yield "numpy S", np.array([*BYTES, b"a\0b"]), [*TEXTS, "a\0b"]

    for dtype in (None, object, "string[python]", "string[pyarrow]", "category"):
        yield f"pandas {dtype}", pd.Series(gappy(TEXTS), dtype=dtype), gappy(TEXTS)
    for dtype in ("Int64", "int64[pyarrow]"):
        yield f"pandas {dtype}", pd.Series([2**62 + 1, None], dtype=dtype), [2**62 + 1, None]
    yield "pandas int", pd.Series(SMALL, index=SMALL[::-1]), SMALL
    yield "pandas index", pd.Index(TEXTS), TEXTS
    yield "pandas array", pd.array([1, None]), [1, None]
    yield "pandas int category", pd.Series(pd.Categorical([7, None], [7])), [7, None]
    yield "pandas mixed", pd.Series([1, "1", np.nan, pd.NA, pd.NaT]), [1, "1", None, None, None]
    yield "pandas mixed category", pd.Series([1, "1", None], dtype="category"), [1, "1", None]

    for dtype in (pl.String, pl.Categorical, pl.Enum(TEXTS), pl.Object):
        name = f"polars {dtype.base_type()}"
        yield name, pl.Series(gappy(TEXTS), dtype=dtype)[1:], gappy(TEXTS)[1:]
    halves = [pl.Series(SIGNED), pl.Series([None, 5])]
    yield "polars chunks", pl.concat(halves, rechunk=False), [*SIGNED, None, 5]
    yield "polars wide", pl.Series(WIDE, dtype=pl.Int128), WIDE
    yield "polars null", pl.Series([None]), [None]

    yield "list", gappy([*TEXTS, *WIDE]), gappy([*TEXTS, *WIDE])
    yield "range", range(4096), list(range(4096))
    yield "dict", dict.fromkeys(TEXTS), TEXTS


@pytest.mark.parametrize(
    ("column", "keys"), [pytest.param(*case, id=name) for name, *case in columns()]
)
def test_a_column_holds_the_keys_of_its_rows(column, keys):
    batched, singly = filled([]), filled([])
    assert batched.add_many(column).tolist() == [singly.add(key) for key in keys]
    assert batched == singly

    updated = filled([])
    updated.update(column)
    assert updated == singly

    half = filled(keys[::2])
    assert half.contains_many(column).tolist() == [key in half for key in keys]


def test_pandas_needs_no_pyarrow():
    program = """
import sys
sys.modules["pyarrow"] = None
import bloomlab, pandas as pd
seen = bloomlab.BlockedFilter(10, 1e-9)
seen.update(pd.Series([2**62 + 1, None], dtype="Int64"))
seen.update(pd.Series(["a", None]))
seen.update(pd.Series(pd.Categorical([2**62 + 3, None], [2**62 + 3])))
print(seen.contains_many([2**62 + 1, "a", 2**62 + 3, 2**62, 0]).tolist())
"""
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert output == "[True, True, True, False, False]\n"


class Colour(enum.IntEnum):
    RED = 5


@pytest.mark.parametrize(
    "same",
    [
        ["é", "é".encode(), bytearray("é".encode()), np.str_("é"), pa.scalar("é")],
        [5, np.uint8(5), np.int64(5), Colour.RED, pa.scalar(5)],
        [1, True, np.True_],
        [-1, 2**64 - 1],
        # As in Rust, a wider integer is its 16 bytes.
        [2**128 - 2**64, -(2**64), (2**128 - 2**64).to_bytes(16, "little")],
    ],
)
def test_equal_keys(same):
    assert all(filled([key]) == filled(same[:1]) != filled([]) for key in same)


def test_text_is_not_a_number():
    assert filled(["5"]).contains_many(["5", 5, "05", " 5"]).tolist() == [True, False, False, False]


@pytest.mark.parametrize("null", [None, pd.NA, pa.scalar(None, pa.int64()), np.ma.masked])
def test_a_null_is_never_inserted_or_present(null):
    seen = filled([0, "", "None"])
    assert seen.add(null) is False
    assert null not in seen
    assert seen == filled([0, "", "None"])


def test_a_mask_selects_rows_in_each_library():
    seen, keys = filled([1, 3]), [1, 2, 3]
    array, frame, polars = np.array(keys), pd.DataFrame({"k": keys}), pl.DataFrame({"k": keys})
    table = pa.table({"k": keys})
    assert array[seen.contains_many(array)].tolist() == [1, 3]
    assert frame[~seen.contains_many(frame["k"])]["k"].tolist() == [2]
    assert polars.filter(seen.contains_many(polars["k"]))["k"].to_list() == [1, 3]
    assert table.filter(seen.contains_many(table["k"]))["k"].to_pylist() == [1, 3]


@pytest.mark.parametrize("wrap", [np.asarray, pa.array, lambda a: pd.Series(a, copy=False)])
def test_a_column_is_not_copied(wrap):
    array = np.arange(2_000_000)
    column, seen = wrap(array), bloomlab.BlockedFilter(len(array), 0.01)
    tracemalloc.start()
    seen.update(column)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < array.nbytes / 100


@pytest.mark.parametrize(
    "floats",
    [
        [1.0],
        [float("nan")],
        [np.float32(1)],
        np.ones(2, "f4"),
        pa.array([1.0]).dictionary_encode(),
        pl.Series([1.0]),
        pd.read_csv(io.StringIO("id,name\n1,a\n,b"))["id"],
    ],
)
def test_floats_are_refused_with_advice(floats):
    with pytest.raises(TypeError, match=r"floats are not keys.*Int64"):
        filled([]).update(floats)


@pytest.mark.parametrize(
    ("keys", "error", "message"),
    [
        ("abc", TypeError, "one str; put it in a list"),
        (b"abc", TypeError, "one bytes"),
        (5, TypeError, "not iterable"),
        ([(1, 2)], TypeError, "not tuple"),
        ([Mock()], TypeError, "not Mock"),
        ([np.timedelta64(1)], TypeError, "timedelta64"),
        ([2**128], OverflowError, "128 bits"),
        (["\ud800"], UnicodeEncodeError, "surrogate"),
        (np.array(["\ud800"]), ValueError, "surrogate"),
        (np.zeros((2, 2), int), TypeError, "2 dimensions"),
        (np.array([1], "M8[ns]"), TypeError, "datetime64"),
        (pd.DataFrame({"a": [1]}), TypeError, "one column"),
        (pd.Series(pd.to_datetime([1])), TypeError, "Timestamp"),
        (pl.DataFrame({"a": [1]}), TypeError, "one column"),
        (pa.table({"a": [1]}), TypeError, "one column"),
        (pa.array([[1]]), TypeError, "List"),
    ],
)
def test_what_is_no_key_is_refused(keys, error, message):
    seen = filled([])
    for call in (seen.update, seen.add_many, seen.contains_many):
        with pytest.raises(error, match=message):
            call(keys)
    assert seen == filled([])


def test_a_bad_key_loses_no_other():
    seen, keys = filled([]), iter([*range(3000), 0.5, 3000])
    with pytest.raises(TypeError) as caught:
        seen.add_many(keys)
    error = caught.value
    assert (error.done, error.drawn, list(keys)) == (3000, [0.5], [3000])
    assert error.new.tolist() == [True] * 3000
    assert "first 3000 keys" in error.__notes__[0]
    assert seen == filled(range(3000))


def test_a_keys_shard_never_changes():
    assert _native.shards_of([0, 1, 2, "a"], 1000).tolist() == [897, 78, 547, 58]
