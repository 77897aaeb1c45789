"""Runs the main job's tasks on Spark. Each task writes its own Parquet files and a receipt."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from itertools import pairwise
from math import ceil
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from idiomspark.kernels import load_compiler
from idiomspark.pipeline.ledger import Ledger
from idiomspark.pipeline.parts import PartWriter, Receipt
from idiomspark.spark.context import broadcast
from idiomspark.spark.failures import plain_failures
from idiomspark.storage.stores import Store

if TYPE_CHECKING:
    from pyspark import SparkContext

Work = Callable[[Sequence[Any], PartWriter], None]
_LEAST_TASK_BYTES = 1 << 20  # less than this is not worth a second Python worker
_COMPILED_TASK_BYTES = 1 << 20  # from here, a task would load Numba anyway
_RELAYED_TASKS = 12  # at once, so that their files fit in Spark's default result size


class Task(NamedTuple):
    number: int
    units: Sequence[Any]  # splits of a corpus, or files of an earlier output
    weight: int  # about the bytes of work


class _Outcome(NamedTuple):
    number: int
    receipt: Receipt
    relayed: dict[str, bytes]  # files for the driver to write


def pack(weights: Sequence[int], cores: int, task_bytes: int) -> list[int]:
    """Bounds of runs of about equal weight, as many as keeps all cores busy to the end."""
    total = sum(weights)
    count = ceil(total / task_bytes / cores) * cores
    count = max(1, min(count, ceil(total / min(task_bytes, _LEAST_TASK_BYTES))))
    middles = np.cumsum(weights) - np.asarray(weights) / 2
    cuts = np.searchsorted(middles, np.arange(1, count) * (total / count))
    return sorted({0, *cuts.tolist(), len(weights)})


def tasks_of(units: Sequence[Any], weights: Sequence[int], bounds: Sequence[int]) -> list[Task]:
    return [
        Task(number, units[start:end], sum(weights[start:end]))
        for number, (start, end) in enumerate(pairwise(bounds))
    ]


@contextmanager
def warming_up(context: "SparkContext", pending: Sequence[Task]) -> Iterator[None]:
    """Has workers start and do their imports in the background, while the driver prepares work."""
    count = min(len(pending), context.defaultParallelism)
    warm_up = partial(_warm_up, any(task.weight >= _COMPILED_TASK_BYTES for task in pending))

    def start() -> None:
        with suppress(Exception):  # the real tasks will meet the same fault, and report it
            context.parallelize(range(count), max(count, 1)).map(warm_up).collect()

    thread = threading.Thread(target=start, daemon=True)
    thread.start()
    yield
    thread.join()


def _warm_up(has_much_work: bool, _: int) -> None:
    for module in ("idiomspark.pipeline.tasks", "scipy.sparse"):
        import_module(module)
    if has_much_work:
        load_compiler()


@plain_failures()
def run_tasks(
    context: "SparkContext",
    work: Work,
    tasks: Sequence[Task],
    ledger: Ledger,
    finished: dict[int, Receipt],
    staging: Store,
    keep_text: bool,
) -> list[Receipt]:
    """Runs the tasks that are not `finished`, and returns all receipts in task order."""
    from idiomspark.spark.progress import reporting

    pending = [task for task in tasks if task.number not in finished]
    done = context.accumulator(sum(task.weight for task in tasks if task.number in finished))
    shared = broadcast(context, work)
    # Executors cannot call Hadoop from Python, so there the driver writes their files.
    store = None if staging.driver_system else staging

    def run(task: Task) -> _Outcome:
        relayed: dict[str, bytes] = {}
        put = partial(ledger.put, store) if store else relayed.__setitem__
        writer = PartWriter(put, ledger.attempt_stem(task.number), keep_text)
        shared.value(task.units, writer)
        put(ledger.receipt_name(task.number), writer.receipt.to_json())
        done.add(task.weight)
        return _Outcome(task.number, writer.receipt, relayed)

    receipts = dict(finished)
    step = max(len(pending), 1) if store else _RELAYED_TASKS
    with reporting(lambda: done.value, sum(task.weight for task in tasks)):
        for first in range(0, len(pending), step):
            wave = pending[first : first + step]
            for outcome in context.parallelize(wave, len(wave)).map(run).collect():
                for name, data in outcome.relayed.items():
                    staging.write(name, data)
                receipts[outcome.number] = outcome.receipt
    shared.destroy()
    return [receipts[number] for number in sorted(receipts)]
