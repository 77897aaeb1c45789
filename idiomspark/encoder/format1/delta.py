"""A delta is format 1's name for a LoRA adapter, with changed biases and norms."""

from idiomspark.storage.builtin import data_path
from idiomspark.storage.manifests import (
    Arrays,
    read_arrays,
    read_manifest,
)

_KIND, _VERSION = "idiomspark encoder delta", 1
_MANIFEST, _ARRAYS = "delta.json", "delta.npz"


def load_delta() -> Arrays:
    """That of the built-in model of format 1, which lay beside the model and not in it."""
    folder = data_path("encoder")
    manifest = read_manifest(folder / _MANIFEST, _KIND, _VERSION)
    return read_arrays(folder / _ARRAYS, manifest.get("checksum", ""))
