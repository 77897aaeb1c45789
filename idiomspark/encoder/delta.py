"""The folder that holds a delta: what fine-tuning changed in the pretrained encoder."""

from pathlib import Path

from idiomspark.storage.builtin import data_path
from idiomspark.storage.manifests import (
    Arrays,
    read_arrays,
    read_manifest,
    write_arrays,
    write_manifest,
)

_KIND, _VERSION = "idiomspark encoder delta", 1
_MANIFEST, _ARRAYS = "delta.json", "delta.npz"


def save_delta(delta: Arrays, path: str | Path) -> None:
    folder = Path(path)
    folder.mkdir(parents=True, exist_ok=True)
    content = {"checksum": write_arrays(folder / _ARRAYS, delta)}
    write_manifest(folder / _MANIFEST, _KIND, _VERSION, content)


def load_delta(path: str | Path | None = None) -> Arrays:
    """From a folder that `save_delta` wrote; by default, the built-in model's."""
    folder = data_path("encoder") if path is None else Path(path)
    manifest = read_manifest(folder / _MANIFEST, _KIND, _VERSION)
    return read_arrays(folder / _ARRAYS, manifest.get("checksum", ""))
