"""`bloomlab.spark`, on a cluster of two executors."""

import os
import signal
from pathlib import Path

import numpy as np
import pytest
from pyspark import SparkFiles, TaskContext
from pyspark.sql import functions as F
from support import filled, rate_holds, run_manual

import bloomlab
from bloomlab import BlockedFilter, CapacityError
from bloomlab.spark import _shards, build, build_shards, might_contain, read_shards

COUNT = 200_000


@pytest.fixture(autouse=True)
def small_shards(monkeypatch):
    monkeypatch.setattr(_shards, "_SHARD_BYTES", 100_000)


@pytest.fixture
def ids(spark):
    return spark.range(COUNT, numPartitions=4)


def one_machine(keys, capacity=COUNT):
    seen = BlockedFilter(capacity, 0.01)
    seen.update(keys)
    return seen


def files_of(shards):
    return {row.shard: row.filter for row in shards.filters.collect()}


def killing_an_executor(df, marker):
    """`df`, but the first attempt at its last partition kills the executor that runs it."""
    application, marker = df.sparkSession.sparkContext.applicationId, str(marker)

    def own_executor():
        """The ancestor of this Python worker that is an executor of this application."""
        process = Path("/proc/self")
        while True:
            parent = int((process / "stat").read_text().rpartition(")")[2].split()[1])
            process = Path(f"/proc/{parent}")
            command = (process / "cmdline").read_text()
            if "CoarseGrainedExecutorBackend" in command and application in command:
                return parent

    def kill_once(batches):
        for batch in batches:
            yield batch
            if TaskContext.get().partitionId() == 3 and not os.path.exists(marker):
                executor = own_executor()
                Path(marker).touch()
                os.kill(executor, signal.SIGKILL)

    return df.mapInArrow(kill_once, df.schema)


def test_build_equals_one_machine(spark):
    ids = spark.range(COUNT, numPartitions=40)
    urls = ids.select(F.when(ids.id % 2 == 0, F.concat(F.lit("/é/"), "id")).alias("url"))
    assert build(urls, "url") == one_machine((f"/é/{n}" for n in range(0, COUNT, 2)), COUNT // 2)


def test_a_large_filter_arrives_in_several_fetches(spark):
    capacity = 30_000_000
    built = build(spark.range(COUNT, numPartitions=2), -F.col("id").cast("int"), capacity=capacity)
    assert built == one_machine(-np.arange(COUNT), capacity)


def test_an_empty_table(spark, ids):
    empty = ids.limit(0)
    assert build(empty, "id") == BlockedFilter(0, 0.01)
    assert build_shards(empty, "id").probe(ids, "id").where("might_contain").count() == 0


def test_build_survives_a_killed_executor(ids, tmp_path):
    built = build(killing_an_executor(ids, tmp_path / "killed"), "id", capacity=COUNT)
    assert (tmp_path / "killed").exists()
    assert built == one_machine(np.arange(COUNT))


def test_shards_survive_a_killed_executor(ids, tmp_path):
    whole = files_of(build_shards(ids, "id"))
    shards = build_shards(killing_an_executor(ids, tmp_path / "build"), "id", capacity=COUNT)
    probed = shards.probe(killing_an_executor(ids, tmp_path / "probe"), "id")
    assert probed.where("might_contain").count() == COUNT
    assert sorted(path.name for path in tmp_path.iterdir()) == ["build", "probe"]
    assert files_of(shards) == whole


@pytest.mark.parametrize("make", [build, build_shards])
def test_bad_arguments_fail_before_any_job(spark, make):
    failing = spark.range(1).where(F.raise_error("a job ran").isNull())
    with pytest.raises(TypeError, match="column id is double; cast it"):
        make(failing.select(F.col("id").cast("double")), "id")
    with pytest.raises(ValueError, match="rate is 2"):
        make(failing, "id", rate=2)
    if make is build:
        with pytest.raises(
            ValueError, match=r"maxResultSize allows 67,108,864; use .*build_shards"
        ):
            build(failing, "id", capacity=100_000_000)


@pytest.mark.parametrize("make", [build, build_shards])
def test_too_many_keys(ids, make):
    # Each task's keys fit, so in `build` it is the merge that finds out.
    with pytest.raises(CapacityError, match="more distinct keys than the capacity of 100000"):
        make(ids, "id", capacity=COUNT // 2)


@pytest.mark.parametrize("kind", [BlockedFilter, bloomlab.CountingFilter])
def test_might_contain_answers_as_the_filter_did(spark, kind):
    seen = filled(["a", "c"], kind)
    df = spark.createDataFrame([("a",), ("b",), (None,), ("c",)], "key string").coalesce(2)
    before = might_contain(seen, "key")
    seen.add("b")
    rows = df.select(before.alias("before"), might_contain(seen, df.key).alias("after")).collect()
    assert [tuple(row) for row in rows] == [
        (True, True),
        (False, True),
        (False, False),
        (True, True),
    ]


def test_a_filter_is_sent_once(spark, ids, tmp_path):
    def sent():
        return set(Path(SparkFiles.getRootDirectory()).glob("*.bloom"))

    seen, before = one_machine(np.arange(7)), sent()
    seen.save(tmp_path / "seen")
    for same in (seen, seen, bloomlab.MappedFilter(tmp_path / "seen")):
        assert ids.where(might_contain(same, "id")).count() == 7
    assert len(sent() - before) == 1


def test_shards_lose_no_key_and_hold_the_rate(spark, ids, tmp_path):
    built = build_shards(ids, "id")
    built.write(str(tmp_path / "shards"))
    shards = read_shards(spark, str(tmp_path / "shards"))
    assert shards.shards == built.shards == 3

    probed = shards.probe(spark.range(-COUNT, COUNT, numPartitions=2), "id").where("might_contain")
    assert probed.where("id >= 0").count() == COUNT
    assert rate_holds(probed.where("id < 0").count(), COUNT, 0.01)

    ordinary = [bloomlab.from_bytes(data) for data in files_of(shards).values()]
    assert sum(shard.contains_many(np.arange(COUNT)) for shard in ordinary).min() == 1

    max((tmp_path / "shards").glob("*.parquet"), key=os.path.getsize).unlink()
    with pytest.raises(ValueError, match="each of 3 shards once, but has 2"):
        read_shards(spark, str(tmp_path / "shards"))


def test_probe_keeps_the_other_columns(spark, ids):
    rows = [(1, "a", [1.5]), (None, "b", None), (-1, None, [])]
    df = spark.createDataFrame(rows, "key long, filter string, `a.b` array<double>").coalesce(1)
    probed = build_shards(ids, "id", 1e-4).probe(df, "key", "shard")
    assert probed.columns == [*df.columns, "shard"]
    expected = [(*row, row[0] == 1) for row in rows]
    assert sorted(map(tuple, probed.collect()), key=str) == sorted(expected, key=str)


def test_the_manual(spark, tmp_path):
    run_manual("Spark", spark=spark, folder=str(tmp_path))
