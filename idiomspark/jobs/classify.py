"""The steps of the main job: check everything, plan, run the tasks, publish."""

import os
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache

from idiomspark import __version__
from idiomspark.errors import IdiomsparkError, UsageError
from idiomspark.jobs.classify_inputs import JOB, EarlierOutput, corpus_input
from idiomspark.jobs.locations import local_copy, open_destination
from idiomspark.jobs.settings import CorpusSettings, Finished
from idiomspark.pipeline.arrays import table_of
from idiomspark.pipeline.ledger import Ledger
from idiomspark.pipeline.parts import PartWriter, Receipt
from idiomspark.pipeline.resources import load_resources
from idiomspark.pipeline.schema import DOCUMENTS, OCCURRENCES, REJECTS
from idiomspark.records import IDIOMATIC, LITERAL, Reject
from idiomspark.spark.classify import pack, run_tasks, warming_up
from idiomspark.spark.context import spark_context, spark_map
from idiomspark.storage.destination import Destination

_COUNTS = ("documents", "words", "occurrences", IDIOMATIC, LITERAL, "rejects", "faults")
# The settings that shape the rows or the splits, besides those that have a fingerprint.
_SHAPING = (
    "format",
    "text_field",
    "id_field",
    "genre_field",
    "year_field",
    "encoding",
    "lines",
    "no_text",
    "task_bytes",
)


@dataclass(frozen=True, kw_only=True)
class ClassifySettings(CorpusSettings):
    lexicon: str | None = None
    idiom: Sequence[str] = ()
    kind: str | None = None
    model: str | None = None
    method: str | None = None
    encoder: str | None = None
    paraphrases: str | None = None
    reclassify: str | None = None
    no_text: bool = False
    resume: bool = False
    task_bytes: int = 128 << 20


def run(settings: ClassifySettings) -> Finished:
    if settings.reclassify and (settings.input or settings.idiom or settings.kind):
        raise UsageError(
            "--reclassify keeps the earlier rows; leave out --input, --idiom and --kind"
        )
    started = time.monotonic()
    earlier = None
    if settings.reclassify:
        earlier = EarlierOutput.open(settings.reclassify, settings.storage)
    settings = _with_absolute_meanings(settings, earlier)
    given = [settings.lexicon, settings.model, settings.paraphrases]
    read = [*settings.input, *given, settings.reclassify, settings.encoder]
    destination = open_destination(settings, read)
    lexicon, model, paraphrases = (local_copy(path, settings) for path in given)
    resources = load_resources(
        lexicon=lexicon,
        model=model,
        method=settings.method,
        paraphrases=paraphrases,
        encoder=settings.encoder,
        idioms=settings.idiom,
        kind=settings.kind,
    )
    annotator = resources.annotator
    with ExitStack() as stack:
        # Started when first needed, so that a wrong path is refused at once.
        properties = settings.spark_properties
        spark = cache(lambda: stack.enter_context(spark_context(JOB, properties)))
        if earlier:
            source = earlier.input(annotator, settings.task_bytes)
        else:
            source = corpus_input(
                settings,
                settings.task_bytes,
                destination,
                resources,
                lambda f, items: spark_map(spark())(f, items),
            )
        context = spark()
        fingerprints = resources.fingerprints | {"inputs": source.fingerprint}
        shaping = [annotator.method, *(getattr(settings, name) for name in _SHAPING)]
        key = fingerprints | {"settings": shaping, "idiomspark version": __version__}
        with destination.locked():
            ledger = Ledger.resume(destination.staging, key) if settings.resume else None
            if ledger is None:
                bounds = pack(source.weights, context.defaultParallelism, settings.task_bytes)
                ledger = Ledger.start(destination, key, bounds)
            finished = ledger.finished(destination)
            keep_text = not settings.no_text
            with warming_up(context, len(ledger.bounds) - 1 - len(finished)):
                work, ready = source.make_work(), time.monotonic()
                receipts = run_tasks(
                    context, work, *source[1:3], ledger, finished, destination.staging, keep_text
                )
            writer = PartWriter(destination.staging.write, f"{ledger.token}-rest", keep_text)
            total = _complete(receipts, source.rejects, writer)
            _judge(total, settings.strict, destination)
            record = {
                "settings": settings.recorded(),
                "method": annotator.method,
                "fingerprints": fingerprints,
                "counts": {name: total.counts[name] for name in _COUNTS},
                "first_faults": total.faults,
                "tasks": {"all": len(receipts), "resumed": len(finished)},
                "spark": {"master": context.master, "cores": context.defaultParallelism},
                "timings": {
                    "start_seconds": round(ready - started, 2),
                    "scan_seconds": round(time.monotonic() - ready, 2),
                },
            }
            destination.publish(JOB, record, total.files)
    return Finished(destination.store.location, record)


def _with_absolute_meanings(
    settings: ClassifySettings, earlier: EarlierOutput | None
) -> ClassifySettings:
    """Makes --lexicon and --paraphrases absolute, so that --reclassify can find them again."""

    before = earlier.run["settings"] if earlier else {}

    def settled(name: str) -> str | None:
        path = getattr(settings, name) or before.get(name)
        return os.path.abspath(os.path.expanduser(path)) if path and "://" not in path else path

    return replace(settings, lexicon=settled("lexicon"), paraphrases=settled("paraphrases"))


def _complete(receipts: list[Receipt], rejects: list[Reject], writer: PartWriter) -> Receipt:
    """Writes what no task could: the planner's rejects, long texts' rows, and empty tables."""
    total = Receipt()
    for receipt in receipts:
        total.add(receipt)
    words: Counter[tuple] = Counter()
    for *row, count, position in total.pieces:
        words[(*row, position)] += count
    rest = {
        "occurrences": table_of([], OCCURRENCES),
        "documents": table_of([(*key[:-1], count) for key, count in words.items()], DOCUMENTS),
        "rejects": table_of([*rejects], REJECTS),
    }
    for name, table in rest.items():
        if len(table) or not any(file.startswith(f"{name}/") for file in total.files):
            writer.write(name, table)
    total.add(writer.receipt)
    return total


def _judge(total: Receipt, strict: bool, destination: Destination) -> None:
    faults = total.counts["faults"]
    if total.counts["documents"] and not (strict and faults):
        return
    destination.discard()
    what = f"{faults:,} file(s) or record(s) could not be read"
    cause = f"--strict: {what}" if total.counts["documents"] else f"no readable text: {what}"
    shown = "".join(f"\n  {fault}" for fault in total.faults)
    raise IdiomsparkError(f"{cause}, so nothing was written{':' if shown else ''}{shown}")
