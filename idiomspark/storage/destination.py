"""Output is written aside, in `.NAME.partial`, and published whole."""

import json
import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from idiomspark.errors import IdiomsparkError, UsageError
from idiomspark.storage import runfile
from idiomspark.storage.filesystems import local_path
from idiomspark.storage.locking import LEASE, Lock
from idiomspark.storage.publishing import MARKER, ByManifest, ByRenaming, added_files
from idiomspark.storage.stores import Store, open_store

WORK = "_work"  # a folder in the staging area that is never published
PLAN = f"{WORK}/plan.json"  # tasks may write only while it is there
SHARED_STORAGE = "On a cluster, --output must be storage that all nodes share"


@dataclass
class Draft:
    """A local folder to fill, and what `run.json` is to say."""

    folder: Path
    run: dict[str, Any] = field(default_factory=dict)


class Destination:
    def __init__(self, store: Store) -> None:
        parent, _, name = store.location.replace(os.sep, "/").rpartition("/")
        if not name or parent.endswith(":/"):
            raise UsageError(f"{store.location}: give a folder below the root as --output")
        self.store = store
        self.staging = store.sibling(f".{name}.partial")
        self.earlier: dict[str, Any] | None = None  # the `run.json` that the last check found
        self._publisher = (
            ByRenaming(store, self.staging, store.sibling(f".{name}.replaced"))
            if store.is_local
            else ByManifest(store, self.staging)
        )
        self._overwrite = self._extend = self._spent = False
        self._lock: Lock | None = None

    def check(
        self, overwrite: bool, inputs: Iterable[str | None] = (), extend: bool = False
    ) -> None:
        """Refuses a folder that exists, unless it may be replaced without loss, or is an output
        that the job means to `extend`."""
        self._overwrite, self._extend = overwrite, extend
        where, exists = self.store.location, self.store.exists()
        self.earlier = runfile.find_run(self.store) if exists else None
        if not exists or (self.earlier is None and self.store.has(MARKER)):
            return
        if not (overwrite or extend):
            raise UsageError(f"{where} exists. Choose another --output, or add --overwrite")
        for path in filter(None, inputs):
            local = local_path(path)
            resolved = os.path.realpath(local) if local else path.rstrip("/")
            if f"{resolved}/".startswith(f"{where}/"):
                raise UsageError(f"{where} holds the input {path}. Choose another --output")
        if self.earlier is None and (self.store.has("") or self.store.names()):
            raise UsageError(f"{where} was not written by idiomspark. Choose another --output")
        if not extend and (added := added_files(self.store)):
            raise UsageError(
                f"{where} holds {len(added)} file(s) that its run did not write, such as "
                f"{min(added)}. Move them out, or choose another --output"
            )

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other runs out, and checks again, since one may have ended meanwhile."""
        try:
            self.staging.make_folder()
        except OSError as error:
            raise UsageError(
                f"{self.store.location}: cannot write beside it: {error.strerror or error}. "
                "Choose an --output inside a folder that you can write to"
            ) from None
        lock = Lock(self.staging, self.store.location)
        self._lock, self._spent = lock, False
        try:
            self._publisher.recover()
            self.check(self._overwrite, extend=self._extend)
            yield
        finally:
            with suppress(OSError):  # what is left, the next run removes
                lock.release(self._tidy)

    def _tidy(self) -> None:
        if self._spent or set(self.staging.names()) <= {LEASE}:
            self.staging.remove(PLAN)
            self.staging.clear()

    def discard(self) -> None:
        """Has the staging area removed with the lock. Otherwise it is kept for `--resume`."""
        self._spent = True

    def reset(self) -> None:
        """Empties the staging area, and keeps its lock."""
        self.staging.remove(PLAN)
        for name in set(self.staging.names()) - {LEASE}:
            self.staging.remove(name)

    def publish(
        self, job: str, run: dict[str, Any], files: Sequence[str], kept: Sequence[str] = ()
    ) -> dict[str, Any]:
        """Makes the staged `files` the output, with those of the earlier one that are `kept`.
        Returns its `run.json`."""
        where = self.store.location
        is_ours = self._lock is not None and self._lock.is_held()
        if (
            not is_ours
            or self.store.has("")
            or runfile.find_run(self.store) not in (None, self.earlier)
        ):
            raise IdiomsparkError(f"another run has written {where} meanwhile, and it is kept")
        if missing := set(files).difference(self.staging.names()):
            raise IdiomsparkError(
                f"{self.staging.location}: {len(missing)} written file(s) are missing, such as "
                f"{min(missing)}. {SHARED_STORAGE}"
            )
        if kept and (missing := set(kept).difference(self.store.names())):
            raise IdiomsparkError(f"{where}: damaged: {min(missing)} is missing")
        manifest = runfile.render_run(job, run, [*kept, *files])
        self._publisher.publish(manifest, files, kept)
        self.discard()
        return json.loads(manifest)

    @contextmanager
    def draft(self, job: str) -> Iterator[Draft]:
        """For jobs whose output the driver writes: publishes the folder if the block ends well."""
        with self.locked(), tempfile.TemporaryDirectory(prefix="idiomspark-") as scratch:
            self.reset()
            self.discard()
            local = self.staging if self.staging.is_local else open_store(scratch)
            yield (draft := Draft(Path(local.location)))
            files = [name for name in local.names() if not name.startswith(f"{WORK}/")]
            if local is not self.staging:
                for name in files:
                    self.staging.write(name, (draft.folder / name).read_bytes())
            self.publish(job, draft.run, files)
