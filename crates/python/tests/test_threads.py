"""Threads and Ctrl-C."""

import itertools
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pytest
from support import filled

from bloomlab import BlockedFilter, GrowingBlockedFilter


@pytest.mark.parametrize("kind", [BlockedFilter, GrowingBlockedFilter])
def test_each_key_is_new_to_exactly_one_thread(kind):
    keys = np.arange(100_000)
    seen = kind(len(keys) if kind is BlockedFilter else 100, 1e-9)
    jobs = [
        lambda: seen.add_many(keys),
        lambda: seen.add_many(keys.tolist()),
        lambda: np.array([seen.add(key) for key in keys.tolist()]),
        lambda: seen.contains_many(keys + len(keys)),
    ]
    with ThreadPoolExecutor(8) as pool:
        answers = [pool.submit(job) for job in jobs * 2]
    assert (sum(answer.result().astype(int) for answer in answers) == 1).all()


def test_opposite_unions_do_not_deadlock():
    a, b = filled([1]), filled([2])

    def merge(ours, theirs):
        for _ in range(500):
            ours |= theirs

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(merge, [a, b], [b, a]))
    assert a == b == filled([1, 2])


def test_an_iterator_may_use_the_filter_that_it_feeds():
    seen = filled([1])
    seen.update(key for key in range(5000) if key not in seen)
    assert seen == filled(range(5000))


@pytest.mark.parametrize(
    "endless",
    [
        pytest.param(lambda: itertools.repeat(7), id="iterator"),
        pytest.param(lambda: np.broadcast_to(7, 2**50), id="numpy"),
        pytest.param(lambda: pa.RunEndEncodedArray.from_arrays([2**50], [7]), id="arrow"),
    ],
)
def test_another_thread_runs_during_a_long_call_and_can_interrupt_it(endless):
    seen = filled([])

    def interrupt_once_begun():
        while 7 not in seen:
            pass
        signal.raise_signal(signal.SIGINT)

    # A job that a shell starts in the background has Ctrl-C ignored.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt_once_begun, daemon=True).start()
    try:
        with pytest.raises(KeyboardInterrupt) as caught:
            seen.update(endless())
    finally:
        signal.signal(signal.SIGINT, previous)
    assert caught.value.done > 0
    assert seen == filled([7])
