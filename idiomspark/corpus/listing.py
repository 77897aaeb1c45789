"""From the files, folders and globs that a user names to a list of files."""

import fnmatch
import glob
import os
import stat
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from idiomspark.errors import IdiomsparkError, UsageError
from idiomspark.records import Reject
from idiomspark.storage.decoding import printable
from idiomspark.storage.filesystems import StorageOptions, local_path, resolve


class InputFile(NamedTuple):
    path: str  # absolute, or a URI
    size: int
    mtime: float


def list_inputs(
    inputs: Sequence[str], storage: StorageOptions, exclude: Sequence[str]
) -> tuple[list[InputFile], list[Reject]]:
    """Each file once, sorted by path, and whatever could not be listed."""
    walk = _Walk([path for path in map(local_path, exclude) if path])
    remote: set[InputFile] = set()
    for name in map(os.fspath, inputs):
        if not name:
            raise UsageError("An input path is empty. Name a file, a folder or a glob.")
        if (path := local_path(name)) is None:
            remote.update(_remote_files(name, storage, exclude))
        elif os.path.lexists(path):
            walk.add(path)
        else:
            for match in _local_matches(name, path, walk.excluded):
                walk.add(match)
    walk.follow_links()
    return sorted([*walk.files, *remote]), sorted(set(walk.rejects))


def _nothing_at(name: str) -> UsageError:
    return UsageError(f"No file matches the input {name}. Check the path.")


def _local_matches(name: str, path: str, excluded: set[str]) -> list[str]:
    root = path
    parts: list[str] = []
    while not os.path.isdir(root):  # an existing folder's brackets are not a pattern
        root, part = os.path.split(root)
        parts.insert(0, part)
    inside = tuple(folder + os.sep for folder in excluded)
    found = [p for p in _expand(root, parts) if not (os.path.realpath(p) + "/").startswith(inside)]
    if not found:
        raise _nothing_at(name)
    return sorted(found)


def _expand(folder: str, parts: list[str]) -> Iterator[str]:
    """Like `glob.glob`, whose ** would go round symbolic links."""
    if not parts:
        yield folder
    elif parts[0] == "**":
        for inner, _, _ in os.walk(folder):
            yield from _expand(inner, parts[1:])
    elif os.path.lexists(literal := os.path.join(folder, parts[0])):
        yield from _expand(literal, parts[1:])
    else:
        for name in glob.glob(parts[0], root_dir=folder, include_hidden=True):
            yield from _expand(os.path.join(folder, name), parts[1:])


class _Walk:
    """Visits each file and folder once. Links come last, so a file goes by its own name."""

    def __init__(self, exclude: Sequence[str]) -> None:
        self.excluded = {os.path.realpath(folder) for folder in exclude}
        self.files: list[InputFile] = []
        self.rejects: list[Reject] = []
        self._seen: set[str] = set()
        self._links: list[str] = []

    def add(self, path: str) -> None:
        if os.path.islink(path):
            self._links.append(path)
        else:
            self._visit(path)

    def follow_links(self) -> None:
        while self._links:
            links, self._links = sorted(self._links), []
            for link in links:
                self._visit(link)

    def _visit(self, top: str) -> None:
        pending = [(top, os.path.realpath(top))]
        while pending:
            path, real = pending.pop()
            if real in self._seen or real in self.excluded:
                continue
            self._seen.add(real)
            try:
                status = os.stat(path)
                if stat.S_ISREG(status.st_mode):
                    self.files.append(InputFile(path, status.st_size, status.st_mtime))
                elif stat.S_ISDIR(status.st_mode):
                    pending.extend(self._children(path, real.rstrip(os.sep)))
                else:
                    self._reject(path, "not a regular file")
            except OSError as error:
                self._reject(path, error.strerror or str(error))

    def _children(self, folder: str, real: str) -> Iterator[tuple[str, str]]:
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_symlink():
                    self._links.append(entry.path)
                else:
                    yield entry.path, real + os.sep + entry.name

    def _reject(self, path: str, cause: str) -> None:
        self.rejects.append(Reject(printable(path), None, f"unreadable: {cause}"))


def _remote_files(uri: str, storage: StorageOptions, exclude: Sequence[str]) -> list[InputFile]:
    from pyarrow.fs import FileSelector, FileType

    system, path = resolve(uri, storage)
    prefix = uri.rstrip("/").removesuffix(path)
    parts = path.split("/")
    fixed = next((n for n, part in enumerate(parts) if glob.has_magic(part)), len(parts))
    try:
        info = system.get_file_info(path)
        if info.type == FileType.File:
            found = [info]
        elif info.type == FileType.Directory:
            found = system.get_file_info(FileSelector(path, recursive=True))
        elif fixed < len(parts):
            root = FileSelector("/".join(parts[:fixed]), allow_not_found=True, recursive=True)
            found = [f for f in system.get_file_info(root) if _matches(f.path.split("/"), parts)]
        else:
            found = []
    except OSError as error:
        raise IdiomsparkError(
            f"{uri} cannot be listed: {error}. Check the endpoint, the region and the keys."
        ) from error
    if not found:
        raise _nothing_at(uri)
    skip = tuple(f"{name.split('://')[-1].rstrip('/')}/" for name in exclude if "://" in name)
    return [
        InputFile(prefix + file.path, file.size, (file.mtime_ns or 0) / 1e9)
        for file in found
        if file.is_file and not (prefix + file.path).split("://")[-1].startswith(skip)
    ]


def _matches(names: list[str], pattern: list[str]) -> bool:
    """Whether a path, or a folder above it, fits a glob."""
    if not pattern:
        return True
    if pattern[0] == "**":
        return any(_matches(names[n:], pattern[1:]) for n in range(len(names)))
    if not names or not (names[0] == pattern[0] or fnmatch.fnmatchcase(names[0], pattern[0])):
        return False
    return _matches(names[1:], pattern[1:])
