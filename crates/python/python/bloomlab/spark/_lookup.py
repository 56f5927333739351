"""Asking one filter about a column.

The filter goes out as a file of the job. Spark sends that once to each executor, and the
executor's Python workers map it, so they share one copy and none of it is on the JVM's heap.
"""

import functools
import hashlib
import shutil
import threading
import uuid
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
from pyspark import SparkContext, SparkFiles
from pyspark.sql import Column, SparkSession
from pyspark.sql.pandas.functions import ArrowUDFType, arrow_udf

from bloomlab import Filter, MappedFilter, load

_SENDING = threading.Lock()


def might_contain(filter: Filter, column: Column | str) -> Column:
    """A boolean column: False where the key is null or certainly absent from `filter`.

    It answers for the filter as it is now; keys added later are not seen.
    """
    if not isinstance(filter, Filter):
        raise TypeError(
            f"expected a bloomlab filter, but got {type(filter).__name__}; "
            "a ShardedFilter is asked with its method `probe`"
        )
    name = _send(filter, SparkSession.active().sparkContext)

    def might_contain(keys: pa.Array) -> pa.Array:
        return pa.array(_open(name).contains_many(keys))

    return arrow_udf(might_contain, "boolean", ArrowUDFType.SCALAR)(column)


def _send(filter: Filter, context: SparkContext) -> str:
    """Adds the filter's file to the job, named by its contents so that it is sent only once."""
    draft = Path(_outbox(context.applicationId).name, uuid.uuid4().hex)
    if isinstance(filter, MappedFilter):
        shutil.copyfile(filter.path, draft)
    else:
        filter.save(draft)
    with draft.open("rb") as file:
        path = draft.with_name(f"{hashlib.file_digest(file, 'sha256').hexdigest()}.bloom")
    with _SENDING:
        if path.exists():
            draft.unlink()
        else:
            context.addFile(str(draft.rename(path)))
    return path.name


@functools.cache
def _outbox(application: str) -> TemporaryDirectory[str]:
    """Where an application's filters wait. They stay until exit, for executors that join late."""
    return TemporaryDirectory(prefix="bloomlab-")


@functools.lru_cache(maxsize=8)
def _open(name: str) -> Filter:
    """Runs in a Python worker, which Spark reuses from task to task."""
    path = SparkFiles.get(name)
    try:
        return MappedFilter(path)
    except TypeError:  # Only blocked and classic filters can be mapped.
        return load(path)
