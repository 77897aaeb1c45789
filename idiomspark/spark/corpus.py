"""A corpus as a DataFrame of documents, or of what could not be read."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import pyarrow as pa

from idiomspark.corpus import Plan, ReadOptions, read_split
from idiomspark.errors import IdiomsparkError
from idiomspark.pipeline.arrays import table_of
from idiomspark.pipeline.document_rows import CORPUS, corpus_rows
from idiomspark.pipeline.parts import HARMLESS_REJECTS
from idiomspark.pipeline.schema import REJECTS
from idiomspark.records import Document, ParallelMap, Reject
from idiomspark.spark.classify import pack
from idiomspark.spark.context import ship_package, spark_map
from idiomspark.spark.sharing import is_connect, share

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

_TASK_BYTES = 128 << 20
_ASSUMED_CORES = 8  # Spark Connect does not tell
_BATCH_BYTES, _BATCH_ROWS = 4 << 20, 10_000

Items = Iterator[Document | Reject]


class _Shared(NamedTuple):
    tasks: list[bytes]  # each one's splits, pickled apart, so that a worker unpacks only its own
    planned_rejects: list[Reject]
    tables: Any
    options: ReadOptions

    def items(self, task: int) -> Items:
        if task == 0:
            yield from self.planned_rejects
        for split in pickle.loads(self.tasks[task]):
            yield from read_split(split, self.tables, self.options)


def planning_map(session: "SparkSession") -> ParallelMap | None:
    """Under Spark Connect the client looks into the files by itself."""
    if is_connect(session):
        return None
    ship_package(session.sparkContext)
    return spark_map(session.sparkContext)


def documents_frame(
    session: "SparkSession", plan: Plan, options: ReadOptions, strict: bool
) -> "DataFrame":
    def documents(items: Items) -> Iterator[Document]:
        for item in items:
            if isinstance(item, Document):
                yield item
            elif strict and not item.reason.startswith(HARMLESS_REJECTS):
                raise IdiomsparkError(f"strict: {': '.join(filter(None, item))}")

    return _frame(session, plan, options, CORPUS, lambda items: corpus_rows(documents(items)))


def rejects_frame(session: "SparkSession", plan: Plan, options: ReadOptions) -> "DataFrame":
    def rejects(items: Items) -> Iterator[Reject]:
        return (item for item in items if isinstance(item, Reject))

    return _frame(session, plan, options, REJECTS, rejects)


def _frame(
    session: "SparkSession",
    plan: Plan,
    options: ReadOptions,
    schema: pa.Schema,
    rows_of: Callable[[Items], Iterable[tuple]],
) -> "DataFrame":
    """A partition for each task, which starts as nothing but the task's number."""
    from pyspark.sql.pandas.types import from_arrow_schema

    cores = _ASSUMED_CORES if is_connect(session) else session.sparkContext.defaultParallelism
    bounds = pack([split.weight for split in plan.splits], cores, _TASK_BYTES)
    groups = [plan.splits[start:end] for start, end in pairwise(bounds)] or [[]]
    tasks = [pickle.dumps(splits) for splits in groups]
    shared = share(session, _Shared(tasks, plan.rejects, plan.tables, options))

    def read(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for task in (number for batch in batches for number in batch["id"].to_pylist()):
            yield from _batches(rows_of(shared().items(task)), schema)

    numbers = session.range(len(tasks), numPartitions=len(tasks))
    return numbers.mapInArrow(read, from_arrow_schema(schema))


def _batches(rows: Iterable[tuple], schema: pa.Schema) -> Iterator[pa.RecordBatch]:
    held, size = [], 0
    for row in rows:
        held.append(row)
        size += sum(len(value) for value in row if isinstance(value, bytes))
        if size >= _BATCH_BYTES or len(held) >= _BATCH_ROWS:
            yield from table_of(held, schema).to_batches()
            held, size = [], 0
    if held:
        yield from table_of(held, schema).to_batches()
