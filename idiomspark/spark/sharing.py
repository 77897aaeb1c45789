"""Sends one large value to the executors of a session, classic or Spark Connect."""

import hashlib
import tempfile
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakKeyDictionary

from idiomspark.spark.context import broadcast, code_zip, ship_package
from idiomspark.spark.pickling import pickled, unpickled

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_Value = TypeVar("_Value")
_uploaded: "WeakKeyDictionary[SparkSession, set[str]]" = WeakKeyDictionary()


def is_connect(session: "SparkSession") -> bool:
    return ".connect." in type(session).__module__


def share(session: "SparkSession", value: _Value) -> Callable[[], _Value]:
    """Returns what a task calls to get the value. The package's code goes along."""
    if not is_connect(session):
        ship_package(session.sparkContext)
        shared = broadcast(session.sparkContext, value)
        return lambda: shared.value
    # Connect has no broadcast variables, but a file is likewise sent once, and not with each task.
    if code := code_zip():
        _upload(session, code, pyfile=True)
    data = pickled(value, partial(_upload, session, archive=True))
    name = f"idiomspark-{hashlib.sha256(data).hexdigest()[:16]}.pickle"
    with tempfile.TemporaryDirectory(prefix="idiomspark-") as scratch:
        Path(scratch, name).write_bytes(data)
        _upload(session, Path(scratch, name), file=True)
    return partial(_load, name)


def _upload(session: "SparkSession", path: str | Path, **kind: bool) -> None:
    uploaded = _uploaded.setdefault(session, set())
    if Path(path).name not in uploaded:
        session.addArtifacts(str(path), **kind)
        uploaded.add(Path(path).name)


@lru_cache(maxsize=2)  # a corpus's plan and an engine
def _load(name: str) -> Any:
    from pyspark import SparkFiles

    return unpickled(Path(SparkFiles.get(name)).read_bytes())
