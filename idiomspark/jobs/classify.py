"""The steps of the main job: check everything, plan, run the tasks, publish."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from idiomspark import __version__
from idiomspark.errors import IdiomsparkError
from idiomspark.jobs import classify_totals as totals
from idiomspark.jobs.appending import other_form
from idiomspark.jobs.classify_inputs import JOB, Corpus, EarlierOutput, Input
from idiomspark.jobs.classify_settings import ClassifySettings, carried_over, check_call, recipe_of
from idiomspark.jobs.locations import local_copy, open_destination
from idiomspark.jobs.settings import Finished
from idiomspark.pipeline.ledger import Ledger, differences
from idiomspark.pipeline.parts import PartWriter
from idiomspark.pipeline.resources import Resources, load_resources
from idiomspark.spark.classify import pack, run_tasks, tasks_of, warming_up
from idiomspark.spark.context import is_submitted, spark_context, spark_map
from idiomspark.storage.destination import PLAN, Destination

if TYPE_CHECKING:
    from idiomspark.spark.context import SparkContext


def run(settings: ClassifySettings) -> Finished:
    started = time.monotonic()
    check_call(settings)
    scanned = None
    if settings.reclassify:
        scanned = EarlierOutput.open(settings.reclassify, settings.storage)
    settings = carried_over(settings, scanned)
    given = [settings.lexicon, settings.model, settings.paraphrases]
    read = [*settings.input, *given, *settings.add_lexicon, settings.reclassify, settings.encoder]
    destination = open_destination(settings, read, extend=settings.append or settings.resume)
    with destination.locked(), ExitStack() as stack:
        # Started when first needed, so that a wrong path is refused at once.
        properties = settings.spark_properties
        spark = cache(lambda: stack.enter_context(spark_context(JOB, properties)))
        if is_submitted():
            spark()  # YARN gives a driver 100 seconds to start it, and a listing may take longer
        resources = _resources(settings)
        recipe = recipe_of(settings, resources, scanned)
        source = scanned or Corpus(settings, destination)
        base = None
        if destination.earlier and settings.append:
            base = EarlierOutput(destination.store, destination.earlier)
            base.check_appendable(recipe)
        elif destination.earlier and settings.resume:
            if _is_done(settings, destination, recipe, source.fingerprint):
                return _unchanged(destination, source.warnings)
            destination.check(settings.overwrite)
        work = source.input(
            resources, settings.task_bytes, base, lambda f, items: spark_map(spark())(f, items)
        )
        totals.check_plan(work, settings.strict, is_appending=base is not None)
        if base and not (work.units or work.rejects or work.files):
            return _unchanged(destination, source.warnings)
        job = _Run(
            settings, destination, recipe, resources, source.fingerprint, base, scanned, started
        )
        finished = job.scan_and_publish(work, spark)
        return finished._replace(warnings=[*source.warnings, *finished.warnings])


@dataclass(frozen=True)
class _Run:
    settings: ClassifySettings
    destination: Destination
    recipe: dict[str, Any]
    resources: Resources
    inputs_fingerprint: str
    base: EarlierOutput | None  # the output that is appended to
    scanned: EarlierOutput | None  # the output that is reclassified
    started: float

    def scan_and_publish(self, work: Input, spark: Callable[[], "SparkContext"]) -> Finished:
        settings, destination, context = self.settings, self.destination, spark()
        staging, keep_text = destination.staging, not settings.no_text
        ledger = self._ledger(work, context.defaultParallelism)
        tasks, finished = (
            tasks_of(work.units, work.weights, ledger.bounds),
            ledger.finished(staging),
        )
        pending = [task for task in tasks if task.number not in finished]
        with _resumable(), warming_up(context, pending):
            function, ready = work.make_function(), time.monotonic()
            receipts = run_tasks(context, function, tasks, ledger, finished, staging, keep_text)
            writer = PartWriter(staging.write, f"{ledger.token}-rest", keep_text)
            total = totals.complete(receipts, work, writer, with_empty_tables=self.base is None)
        refusal = totals.refusal(total, settings.strict, is_appending=self.base is not None)
        if self.base and not refusal:
            refusal = other_form(self.base.run, total.counts)
        if refusal:
            destination.discard()
            raise refusal
        if self.base and not (total.counts["inputs"] or work.rejects):
            return _unchanged(destination, [])  # the new files are still out of reach
        record = {
            "settings": settings.recorded(),
            "method": self.recipe["method"],
            "fingerprints": self.resources.fingerprints | {"inputs": self.inputs_fingerprint},
            "recipe": self.recipe,
            **totals.recorded(total, settings, self.base or self.scanned),
            "tasks": {"all": len(receipts), "resumed": len(finished)},
            "spark": {
                "version": context.version,  # a cluster's own PySpark is no installed package
                "master": context.master,
                "cores": context.defaultParallelism,
            },
            "timings": {
                "start_seconds": round(ready - self.started, 2),
                "scan_seconds": round(time.monotonic() - ready, 2),
            },
        }
        kept = self.base.run["files"] if self.base else ()
        with _resumable():
            published = destination.publish(JOB, record, total.files, kept)
        return Finished(destination.store.location, published, published["reading"]["warnings"])

    def _ledger(self, work: Input, cores: int) -> Ledger:
        key = self.recipe | {
            "inputs": self.inputs_fingerprint,
            "--task-bytes": self.settings.task_bytes,
            "output to append to": self.base and self.base.fingerprint,
            "idiomspark version": __version__,
        }
        staging = self.destination.staging
        if self.settings.resume and (ledger := Ledger.resume(staging, key)):
            return ledger
        bounds = pack(work.weights, cores, self.settings.task_bytes)
        return Ledger.start(self.destination, key, bounds)


def _resources(settings: ClassifySettings) -> Resources:
    return load_resources(
        lexicon=local_copy(settings.lexicon, settings),
        model=local_copy(settings.model, settings),
        method=settings.method,
        paraphrases=local_copy(settings.paraphrases, settings),
        encoder=settings.encoder,
        idioms=settings.idiom,
        kind=settings.kind,
        add_lexicon=[local_copy(path, settings) for path in settings.add_lexicon],
    )


def _is_done(
    settings: ClassifySettings, destination: Destination, recipe: dict[str, Any], inputs: str
) -> bool:
    """Whether the output is the finished result of the call that `--resume` repeats."""
    run = destination.earlier or {}
    if settings.overwrite and destination.staging.has(PLAN):
        return False
    if differences(run.get("recipe", {}), recipe) or run["fingerprints"]["inputs"] != inputs:
        return False
    return not (settings.strict and run["counts"]["faults"])


def _unchanged(destination: Destination, warnings: Sequence[str]) -> Finished:
    destination.discard()
    run = (destination.earlier or {}) | {"added": totals.NOTHING, "unchanged": True}
    return Finished(destination.store.location, run, warnings)


@contextmanager
def _resumable() -> Iterator[None]:
    try:
        yield
    except (IdiomsparkError, OSError, KeyboardInterrupt) as error:
        error.add_note("The finished tasks are kept. To go on, repeat the call with --resume")
        raise
