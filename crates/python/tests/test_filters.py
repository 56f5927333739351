"""Rates, capacity, removes and unions, on each kind of filter."""

import pickle

import numpy as np
import pyarrow as pa
import pytest
from support import DELETING, FIXED, GROWING, KINDS, filled, rate_holds, run_manual

import bloomlab
from bloomlab import BlockedFilter, CapacityError


def fill_and_check(seen):
    keys, absent = np.arange(100_000), np.arange(-500_000, 0)
    seen.update(keys)
    assert seen.contains_many(keys).all()
    assert rate_holds(seen.contains_many(absent).sum(), len(absent), seen.rate)


@pytest.mark.parametrize("kind", KINDS)
def test_a_full_filter_has_its_keys_and_its_rate(kind):
    seen = kind(100_000, 0.01)
    fill_and_check(seen)
    health = seen.health()
    assert health.estimated_len == pytest.approx(100_000, rel=0.02)
    assert not health.over_capacity
    assert (seen.capacity, seen.rate) == (100_000, 0.01)
    assert repr(seen) == f"{kind.__name__}(capacity=100000, rate=0.01)"


@pytest.mark.parametrize("kind", KINDS)
def test_add_says_whether_a_key_was_new(kind):
    seen = kind(100, 1e-9)
    assert [seen.add(key) for key in ("a", "b", b"a")] == [True, True, False]
    assert seen.add_many(["c", "a", None, "c"]).tolist() == [True, False, False, False]


@pytest.mark.parametrize("kind", FIXED)
def test_the_first_key_past_capacity_is_refused(kind):
    seen = filled(range(100), kind, 100)
    with pytest.raises(CapacityError, match="capacity of 100: the key did not go in"):
        seen.add(100)
    assert seen == filled(range(100), kind, 100)
    assert seen.add(99) is False


@pytest.mark.parametrize("kind", FIXED)
@pytest.mark.parametrize("form", [list, iter, pa.array])
def test_a_batch_says_how_many_keys_went_in(kind, form):
    rows = [row for key in range(5000) for row in (key, None, key)]
    seen, keys = kind(3000, 1e-9), form(rows)
    with pytest.raises(CapacityError, match="the first 9000 keys went in") as caught:
        seen.add_many(keys)
    error = caught.value
    assert seen == filled(rows[: error.done], kind, 3000)
    assert error.new.tolist() == [True, False, False] * 3000
    if form is iter:
        assert [*error.drawn, *keys] == rows[9000:]


@pytest.mark.parametrize("kind", FIXED)
@pytest.mark.parametrize("rate", [0.5, 0.01])
@pytest.mark.parametrize("reloaded", [False, True])
def test_a_filter_refuses_keys_before_it_loses_its_rate(kind, rate, reloaded):
    seen = kind(200_000, rate)
    seen.update(np.arange(150_000))
    if reloaded:
        seen = pickle.loads(pickle.dumps(seen))
    with pytest.raises(CapacityError) as caught:
        seen.update(np.arange(150_000, 1_000_000))
    assert 200_000 <= 150_000 + caught.value.done < 210_000
    assert seen.health().current_rate < rate * 1.1


@pytest.mark.parametrize("kind", FIXED)
def test_repeats_take_no_room(kind):
    seen, keys = kind(5000, 0.01), np.arange(5000)
    for _ in range(3):
        seen.update(keys)
        seen = pickle.loads(pickle.dumps(seen))
    assert not seen.health().over_capacity


@pytest.mark.parametrize("kind", GROWING)
def test_a_growing_filter_keeps_its_rate(kind):
    seen = kind(100, 0.01)
    fill_and_check(seen)
    assert seen.capacity >= 100_000


@pytest.mark.parametrize("kind", DELETING)
def test_removes_take_adds_back(kind):
    seen = filled(["a", "a", "b", "c"], kind)
    assert [seen.remove(key) for key in ("a", "z", None)] == [True, False, False]
    assert seen.remove_many(pa.array(["b", None, "b"])) == 1
    assert seen == filled(["a", "c"], kind)


@pytest.mark.parametrize("kind", DELETING)
def test_removes_make_room_and_no_more(kind):
    seen = kind(1000, 0.01)
    for start in range(0, 50_000, 1000):
        seen.update(range(start, start + 1000))
        assert seen.remove_many(range(start, start + 1000)) == 1000
    with pytest.raises(CapacityError):
        seen.update(range(1200))


def test_other_kinds_refuse_removes():
    seen = filled(["a"])
    for call, keys in ((seen.remove, "a"), (seen.remove_many, ["a"])):
        with pytest.raises(TypeError, match="blocked filters cannot remove keys"):
            call(keys)


@pytest.mark.parametrize("kind", FIXED)
def test_a_union_is_the_filter_of_both(kind):
    seen = filled(range(100), kind)
    seen |= filled(range(100, 200), kind)
    seen |= seen
    assert seen == filled(range(200), kind)


@pytest.mark.parametrize("kind", FIXED)
def test_a_union_past_capacity_says_so_and_keeps_every_key(kind):
    seen = filled(range(1000), kind, 1000)
    with pytest.raises(CapacityError, match="all of the other's keys went in"):
        seen |= filled(range(1000, 2000), kind, 1000)
    assert seen.contains_many(range(2000)).all()


@pytest.mark.parametrize(
    ("other", "error", "message"),
    [
        (filled([2], capacity=99), ValueError, "differ in bits"),
        (filled([2], bloomlab.ClassicFilter), TypeError, "found a classic"),
        ({2}, TypeError, "unsupported operand"),
    ],
)
def test_a_refused_union_changes_nothing(other, error, message):
    seen = filled([1])
    with pytest.raises(error, match=message):
        seen |= other
    assert seen == filled([1])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("capacity", "rate", "error", "message"),
    [
        *((10, rate, ValueError, "rate is") for rate in (0, 1, -0.1, float("nan"))),
        (10, 5e-324, ValueError, "out of reach"),
        (-1, 0.01, ValueError, "capacity is -1"),
        (2**64, 0.01, ValueError, "capacity is"),
        (1e6, 0.01, TypeError, "must be an int"),
        (10**15, 0.01, MemoryError, "cannot allocate"),
    ],
)
def test_bad_parameters(kind, capacity, rate, error, message):
    with pytest.raises(error, match=message):
        kind(capacity, rate)


def test_a_filter_for_no_keys_works():
    seen = BlockedFilter(0, 0.01)
    assert seen.contains_many([1]).tolist() == [False]


def test_the_manual(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_manual("The package")
