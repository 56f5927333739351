"""Times BlockedFilter against abloom and rbloom, in ns a key at a rate of 1%.

    pip install abloom rbloom polars pyarrow
    python benches/peers.py integers 1000000
    python benches/peers.py urls 20000000 --urls my-urls.txt

Each figure is the best of the runs that start within 0.6 s, and each insert starts from a new
filter. Half of the lookups hit. The peers take no columns, so they get a ready-made list.
abloom runs with `serializable=True`; rbloom uses Python's `hash`, which a string caches.
"""

import argparse
import itertools
import time
from pathlib import Path

import abloom
import numpy as np
import polars as pl
import pyarrow as pa
import rbloom

import bloomlab

RATE = 0.01
MOST_PROBES = 4_000_000
SECONDS_A_FIGURE = 0.6

FILTERS = {
    "bloomlab": lambda capacity: bloomlab.BlockedFilter(capacity, RATE),
    "abloom": lambda capacity: abloom.BloomFilter(capacity, RATE, serializable=True),
    "rbloom": lambda capacity: rbloom.Bloom(capacity, RATE),
}


def add_each(seen, keys):
    for key in keys:
        seen.add(key)


def ask_each(seen, keys):
    for key in keys:
        key in seen  # noqa: B015


def update(seen, keys):
    seen.update(keys)


def contains_many(seen, keys):
    seen.contains_many(keys)


def ns_a_key(make, operation, keys):
    """The best time, and the filter as the last run left it."""
    times = []
    while sum(times) < SECONDS_A_FIGURE:
        seen = make()
        start = time.perf_counter()
        operation(seen, keys)
        times.append(time.perf_counter() - start)
    return min(times) / len(keys) * 1e9, seen


def integers(count):
    """Distinct 63-bit integers, as a list and as each kind of column."""
    array = np.random.default_rng(1).integers(0, 1 << 63, count)
    return array.tolist(), {"NumPy": lambda: array, "Arrow": lambda: pa.array(array)}


def urls(count, path):
    """URLs from `path`, reused with a numeric suffix, or else made-up ones of 40 to 120 bytes."""
    if path:
        stems = path.read_text(encoding="utf-8").splitlines()
    else:
        lengths = np.random.default_rng(1).integers(10, 90, 100_000)
        stems = [f"https://example.org/{n}/{'x' * length}" for n, length in enumerate(lengths)]
    endless = (f"{stem}?{lap}" for lap in itertools.count() for stem in stems)
    keys = list(itertools.islice(endless, count))
    return keys, {
        "Arrow": lambda: pa.array(keys, pa.large_string(), memory_pool=pa.system_memory_pool()),
        "Polars": lambda: pl.Series(keys),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("keys", choices=["integers", "urls"])
    parser.add_argument("count", type=int)
    parser.add_argument("--urls", type=Path, help="a file of distinct URLs, one a line")
    args = parser.parse_args()

    count, absent = args.count, min(args.count, MOST_PROBES) // 2
    total = count + absent
    keys, columns = integers(total) if args.keys == "integers" else urls(total, args.urls)
    members, probes = slice(count), slice(count - absent, total)

    def row(label, name, insert, look_up, keys):
        ns, full = ns_a_key(lambda: FILTERS[name](count), insert, keys[members])
        assert all(key in full for key in keys[count - 1000 : count])
        figures = [ns, ns_a_key(lambda: full, look_up, keys[probes])[0]] if look_up else [ns]
        print(f"{label:<28}", *(f"{figure:7.1f}" for figure in figures), flush=True)

    print(f"{f'{count:,} {args.keys}':<28}  insert  lookup")
    for name in FILTERS:
        row(f"{name}, one at a time", name, add_each, ask_each, keys)
    for name in FILTERS:
        row(f"{name}, list", name, update, contains_many if name == "bloomlab" else None, keys)
    for label, column in columns.items():
        row(f"bloomlab, {label} column", "bloomlab", update, contains_many, column())


if __name__ == "__main__":
    main()
