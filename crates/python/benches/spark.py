"""Times and checks `bloomlab.spark` on the tests' local cluster, at a rate of 1%.

    PYTHONPATH=tests/spark python benches/spark.py versus 20000000
    PYTHONPATH=tests/spark python benches/spark.py scale 20000000 200000000

`versus` builds with bloomlab and with Spark's own filter in turn, and gives each its best time.
`scale` builds one filter and shards at each size, and probes every key and 10 million others.
"""

import argparse
import time

from cluster import local_cluster
from pyspark.sql import functions as F

from bloomlab.spark import build, build_shards, might_contain

RATE = 0.01
RUNS = 3
ABSENT = 10_000_000
PARTITION_KEYS = 2_500_000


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

    def lift_limits():
        """By default Spark clamps its filter to 8 MB, and so misses the rate."""
        spark.conf.set("spark.sql.optimizer.runtime.bloomFilter.maxNumItems", count)
        spark.conf.set("spark.sql.optimizer.runtime.bloomFilter.maxNumBits", 64 * count)

    def report(label, make, rate_of):
        runs = [timed(make) for _ in range(RUNS)]
        seconds = " ".join(f"{seconds:.2f}" for _, seconds in runs)
        print(f"{label:<22} rate {rate_of(runs[-1][0]):7.2%}  seconds {seconds}", flush=True)

    report("Spark, by default", theirs, lambda built: built.expectedFpp())
    lift_limits()
    report("Spark, limits lifted", theirs, lambda built: built.expectedFpp())
    report("bloomlab", ours, lambda built: built.health().current_rate)


def scale(spark, keys, count):
    members, absent = table(spark, keys, 0, count), table(spark, keys, -ABSENT, 0)

    def report(label, build_seconds, present):
        hits, probe_seconds = timed(lambda: present(members).count())
        print(
            f"{count:>12,} {label:<7} build {build_seconds:6.1f} s  probe {probe_seconds:6.1f} s"
            f"  lost {count - hits}  rate {present(absent).count() / ABSENT:.3%}",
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
    parser.add_argument("--keys", choices=["integers", "urls"], default="integers")
    args = parser.parse_args()
    with local_cluster({}) as spark:
        for count in args.counts:
            {"versus": versus, "scale": scale}[args.experiment](spark, args.keys, count)


if __name__ == "__main__":
    main()
