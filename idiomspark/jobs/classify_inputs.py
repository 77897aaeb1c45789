"""What the main job works through: a corpus, or an earlier output."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

from idiomspark.corpus import plan_inputs
from idiomspark.errors import IdiomsparkError, UsageError
from idiomspark.jobs.settings import CorpusSettings
from idiomspark.matching.matcher import Matcher
from idiomspark.pipeline.annotation import Annotator
from idiomspark.pipeline.resources import Resources
from idiomspark.pipeline.tasks import Scanning, reclassify
from idiomspark.records import ParallelMap, Reject
from idiomspark.spark.classify import Work
from idiomspark.spark.memory import long_lived
from idiomspark.storage import runfile
from idiomspark.storage.builtin import data_path
from idiomspark.storage.destination import Destination
from idiomspark.storage.filesystems import StorageOptions
from idiomspark.storage.stores import Store, open_store

JOB = "classify_corpus"
_SPLIT_BYTES = 8 << 20


class Input(NamedTuple):
    make_work: Callable[[], Work]  # called late, so that the workers start meanwhile
    units: Sequence[Any]
    weights: list[int]
    rejects: list[Reject]
    fingerprint: str


def corpus_input(
    settings: CorpusSettings,
    task_bytes: int,
    destination: Destination,
    resources: Resources,
    parallel_map: ParallelMap,
) -> Input:
    @cache
    def matcher() -> Matcher:
        with long_lived():
            return Matcher(resources.lexicon)

    if resources.has_own_lexicon:
        matcher()  # refuses a faulty lexicon before Spark starts
    reading = settings.reading
    plan = plan_inputs(
        settings.input or [str(data_path("sample"))],
        reading,
        split_bytes=min(_SPLIT_BYTES, task_bytes),
        parallel_map=parallel_map,
        exclude=[destination.store.location, destination.staging.location],
    )

    def make_work() -> Work:
        return Scanning(matcher(), resources.annotator, reading, plan.tables).run

    weights = [split.weight for split in plan.splits]
    return Input(make_work, plan.splits, weights, plan.rejects, plan.fingerprint)


@dataclass(frozen=True)
class EarlierOutput:
    store: Store
    run: dict[str, Any]

    @classmethod
    def open(cls, location: str, storage: StorageOptions) -> "EarlierOutput":
        store = open_store(location, storage)
        run = runfile.read_run(store, JOB)
        if run["settings"].get("no_text"):
            raise UsageError(f"{store.location} was written with --no-text, so it has no contexts")
        if missing := set(run["files"]).difference(store.names()):
            raise IdiomsparkError(f"{store.location}: damaged: {min(missing)} is missing")
        return cls(store, run)

    def input(self, annotator: Annotator, task_bytes: int) -> Input:
        files = self.run["files"]
        # An occurrences file is a task's worth of work; the others are only copied.
        weights = [task_bytes if file.startswith("occurrences/") else 1 for file in files]
        work = partial(reclassify, annotator, self.store)
        return Input(lambda: work, files, weights, [], f"{self.run['finished']} {files[0]}")
