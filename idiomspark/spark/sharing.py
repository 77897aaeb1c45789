"""Sends one large value to the executors of a session, classic or Spark Connect."""

import hashlib
import pickle
import tempfile
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakKeyDictionary

from idiomspark.spark.context import code_zip, ship_package
from idiomspark.spark.memory import long_lived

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
        broadcast = session.sparkContext.broadcast(value)
        return lambda: broadcast.value
    # Connect has no broadcast variables, but a file is likewise sent once, and not with each task.
    uploaded = _uploaded.setdefault(session, set())
    if not uploaded and (code := code_zip()):
        session.addArtifacts(str(code), pyfile=True)
        uploaded.add(code.name)
    pickled = pickle.dumps(value)
    name = f"idiomspark-{hashlib.sha256(pickled).hexdigest()[:16]}.pickle"
    if name not in uploaded:
        with tempfile.TemporaryDirectory(prefix="idiomspark-") as scratch:
            Path(scratch, name).write_bytes(pickled)
            session.addArtifacts(str(Path(scratch, name)), file=True)
        uploaded.add(name)
    return partial(_load, name)


@lru_cache(maxsize=2)  # a corpus's plan and an engine
def _load(name: str) -> Any:
    from pyspark import SparkFiles

    with long_lived(), open(SparkFiles.get(name), "rb") as file:
        return pickle.load(file)
