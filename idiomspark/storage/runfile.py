"""`run.json`: what a job did, and the list of the files that make up its output."""

import json
import platform
import sys
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib import metadata
from typing import Any

from idiomspark import __version__
from idiomspark.errors import IdiomsparkError, UsageError
from idiomspark.storage.stores import Store

NAME = "run.json"
FORMAT, VERSION = "idiomspark run", 2  # 2 added columns; 1 reads as it is
_LIBRARIES = (
    "pyspark",
    "pyarrow",
    "numpy",
    "numba",
    "scipy",
    "gensim",
    "scikit-learn",
    "lemminflect",
    "onnxruntime",
    "peft",
    "torch",
    "transformers",
)


def render_run(job: str, content: dict[str, Any], files: Sequence[str]) -> bytes:
    run = {
        "format": FORMAT,
        "format_version": VERSION,
        "job": job,
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        **content,
        "versions": _versions(),
        "files": sorted(files),
    }
    return json.dumps(run, indent=1, default=str).encode() + b"\n"


def _versions() -> dict[str, str]:
    # spark-submit puts a jar on the path, which takes half a second to list.
    path = [entry for entry in sys.path if not entry.endswith(".jar")]
    versions = {"idiomspark": __version__, "python": platform.python_version()}
    for name in _LIBRARIES:
        for found in metadata.distributions(name=name, path=path):
            versions.setdefault(name, found.version)
    return versions


def find_run(store: Store) -> dict[str, Any] | None:
    """The folder's `run.json`, if this program wrote one there."""
    try:
        run = json.loads(store.read(NAME) or b"")
    except ValueError:
        return None
    is_ours = isinstance(run, dict) and run.get("format") == FORMAT
    return run if is_ours and isinstance(run.get("files"), list) else None


def read_run(store: Store, job: str) -> dict[str, Any]:
    """The `run.json` of a finished output of `job`, or an error that says what the folder is."""
    run = find_run(store)
    if run is None:
        cause = f"it has no readable {NAME}" if store.exists() else "there is no such folder"
        raise UsageError(f"{store.location}: not a finished output of {job}: {cause}")
    if run.get("format_version", 0) > VERSION:
        raise IdiomsparkError(
            f"{store.location}: format version {run['format_version']} is newer than this "
            f"release reads ({VERSION}); upgrade idiomspark"
        )
    if run.get("job") != job:
        raise UsageError(f"{store.location}: is an output of {run.get('job')}, not of {job}")
    return run


def table_files(run: dict[str, Any], table: str) -> list[str]:
    return [name for name in run["files"] if name.startswith(f"{table}/")]
