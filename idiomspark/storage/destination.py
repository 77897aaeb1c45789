"""Output is written aside, in `.NAME.partial`, and published whole."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from idiomspark.errors import IdiomsparkError, UsageError
from idiomspark.storage import runfile
from idiomspark.storage.filesystems import local_path
from idiomspark.storage.stores import LocalStore, Store

WORK = "_work"  # a folder in the staging area that is never published
_PUBLISHING = "_PUBLISHING"  # stands in the output while files are moved in one by one
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")
_MOVES_AT_ONCE = 16


@dataclass
class Draft:
    """A local folder to fill, and what `run.json` is to say."""

    folder: Path
    run: dict[str, Any] = field(default_factory=dict)


class Destination:
    def __init__(self, store: Store) -> None:
        self.store = store
        parent, _, name = store.location.replace(os.sep, "/").rpartition("/")
        if not name or parent.endswith(":/"):
            raise UsageError(f"{store.location}: give a folder below the root as --output")
        self.staging = store.sibling(f".{name}.partial")
        self._replaced = store.sibling(f".{name}.replaced")

    def check(self, overwrite: bool, inputs: Iterable[str | None] = ()) -> None:
        """Refuses a folder that exists, unless it may be replaced without loss."""
        self._recover()
        where = self.store.location
        if not self.store.exists():
            return
        names = self.store.names()
        run = runfile.find_run(self.store) if names else None
        interrupted = _PUBLISHING in names
        if not overwrite and (run or not interrupted):
            raise UsageError(f"{where} exists. Choose another --output, or add --overwrite")
        for path in filter(None, inputs):
            local = local_path(path)
            resolved = os.path.realpath(local) if local else path.rstrip("/")
            if f"{resolved}/".startswith(f"{where}/"):
                raise UsageError(f"{where} holds the input {path}. Choose another --output")
        is_empty_folder = not names and os.path.isdir(where)
        if interrupted or is_empty_folder:
            return
        if run is None:
            raise UsageError(f"{where} was not written by idiomspark. Choose another --output")
        known = {runfile.NAME, *run["files"]}
        if added := [n for n in names if n not in known and not n.endswith(_LITTER)]:
            raise UsageError(
                f"{where} holds {len(added)} file(s) that its run did not write, such as "
                f"{min(added)}. Move them out, or choose another --output"
            )

    def _recover(self) -> None:
        """Undoes a kill between the two renames of `_swap`."""
        if isinstance(self.store, LocalStore) and self._replaced.exists():
            if self.store.exists():
                self._replaced.clear()
            else:
                os.rename(self._replaced.location, self.store.location)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps a second run on this machine out of the same staging area."""
        if not isinstance(self.staging, LocalStore) or os.name != "posix":
            yield
            return
        import fcntl

        try:
            self.staging.path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UsageError(
                f"{self.store.location}: cannot write beside it: {error.strerror}. "
                "Choose an --output inside a folder that you can write to"
            ) from None
        folder = os.open(self.staging.path, os.O_RDONLY)
        try:
            try:
                fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise UsageError(f"another run is writing {self.store.location}") from None
            except OSError:
                pass  # some network file systems have no locks
            yield
        finally:
            os.close(folder)

    def reset(self) -> None:
        """Empties the staging area, and keeps its lock."""
        for name in self.staging.names():
            self.staging.remove(name)

    def publish(self, job: str, run: dict[str, Any], files: Sequence[str]) -> None:
        staged = set(self.staging.names())
        moved = set() if isinstance(self.store, LocalStore) else set(self.store.names())
        if missing := [name for name in files if name not in staged and name not in moved]:
            raise IdiomsparkError(
                f"{self.staging.location}: {len(missing)} written file(s) are missing, such as "
                f"{missing[0]}. On a cluster, --output must be storage that all nodes share"
            )
        manifest = runfile.render_run(job, run, files)
        if isinstance(self.store, LocalStore):
            self._swap(manifest, staged.difference(files))
        else:
            self._move_in(manifest, files, staged)

    def _swap(self, manifest: bytes, strays: set[str]) -> None:
        for name in strays:
            self.staging.remove(name)
        LocalStore(Path(self.staging.location, WORK)).clear()
        self.staging.write(runfile.NAME, manifest)
        if self.store.exists():
            os.rename(self.store.location, self._replaced.location)
        os.rename(self.staging.location, self.store.location)
        self._replaced.clear()

    def _move_in(self, manifest: bytes, files: Sequence[str], staged: set[str]) -> None:
        """Without a rename, `run.json` is the switch: it always lists one whole set of files."""
        self.store.write(_PUBLISHING, b"")
        with ThreadPoolExecutor(_MOVES_AT_ONCE) as pool:
            list(pool.map(lambda name: self.staging.move(name, self.store), staged & set(files)))
            self.store.write(runfile.NAME, manifest)
            stale = set(self.store.names()) - {runfile.NAME, _PUBLISHING, *files}
            list(pool.map(self.store.remove, stale))
        self.store.remove(_PUBLISHING)
        self.staging.clear()

    @contextmanager
    def draft(self, job: str) -> Iterator[Draft]:
        """For jobs whose output the driver writes: publishes the folder if the block ends well."""
        with self.locked(), tempfile.TemporaryDirectory(prefix="idiomspark-") as scratch:
            self.reset()
            local = (
                self.staging if isinstance(self.staging, LocalStore) else LocalStore(Path(scratch))
            )
            try:
                yield (draft := Draft(local.path))
                files = local.names()
                if local is not self.staging:
                    for name in files:
                        self.staging.write(name, (local.path / name).read_bytes())
                self.publish(job, draft.run, files)
            finally:
                self.staging.clear()
