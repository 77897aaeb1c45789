"""Pickles what executors need, and sends along the pretrained model that `large` runs on."""

import copyreg
import io
import pickle
import tarfile
import tempfile
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

from idiomspark.encoder.torch_encoder import TorchEncoder
from idiomspark.errors import IdiomsparkError
from idiomspark.spark.memory import long_lived
from idiomspark.storage.manifests import checksum

AddArchive = Callable[[str], object]


def pickled(value: object, add_archive: AddArchive | None) -> bytes:
    """`add_archive` is None where the executors are on this machine."""
    from pyspark import cloudpickle

    reducers = {TorchEncoder: partial(_reduce_encoder, add_archive)} if add_archive else {}

    def dumps(pickler: Any, table: Any) -> bytes:
        buffer = io.BytesIO()
        type("Pickler", (pickler,), {"dispatch_table": {**table, **reducers}})(buffer).dump(value)
        return buffer.getvalue()

    try:
        return dumps(pickle.Pickler, copyreg.dispatch_table)  # three times quicker for a matcher
    except (pickle.PicklingError, AttributeError):
        return dumps(cloudpickle.Pickler, cloudpickle.Pickler.dispatch_table)


def unpickled(data: bytes) -> Any:
    with long_lived():
        return pickle.loads(data)


def _reduce_encoder(add_archive: AddArchive, encoder: TorchEncoder) -> tuple:
    """The copy finds its pretrained model without a network. The original stays as it is."""
    if encoder.from_folder:
        locate = partial(_on_this_node, encoder.locate())
    else:
        archive = _archive(tuple(encoder.files.items()))[1]
        add_archive(str(archive))
        locate = partial(_unpacked, archive.name)
    return object.__new__, (TorchEncoder,), encoder.__getstate__() | {"locate": locate}


@cache
def _archive(files: tuple[tuple[str, Path], ...]) -> tuple[tempfile.TemporaryDirectory, Path]:
    scratch = tempfile.TemporaryDirectory(prefix="idiomspark-")  # lives as long as the cache
    path = Path(scratch.name, f"idiomspark-encoder-{checksum(repr(files).encode())}.tar")
    with tarfile.open(path, "w", dereference=True) as archive:  # the hub's cache holds links
        for name, file in files:
            archive.add(file, name)
    return scratch, path


def _unpacked(name: str) -> Path:
    from pyspark import SparkFiles

    return Path(SparkFiles.get(name))


def _on_this_node(folder: Path) -> Path:
    if not folder.is_dir():
        raise IdiomsparkError(
            f"an executor has no folder {folder}. For `large`, put it on every node, or leave "
            "out --encoder to have the model sent to them"
        )
    return folder
