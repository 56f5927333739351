"""Times and checks `bloomlab.spark` on the tests' local cluster, at a rate of 1%.

    PYTHONPATH=tests/spark python benches/spark.py versus 1000000 20000000
    PYTHONPATH=tests/spark python benches/spark.py scale 20000000 200000000

`versus` builds with bloomlab and with Spark's own filter in turn; a small count warms the JVMs up.
`scale` builds one filter and shards at each size, and probes every key and 10 million others.
"""

import argparse
import itertools
import time

from cluster import local_cluster
from pyspark.sql import functions as F

from bloomlab.spark import build, build_shards, might_contain

KEYS = ["integers", "urls"]
RATE = 0.01
RUNS = 2
ABSENT = 10_000_000
PARTITION_KEYS = 2_500_000
SPARK_LIMITS = [f"spark.sql.optimizer.runtime.bloomFilter.maxNum{of}" for of in ("Items", "Bits")]


def timed(call, *args):
    start = time.perf_counter()
    return call(*args), time.perf_counter() - start


def table(spark, keys, start, stop):
    ids = spark.range(start, stop, numPartitions=max(2, (stop - start) // PARTITION_KEYS))
    url = F.concat(F.lit("https://example.org/articles/"), "id", F.lit("/comments"))
    return ids.select((url if keys == "urls" else F.col("id")).alias("key"))


def versus(spark, keys, count):
    members = table(spark, keys, 0, count)

    def theirs():
        # PySpark has no call for it.
        return members._jdf.stat().bloomFilter("key", count, RATE)

    def ours():
        return build(members, "key", RATE, count)

    def report(label, make, rate_of):
        runs = [timed(make) for _ in range(RUNS)]
        best, rate = min(seconds for _, seconds in runs), rate_of(runs[-1][0])
        print(f"{count:>12,} {keys:<9}{label:<22}{best:6.2f} s  rate {rate:.2%}", flush=True)

    report("bloomlab", ours, lambda built: built.health().current_rate)
    # By default Spark clamps its filter to 8 MB, and so misses the rate.
    for limit in SPARK_LIMITS:
        spark.conf.set(limit, 64 * count)
    report("Spark, limits lifted", theirs, lambda built: built.expectedFpp())
    for limit in SPARK_LIMITS:
        spark.conf.unset(limit)
    report("Spark, by default", theirs, lambda built: built.expectedFpp())


def scale(spark, keys, count):
    members, absent = table(spark, keys, 0, count), table(spark, keys, -ABSENT, 0)

    def report(label, build_seconds, present):
        hits, probe_seconds = timed(lambda: present(members).count())
        print(
            f"{count:>12,} {keys:<9}{label:<7} build {build_seconds:6.1f} s"
            f"  probe {probe_seconds:6.1f} s  lost {count - hits}"
            f"  rate {present(absent).count() / ABSENT:.3%}",
            flush=True,
        )

    seen, seconds = timed(build, members, "key", RATE, count)
    report("whole", seconds, lambda df: df.where(might_contain(seen, "key")))
    shards, seconds = timed(build_shards, members, "key", RATE, count)
    report("shards", seconds, lambda df: shards.probe(df, "key").where("might_contain"))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("experiment", choices=["versus", "scale"])
    parser.add_argument("counts", type=int, nargs="+")
    parser.add_argument("--keys", choices=KEYS, nargs="+", default=KEYS)
    args = parser.parse_args()
    with local_cluster({}) as spark:
        for count, keys in itertools.product(args.counts, args.keys):
            {"versus": versus, "scale": scale}[args.experiment](spark, keys, count)


if __name__ == "__main__":
    main()
