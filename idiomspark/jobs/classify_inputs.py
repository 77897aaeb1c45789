"""What the main job works through: a corpus, or an earlier output."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

from idiomspark.corpus.exclusion import idle_patterns
from idiomspark.corpus.listing import fingerprint_of, list_inputs
from idiomspark.corpus.planning import plan_files
from idiomspark.errors import IdiomsparkError, UsageError
from idiomspark.jobs import appending
from idiomspark.jobs.settings import CorpusSettings
from idiomspark.matching.matcher import Matcher
from idiomspark.pipeline.ledger import differences
from idiomspark.pipeline.resources import Resources
from idiomspark.pipeline.schema import InputRow
from idiomspark.pipeline.tasks import Scanning, reclassify
from idiomspark.records import ParallelMap, Reject
from idiomspark.spark.classify import Work
from idiomspark.spark.memory import long_lived
from idiomspark.storage import runfile
from idiomspark.storage.builtin import data_path
from idiomspark.storage.destination import Destination
from idiomspark.storage.filesystems import StorageOptions
from idiomspark.storage.manifests import checksum
from idiomspark.storage.stores import Store, open_store

JOB = "classify_corpus"
_SPLIT_BYTES = 8 << 20


class Input(NamedTuple):
    make_function: Callable[[], Work]  # called late, so that the workers start meanwhile
    units: Sequence[Any]
    weights: list[int]
    rejects: list[Reject]  # the planner's
    known_rejects: list[Reject]  # the planner's too, but in the output already
    files: dict[str, InputRow]  # by path, for the table `inputs`


class Corpus:
    def __init__(self, settings: CorpusSettings, destination: Destination) -> None:
        self._reading = settings.reading
        self._files, self._rejects = list_inputs(
            settings.input or [str(data_path("sample"))],
            settings.storage,
            [destination.store.location, destination.staging.location],
            settings.exclude,
        )
        self.fingerprint = fingerprint_of(self._files)
        self.warnings: list[str] = []

    def input(
        self,
        resources: Resources,
        task_bytes: int,
        base: "EarlierOutput | None",
        parallel_map: ParallelMap,
    ) -> Input:
        """All the files, or those that `base` does not have yet."""

        @cache
        def matcher() -> Matcher:
            with long_lived():
                return Matcher(resources.lexicon)

        if resources.has_own_lexicon:
            matcher()  # refuses a faulty lexicon before Spark starts
        had = appending.inputs_of(base.store, base.run) if base else []
        choice = appending.choose(self._files, had, self._reading.storage)
        plan = plan_files(
            sorted(choice.new + choice.companions),
            list(self._rejects),
            self._reading,
            split_bytes=min(_SPLIT_BYTES, task_bytes),
            parallel_map=parallel_map,
        )
        if not base:
            self.warnings += idle_patterns(self._reading.exclude, plan.rejects)
        new = {file.path for file in choice.new}
        units = [split for split in plan.splits if split.path in new]
        known = appending.known_rejects(base.store, base.run, plan.rejects) if base else set()
        return Input(
            lambda: Scanning(matcher(), resources.annotator, self._reading, plan.tables).run,
            units,
            [split.weight for split in units],
            [reject for reject in plan.rejects if reject not in known],
            sorted(known, key=str),
            appending.rows_for(choice.new, plan),
        )


@dataclass(frozen=True)
class EarlierOutput:
    store: Store
    run: dict[str, Any]
    warnings: Sequence[str] = ()

    @classmethod
    def open(cls, location: str, storage: StorageOptions) -> "EarlierOutput":
        store = open_store(location, storage)
        output = cls(store, runfile.read_run(store, JOB))
        if output.run["settings"].get("no_text"):
            raise UsageError(f"{store.location} was written with --no-text, so it has no contexts")
        output._check_whole()
        return output

    @property
    def fingerprint(self) -> str:
        return checksum("\0".join(self.run["files"]).encode())

    def _check_whole(self) -> None:
        if missing := set(self.run["files"]).difference(self.store.names()):
            raise IdiomsparkError(f"{self.store.location}: damaged: {min(missing)} is missing")

    def check_appendable(self, recipe: dict[str, Any]) -> None:
        where = self.store.location
        earlier = runfile.read_run(self.store, JOB).get("recipe", {})
        changed = differences(earlier, recipe)
        if "columns" in changed or not earlier.get("lexicon"):
            raise UsageError(
                f"cannot append to {where}: another release wrote it, with other columns. "
                "Scan everything once with --overwrite, and append from then on"
            )
        if changed:
            raise UsageError(
                f"cannot append to {where}: it was written with another {' and '.join(changed)}. "
                "Repeat the `settings` in its run.json, or scan everything again with --overwrite"
            )
        self._check_whole()

    def input(self, resources: Resources, task_bytes: int, *_: object) -> Input:
        files = self.run["files"]
        # An occurrences file is a task's worth of work; the others are only copied.
        weights = [task_bytes if file.startswith("occurrences/") else 1 for file in files]
        work = partial(reclassify, resources.annotator, self.store)
        return Input(lambda: work, files, weights, [], [], {})
