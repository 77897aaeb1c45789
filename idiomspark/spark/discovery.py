"""The discovery job's two passes over a corpus, and the sums that Spark SQL makes between them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from math import ceil
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from idiomspark.corpus import Split
from idiomspark.discovery.counting import COUNTS, PATTERN_COLUMNS, RECORD, count_bucket
from idiomspark.discovery.pairs import SHAPES
from idiomspark.discovery.phrases import PATTERNS
from idiomspark.discovery.totals import HEAD_PART, NOUN_PART, Frequencies, Totals
from idiomspark.discovery.words import FIRST_UNKNOWN
from idiomspark.pipeline.discovering import BUCKET, DEALT_RECORDS, DEALT_USES, PairReader
from idiomspark.pipeline.parts import Receipt
from idiomspark.spark.classify import pack
from idiomspark.spark.sharing import share
from idiomspark.text.vocabulary import KeyIndex

if TYPE_CHECKING:
    from pyspark import SparkContext
    from pyspark.sql import DataFrame

_TASK_BYTES = 128 << 20
# A bucket is held whole in a worker. This much text gives about a million uses of pairs.
_BUCKET_BYTES, _MOST_BUCKETS = 32 << 20, 1 << 16
_USES_IN_BUCKET = 20_000
_COUNTING, _SAMPLING = "counting", "sampling"


class PairCounts:
    """The table of all pairs, which stays on the executors' disks."""

    def __init__(self, table: "DataFrame", min_count: int) -> None:
        self._table, self._min_count = table, min_count

    def totals(self) -> tuple[Totals, dict[str, int]]:
        """They grow with the vocabulary, not with the corpus. Also gives the numbers of pairs."""
        from pyspark.sql import functions as sql

        def sums(table: "DataFrame", part: int) -> "DataFrame":
            keys = table.groupBy(table.pair.bitwiseAND(part).alias("key"))
            return keys.agg(sql.sum("frequency").alias("total"))

        table = self._table
        heads, nouns = sums(table, HEAD_PART), sums(table, NOUN_PART)
        is_known = nouns.key.bitwiseAND(~HEAD_PART) < FIRST_UNKNOWN
        nouns = nouns.where(is_known | (nouns.total >= self._min_count))
        patterns = np.zeros((len(SHAPES), PATTERNS))
        by_shape = table.groupBy("shape").agg(
            sql.count("pair").alias("pairs"),
            sql.count_if(table.frequency >= self._min_count).alias("frequent_pairs"),
            *(sql.sum(name).alias(name) for name in PATTERN_COLUMNS),
        )
        rows = by_shape.collect()
        for row in rows:
            patterns[row["shape"]] = [row[name] for name in PATTERN_COLUMNS]
        numbers = {name: sum(row[name] for row in rows) for name in ("pairs", "frequent_pairs")}
        return Totals(_frequencies(heads), _frequencies(nouns), patterns), numbers

    def best(self, rank: Callable[[pa.Table], np.ndarray], count: int) -> pa.Table:
        """The rows of COUNTS that rank highest among those of `min_count` uses."""
        shared = share(self._table.sparkSession, rank)

        def ranked(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for batch in batches:
                yield batch.append_column("rank", pa.array(shared()(pa.table(batch))))

        frequent = self._table.where(self._table.frequency >= self._min_count)
        rows = frequent.mapInArrow(ranked, _schema(COUNTS.append(pa.field("rank", pa.float64()))))
        return rows.orderBy(rows.rank.desc(), "pair").limit(count).drop("rank").toArrow()

    def frequencies(self, pairs: np.ndarray) -> Frequencies:
        shared = share(self._table.sparkSession, np.sort(pairs, axis=None))

        def among(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for batch in batches:
                own = batch["pair"].to_numpy()
                yield batch.filter(shared().take(shared().searchsorted(own), mode="clip") == own)

        table = self._table.select("pair", "frequency")
        return _frequencies(table.mapInArrow(among, table.schema))


class Passes:
    def __init__(
        self, context: "SparkContext", reader: PairReader, splits: Sequence[Split]
    ) -> None:
        from pyspark.sql import SparkSession

        self._context, self._session = context, SparkSession(context)
        bounds = pack([split.weight for split in splits], context.defaultParallelism, _TASK_BYTES)
        self._tasks = [splits[start:end] for start, end in pairwise(bounds)]
        self._weights = [sum(split.weight for split in task) for task in self._tasks]
        self._shared = share(self._session, (reader, self._tasks))
        # By pass and task, so that a task that runs again is not counted again.
        self._receipts: Any = context.accumulator({}, _Merging())  # type: ignore[arg-type]

    @contextmanager
    def reporting(self) -> Iterator[None]:
        from idiomspark.spark.progress import reporting

        def done() -> int:
            return sum(self._weights[task] for _, task in list(self._receipts.value))

        with reporting(done, 2 * sum(self._weights)):
            yield

    @property
    def receipts(self) -> list[Receipt]:
        """What each task read in the first pass."""
        return [self._receipts.value[_COUNTING, task] for task in range(len(self._tasks))]

    @contextmanager
    def counted(self, min_count: int) -> Iterator[PairCounts]:
        from pyspark import StorageLevel

        buckets = self._buckets(sum(self._weights) / _BUCKET_BYTES)

        def count(bucket: pa.Table) -> pa.Table:
            records = np.frombuffer(b"".join(bucket["records"].to_pylist()), RECORD)
            return count_bucket(records, min_count)

        records = self._read(
            _COUNTING,
            lambda reader, splits, receipt: reader.records(splits, buckets, receipt),
            DEALT_RECORDS,
        )
        table = _by_bucket(records, buckets, count, COUNTS).persist(StorageLevel.DISK_ONLY)
        try:
            yield PairCounts(table, min_count)
        finally:
            table.unpersist()

    def sampled(
        self, keys: np.ndarray, function: Callable[[pa.Table], pa.Table], schema: pa.Schema
    ) -> pa.Table:
        """Applies `function` to tables of the uses with these keys. A pair's are all in one."""
        buckets = self._buckets(len(keys) / _USES_IN_BUCKET)
        wanted, shared = share(self._session, KeyIndex(keys)), share(self._session, function)
        uses = self._read(
            _SAMPLING, lambda reader, splits, _: reader.uses(splits, buckets, wanted()), DEALT_USES
        )
        return _by_bucket(uses, buckets, lambda bucket: shared()(bucket), schema).toArrow()

    def _buckets(self, least: float) -> int:
        cores = self._context.defaultParallelism
        return min(max(ceil(least / cores), 1) * cores, _MOST_BUCKETS)

    def _read(
        self,
        name: str,
        tables_of: Callable[[PairReader, Sequence[Split], Receipt], Iterator[pa.Table]],
        schema: pa.Schema,
    ) -> "DataFrame":
        shared, receipts = self._shared, self._receipts

        def read(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            reader, tasks = shared()
            for task in (number for batch in batches for number in batch["id"].to_pylist()):
                for table in tables_of(reader, tasks[task], receipt := Receipt()):
                    yield from table.to_batches()
                receipts.add({(name, task): receipt})

        numbers = self._session.range(len(self._tasks), numPartitions=len(self._tasks))
        return numbers.mapInArrow(read, _schema(schema))


class _Merging:
    """Spark's `AccumulatorParam`, for dicts."""

    def zero(self, _: dict) -> dict:
        return {}

    def addInPlace(self, whole: dict, part: dict) -> dict:
        whole.update(part)
        return whole


def _by_bucket(
    rows: "DataFrame", buckets: int, function: Callable[[pa.Table], pa.Table], schema: pa.Schema
) -> "DataFrame":
    # Several buckets to a task on average, since Spark deals them by a hash, and so unevenly.
    cores = rows.sparkSession.sparkContext.defaultParallelism
    dealt = rows.repartition(max(buckets // 4, min(buckets, 2 * cores)), BUCKET.name)
    return dealt.groupBy(BUCKET.name).applyInArrow(function, _schema(schema))


def _schema(schema: pa.Schema) -> Any:
    from pyspark.sql.pandas.types import from_arrow_schema

    return from_arrow_schema(schema)


def _frequencies(keys_and_counts: "DataFrame") -> Frequencies:
    return Frequencies.of(*(column.to_numpy() for column in keys_and_counts.toArrow().columns))
