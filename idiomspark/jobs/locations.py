"""Opens the places that a job's settings name: its output, and small remote inputs."""

import atexit
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import overload

from idiomspark.errors import UsageError
from idiomspark.jobs.settings import JobSettings
from idiomspark.lexicon.entries import Lexicon
from idiomspark.lexicon.files import load_lexicon
from idiomspark.storage.destination import Destination
from idiomspark.storage.filesystems import local_path
from idiomspark.storage.stores import Store, open_store


def store_at(location: str, settings: JobSettings) -> Store:
    try:
        return open_store(location, settings.storage)
    except UsageError as unreachable:
        from idiomspark.spark.hadoop import open_hadoop_store

        return open_hadoop_store(location, settings.spark_properties, str(unreachable))


def open_destination(
    settings: JobSettings, inputs: Iterable[str | None], extend: bool = False
) -> Destination:
    """The checked `--output`. `inputs` are all the paths that the job reads."""
    if not settings.output:
        raise UsageError("give the folder to write as --output DIR")
    destination = Destination(store_at(settings.output, settings))
    destination.check(settings.overwrite, [*inputs, settings.config], extend)
    return destination


@overload
def local_copy(location: str, settings: JobSettings) -> str: ...
@overload
def local_copy(location: None, settings: JobSettings) -> None: ...
def local_copy(location: str | None, settings: JobSettings) -> str | None:
    """A path on this machine for a small file or folder, which is fetched if it is remote."""
    if location is None or "://" not in location:
        return location
    if path := local_path(location):
        return path
    parent, _, name = location.rstrip("/").rpartition("/")
    store = store_at(parent, settings)
    data = store.read(name)
    files = (
        [name]
        if data is not None
        else [f"{name}/{n}" for n in store_at(location, settings).names()]
    )
    if not files:
        raise UsageError(f"{location}: there is no such file or folder")
    scratch = Path(tempfile.mkdtemp(prefix="idiomspark-"))
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    for file in files:
        (scratch / file).parent.mkdir(parents=True, exist_ok=True)
        (scratch / file).write_bytes(data or store.read(file) or b"")
    return str(scratch / name)


def lexicon_at(location: str | None, added: Sequence[str], settings: JobSettings) -> Lexicon:
    return load_lexicon(local_copy(location, settings), [local_copy(a, settings) for a in added])
