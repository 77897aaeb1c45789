"""Where a command's result goes: standard output, or a file that appears whole or not at all."""

import io
import os
import sys
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from idiomspark.errors import UsageError
from idiomspark.storage import runfile
from idiomspark.storage.filesystems import local_path
from idiomspark.storage.stores import open_store

_NOT_TEXT = (".xlsx", ".xls", ".ods", ".parquet", ".pdf", ".png", ".svg")


def check_target(name: str | None, overwrite: bool, formats: Sequence[str] = ()) -> Path | None:
    """The file to write; None for standard output."""
    if name is None or name == "-":
        return None
    local = local_path(name)
    if local is None:
        raise UsageError(f"{name}: --output must be a file on this machine")
    path = Path(os.path.realpath(local))
    if path.is_dir() or name.endswith(("/", os.sep)):
        raise UsageError(f"{name}: is a folder; --output names a file")
    if os.path.exists(local) and not path.is_file():
        raise UsageError(f"{name}: is not a regular file; `--output -` is standard output")
    if path.suffix.lower() in _NOT_TEXT and path.suffix.lower()[1:] not in formats:
        raise UsageError(f"{name}: {path.suffix} is not written; see --help for the formats")
    if path.name == runfile.NAME and runfile.find_run(open_store(path.parent)):
        raise UsageError(f"{name}: is part of a job's output; choose another name")
    if path.exists() and not overwrite:
        raise UsageError(f"{name}: already exists; choose another name, or add --overwrite")
    return path


@contextmanager
def writing(path: Path | None, *, for_reading: bool = False) -> Iterator[TextIO]:
    """UTF-8, except that lines `for_reading` on standard output keep its own encoding."""
    if path is None:
        if isinstance(sys.stdout, io.TextIOWrapper) and for_reading:
            sys.stdout.reconfigure(errors="replace")
        elif isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
        yield sys.stdout
        sys.stdout.flush()
        return
    with (
        _draft(path) as draft,
        draft.open("w", encoding="utf-8", errors="replace", newline="") as file,
    ):
        yield file


def write_bytes(path: Path | None, data: bytes) -> None:
    if path is None:
        sys.stdout.buffer.write(data)
        return
    with _draft(path) as draft:
        draft.write_bytes(data)


@contextmanager
def _draft(path: Path) -> Iterator[Path]:
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.touch()
    except OSError as error:
        raise UsageError(f"{path}: cannot be written: {error.strerror}") from None
    try:
        yield draft
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)
