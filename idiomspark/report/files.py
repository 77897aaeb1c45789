"""Paths on this machine for an output's Parquet files. A remote output is kept in a cache."""

import hashlib
import json
import os
import re
import shutil
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from idiomspark.errors import IdiomsparkError
from idiomspark.report.terminal import harmless
from idiomspark.storage import runfile
from idiomspark.storage.filesystems import modified, open_binary
from idiomspark.storage.stores import Store

TABLES = ("occurrences", "documents", "rejects")
# DuckDB reads these as wildcards or separators, and takes only valid Unicode.
_AWKWARD = re.compile(r"[*?\[\\\ud800-\udfff]")
_DOWNLOADS_AT_ONCE = 8


def table_paths(
    store: Store, run: dict[str, Any], scratch: Path, tell: Callable[[str], None]
) -> dict[str, list[Path]]:
    """The files that `run.json` lists for each table, under names that DuckDB takes."""
    names = {table: runfile.table_files(run, table) for table in TABLES}
    if absent := [table for table in TABLES if not names[table]]:
        raise IdiomsparkError(f"{store.location}: damaged: {runfile.NAME} lists no {absent[0]}")
    listed = [name for table in TABLES for name in names[table]]
    paths = _in_place(store, listed) if store.is_local else _cached(store, run, listed, tell)
    return {table: [_nameable(paths[name], scratch) for name in names[table]] for table in TABLES}


def _missing(store: Store, name: str) -> IdiomsparkError:
    return IdiomsparkError(
        f"{store.location}: damaged: {harmless(name)} is missing; "
        "copy the whole folder, or run `classify` again"
    )


def _in_place(store: Store, names: list[str]) -> dict[str, Path]:
    paths = {name: Path(store.location, name) for name in names}
    for name, path in paths.items():
        if not path.is_file():
            raise _missing(store, name)
    return paths


def _cached(
    store: Store, run: dict[str, Any], names: list[str], tell: Callable[[str], None]
) -> dict[str, Path]:
    """An unchanged `run.json` means unchanged files. Otherwise size and time tell which are new."""
    root = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "idiomspark", "outputs")
    folder = root / _digest([store.location, store.storage.s3_endpoint])
    folder.mkdir(0o700, parents=True, exist_ok=True)  # it holds corpus text
    paths = {name: folder / f"{_digest(name)}.parquet" for name in names}
    stamp = folder / f"{_digest(run)}.complete"
    if not all(map(Path.exists, [stamp, *paths.values()])):
        tell(f"copying what is new in {store.location} to the cache {folder}")
        for outdated in {*folder.glob("*.parquet"), *folder.glob("*.complete")} - {*paths.values()}:
            outdated.unlink(missing_ok=True)
        with ThreadPoolExecutor(_DOWNLOADS_AT_ONCE) as pool:
            list(pool.map(lambda name: _refresh(store, name, paths[name]), names))
        stamp.touch()
    return paths


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def _refresh(store: Store, name: str, copy: Path) -> None:
    place = store.place(name)
    try:
        info = place.system.info(place.path)
    except FileNotFoundError:
        raise _missing(store, name) from None
    time = modified(info)
    if copy.exists() and (copy.stat().st_size, copy.stat().st_mtime) == (info["size"], time):
        return
    draft = copy.with_suffix(f".{uuid.uuid4().hex}.tmp")
    try:
        with open_binary(f"{store.location}/{name}", store.storage) as new, draft.open("wb") as to:
            shutil.copyfileobj(new, to, 1 << 23)
        os.utime(draft, (time, time))
        draft.replace(copy)
    finally:
        draft.unlink(missing_ok=True)


def _nameable(path: Path, scratch: Path) -> Path:
    """The file itself if DuckDB can name it; else a link to it, or a copy."""
    if not _AWKWARD.search(path.as_posix()):
        return path
    stand_in = scratch / f"{uuid.uuid4().hex}.parquet"
    try:
        stand_in.symlink_to(path)
    except OSError:  # Windows keeps links for administrators
        shutil.copyfile(path, stand_in)
    return stand_in
