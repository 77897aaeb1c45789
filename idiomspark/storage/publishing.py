"""The two ways in which staged files become the output. Either deletes only what a `run.json`
lists, and either can be killed at any point: `recover` then puts things in order."""

import ctypes
import json
import os
import shutil
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from idiomspark.storage import runfile
from idiomspark.storage.stores import Store

MARKER = "_PUBLISHING"  # stands in a remote output while files come and go, and lists them
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")
_REQUESTS_AT_ONCE = 16
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2  # Linux's constants for renameat2


def written_files(folder: Store) -> set[str]:
    """The files that idiomspark put in a folder."""
    run = runfile.find_run(folder)
    in_transit = json.loads(folder.read(MARKER) or b"[]")
    return {MARKER, *in_transit, *([runfile.NAME, *run["files"]] if run else [])}


def added_files(folder: Store) -> list[str]:
    """The files that someone else put there."""
    written = written_files(folder)
    return [name for name in folder.names() if name not in written and not name.endswith(_LITTER)]


def _unused(name: str, taken: Collection[str]) -> str:
    return _unused(f"{name}.saved", taken) if name in taken else name


@dataclass(frozen=True)
class ByRenaming:
    """On a local disk the new folder is put together aside, and takes the old one's place."""

    output: Store
    staging: Store
    replaced: Store

    @property
    def _ready(self) -> Store:
        """No task writes here, so a late attempt cannot slip a file into the output."""
        return self.staging.child("_ready")

    def publish(self, manifest: bytes, files: Collection[str], kept: Collection[str]) -> None:
        ready = self._ready
        for name in kept:
            ready.make_folder(os.path.dirname(name))
            _link(self.output.place(name).path, ready.place(name).path)
        for name in files:
            self.staging.move(name, ready)
        ready.write(runfile.NAME, manifest)
        if self.output.exists():
            os.rename(ready.location, self.replaced.location)
            if not _exchange(self.replaced.location, self.output.location):
                os.rename(self.replaced.location, ready.location)
                os.rename(self.output.location, self.replaced.location)
        if ready.exists():
            os.rename(ready.location, self.output.location)
        self._retire()

    def recover(self) -> None:
        if self.replaced.exists() and not self.output.exists():
            os.rename(self.replaced.location, self.output.location)
        self._retire()
        for name in self._ready.names():
            self._ready.move(name, self.staging)

    def _retire(self) -> None:
        """Removes the old folder. What a user saved there goes on into the new one."""
        if not self.replaced.exists():
            return
        for name in added_files(self.replaced):
            self.replaced.move(name, self.output, _unused(name, self.output.names()))
        # `run.json` goes last, since it tells the run's files from the user's.
        for name in set(self.replaced.names()) - {runfile.NAME, *added_files(self.replaced)}:
            self.replaced.remove(name)
        self.replaced.clear()


def _link(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:  # a file system without hard links
        shutil.copy2(source, target)


def _exchange(first: str, second: str) -> bool:
    """Swaps two folders in one step, where the system can. Python has no call for it."""
    rename = getattr(ctypes.CDLL(None), "renameat2", None) if os.name == "posix" else None
    paths = (_AT_FDCWD, os.fsencode(first), _AT_FDCWD, os.fsencode(second))
    return rename is not None and rename(*paths, _RENAME_EXCHANGE) == 0


@dataclass(frozen=True)
class ByManifest:
    """Without a rename, `run.json` is the switch: it always lists one whole set of files."""

    output: Store
    staging: Store

    def publish(self, manifest: bytes, files: Collection[str], kept: Collection[str]) -> None:
        added, incoming = set(added_files(self.output)), {runfile.NAME, *files}
        for name in added & incoming:
            self.output.move(name, self.output, _unused(name, added | incoming))
        outgoing = written_files(self.output) - {MARKER, *incoming, *kept}
        self.output.write(MARKER, json.dumps([*files, *outgoing]).encode())
        _each(lambda name: self.staging.move(name, self.output), files)
        self.output.write(runfile.NAME, manifest)
        _each(self.output.remove, outgoing)
        self.output.remove(MARKER)

    def recover(self) -> None:
        """Takes out what `run.json` does not list, back to where `--resume` looks for it."""
        if (marker := self.output.read(MARKER)) is None:
            return
        run = runfile.find_run(self.output)
        unlisted = set(json.loads(marker or b"[]")).difference(run["files"] if run else ())
        present = unlisted.intersection(self.output.names())
        _each(lambda name: self.output.move(name, self.staging), present)
        self.output.remove(MARKER)


def _each(request: Callable[[str], None], names: Iterable[str]) -> None:
    with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as pool:
        list(pool.map(request, names))
