"""From the files, folders and globs that a user names to a list of files."""

import glob
import hashlib
import os
import posixpath
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from idiomspark.corpus.exclusion import Exclusion, plain_stars
from idiomspark.errors import IdiomsparkError, UsageError
from idiomspark.records import Reject
from idiomspark.storage.decoding import printable
from idiomspark.storage.filesystems import Place, StorageOptions, is_remote, modified, resolve

Entry = dict[str, Any]  # fsspec's description of a file or folder: name, type, size, mtime


class InputFile(NamedTuple):
    path: str  # absolute, or a URI
    size: int
    mtime: float


class _Listing(NamedTuple):
    top: str  # the folder above what the input names, or above its first wildcard
    pattern: str  # the rest of a glob
    entries: dict[str, Entry]  # by path, as the user would write it


def list_inputs(
    inputs: Sequence[str],
    storage: StorageOptions,
    own_folders: Sequence[str] = (),
    exclude: Sequence[str] = (),
) -> tuple[list[InputFile], list[Reject]]:
    """Each file once, sorted by path, and whatever was skipped or could not be listed.

    `own_folders` are the job's output and its like, which are left out without a word.
    """
    exclusion, identity = Exclusion.of(tuple(exclude)), Identities()
    own = tuple(f"{identity(folder)}/" for folder in own_folders)
    files: list[InputFile] = []
    rejects: set[Reject] = set()
    for listing in (_listed(os.fspath(name), storage) for name in inputs):
        for path, entry in listing.entries.items():
            if f"{identity(path)}/".startswith(own):
                continue
            if skipped := exclusion.reject(path, listing.top, listing.pattern):
                rejects.add(skipped)
            elif entry["type"] == "file":
                files.append(InputFile(path, entry["size"], modified(entry)))
            else:
                cause = entry.get("error", "not a regular file")
                rejects.add(Reject(printable(path), None, f"unreadable: {cause}"))
    # A file that links reach too goes by its own name.
    files.sort(key=lambda file: (identity(file.path) != file.path, file.path))
    unique = {identity(file.path): file for file in reversed(files)}
    return sorted(unique.values()), sorted(rejects)


class Identities:
    """Gives all names of one file the same string, whatever their links or URI scheme."""

    def __init__(self) -> None:
        self._real_folder = cache(lambda folder: Path(os.path.realpath(folder)).as_posix())

    def __call__(self, path: str) -> str:
        if is_remote(path):
            scheme, _, rest = path.rstrip("/").partition("://")
            aliases = {"s3a": "s3", "s3n": "s3", "abfss": "abfs", "gcs": "gs"}
            return f"{aliases.get(scheme.lower(), scheme.lower())}://{rest}"
        if os.path.islink(path):
            return self._real_folder(path)
        folder, name = os.path.split(path)
        return posixpath.join(self._real_folder(folder), name)


def fingerprint_of(files: Sequence[InputFile]) -> str:
    listing = "\0".join(f"{file.path}\0{file.size}\0{file.mtime}" for file in files)
    return hashlib.sha256(listing.encode("utf-8", "surrogateescape")).hexdigest()


def _listed(name: str, storage: StorageOptions) -> _Listing:
    if not name:
        raise UsageError("An input path is empty. Name a file, a folder or a glob.")
    place = resolve(name, storage)
    if not is_remote(name):
        from idiomspark.storage.links import FollowingLinks

        place = place._replace(system=FollowingLinks())
    system, top, pattern = place.system, place.path, ""
    try:
        if entry := _entry_at(system, top):  # what exists is taken as it stands, brackets and all
            top, matches = posixpath.dirname(top), [entry]
        else:
            while glob.has_magic(top) and not _entry_at(system, top):
                top = posixpath.dirname(top)
            pattern = plain_stars(place.path.removeprefix(top))
            matches = list(system.glob(glob.escape(top) + pattern, detail=True).values())
        entries = {place.name_of(entry["name"]): entry for entry in _files_below(place, matches)}
    except OSError as error:
        remedy = "the endpoint, the region and the keys" if is_remote(name) else "the path"
        raise IdiomsparkError(f"{name} cannot be listed: {error}. Check {remedy}.") from error
    if not matches:
        raise UsageError(f"No file matches the input {name}. Check the path.")
    return _Listing(place.name_of(top), pattern, entries)


def _entry_at(system: Any, path: str) -> Entry | None:
    try:
        return system.info(path)
    except PermissionError as error:
        refused = {"name": path, "type": "other", "error": error.strerror}
        return None if glob.has_magic(path) else refused
    except (FileNotFoundError, NotADirectoryError):
        return None


def _files_below(place: Place, matches: list[Entry]) -> Iterator[Entry]:
    folders = {entry["name"] for entry in matches if entry["type"] == "directory"}
    for entry in matches:
        if folders and not folders.isdisjoint(map(str, PurePosixPath(entry["name"]).parents)):
            continue  # it comes with a folder above it
        if entry["type"] == "directory":
            yield from place.system.find(entry["name"], detail=True).values()
        else:
            yield entry
