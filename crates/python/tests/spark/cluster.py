"""A local cluster of two executor processes, which listens on loopback only."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import pyspark
from pyspark.sql import SparkSession


@contextmanager
def local_cluster(settings: dict[str, str]) -> Iterator[SparkSession]:
    with TemporaryDirectory(prefix="bloomlab-spark-") as scratch:
        os.environ.update(
            PYSPARK_PYTHON=sys.executable,
            SPARK_HOME=os.path.dirname(pyspark.__file__),
            SPARK_LOCAL_IP="127.0.0.1",
            SPARK_LOCAL_HOSTNAME="127.0.0.1",
            SPARK_LOCAL_DIRS=scratch,
        )
        builder = SparkSession.builder.master("local-cluster[2,1,1024]")
        defaults = {
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.sql.warehouse.dir": scratch,
            "spark.sql.shuffle.partitions": "4",
            # Wait for both executors, however loaded the machine.
            "spark.cores.max": "2",
            "spark.scheduler.minRegisteredResourcesRatio": "1",
            "spark.scheduler.maxRegisteredResourcesWaitingTime": "300s",
            "spark.network.timeout": "600s",
        }
        spark = builder.config(map=defaults | settings).getOrCreate()
        try:
            yield spark
        finally:
            spark.stop()
