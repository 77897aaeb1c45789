"""Runs the main job's tasks on Spark. Each task writes its own Parquet files and a receipt."""

import json
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from math import ceil
from typing import TYPE_CHECKING, Any

import numpy as np

from idiomspark.pipeline.ledger import Ledger
from idiomspark.pipeline.parts import PartWriter, Receipt
from idiomspark.spark.context import broadcast_function
from idiomspark.spark.progress import reporting
from idiomspark.storage.stores import Store

if TYPE_CHECKING:
    from pyspark import SparkContext

Work = Callable[[Sequence[Any], PartWriter], None]
_LEAST_TASK_BYTES = 1 << 20  # less than this is not worth a second Python worker
_RELAYED_TASKS = 12  # at once, so that their files fit in Spark's default result size


def pack(weights: Sequence[int], cores: int, task_bytes: int) -> list[int]:
    """Bounds of runs of about equal weight, as many as keeps all cores busy to the end."""
    total = sum(weights)
    count = ceil(total / task_bytes / cores) * cores
    count = max(1, min(count, ceil(total / min(task_bytes, _LEAST_TASK_BYTES))))
    middles = np.cumsum(weights) - np.asarray(weights) / 2
    cuts = np.searchsorted(middles, np.arange(1, count) * (total / count))
    return sorted({0, *cuts.tolist(), len(weights)})


@contextmanager
def warming_up(context: "SparkContext", tasks: int) -> Iterator[None]:
    """Has workers start and do their imports in the background, while the driver prepares work."""
    count = min(tasks, context.defaultParallelism)
    modules = ("idiomspark.pipeline.tasks", "scipy.sparse")

    def start() -> None:
        with suppress(Exception):  # the real tasks will meet the same fault, and report it
            workers = context.parallelize(range(count), max(count, 1))
            workers.map(lambda _: all(map(import_module, modules))).collect()

    thread = threading.Thread(target=start, daemon=True)
    thread.start()
    yield
    thread.join()


def run_tasks(
    context: "SparkContext",
    work: Work,
    units: Sequence[Any],
    weights: Sequence[int],
    ledger: Ledger,
    finished: dict[int, Receipt],
    staging: Store,
    keep_text: bool,
) -> list[Receipt]:
    """Runs the tasks that are not `finished`, and returns all receipts in task order."""
    spans = [slice(*pair) for pair in zip(ledger.bounds, ledger.bounds[1:], strict=False)]
    tasks = [(i, units[s], sum(weights[s])) for i, s in enumerate(spans) if i not in finished]
    total = max(sum(weights), 1)
    done, words = (
        context.accumulator(total - sum(task[2] for task in tasks)),
        context.accumulator(0),
    )
    shared = broadcast_function(context, work)
    # Executors cannot call Hadoop from Python, so there the driver writes their files.
    store = None if staging.driver_system else staging

    def run(task: tuple[int, Sequence[Any], int]) -> tuple[int, Receipt, dict[str, bytes]]:
        number, own_units, weight = task
        relayed: dict[str, bytes] = {}
        put = store.write if store else relayed.__setitem__
        writer = PartWriter(put, ledger.stem(number), keep_text)
        shared.value(own_units, writer)
        put(ledger.receipt_name(number), json.dumps(vars(writer.receipt)).encode())
        done.add(weight)
        words.add(writer.receipt.counts["words"] + sum(row[4] for row in writer.receipt.pieces))
        return number, writer.receipt, relayed

    receipts = dict(finished)
    step = max(len(tasks), 1) if store else _RELAYED_TASKS
    with reporting(lambda: (done.value / total, words.value)):
        for first in range(0, len(tasks), step):
            wave = tasks[first : first + step]
            for number, receipt, relayed in context.parallelize(wave, len(wave)).map(run).collect():
                for name, data in relayed.items():
                    staging.write(name, data)
                receipts[number] = receipt
    shared.destroy()
    return [receipts[number] for number in sorted(receipts)]
