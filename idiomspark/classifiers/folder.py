"""The model folder: `model.json`, `model.npz`, its word vectors, and any adapters."""

from pathlib import Path

from idiomspark.classifiers.methods import MARGIN_METHODS
from idiomspark.classifiers.model import Model
from idiomspark.errors import IdiomsparkError
from idiomspark.storage.builtin import data_path
from idiomspark.storage.manifests import (
    Arrays,
    checksum,
    damaged,
    read_arrays,
    read_manifest,
    write_arrays,
    write_manifest,
)
from idiomspark.vectors.files import read_vectors_folder, save_vectors

FORMAT, VERSION = "idiomspark model", 2  # 2 added adapters and priors; 1 reads as it is
MANIFEST, ARRAYS = "model.json", "model.npz"


def save_model(model: Model, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    arrays: Arrays = {}
    methods: dict[str, dict[str, str]] = {}
    for method, part in model.parts.items():
        methods[method] = {}
        for field, array in part.items():
            # Named by content, so that methods which share an array store it once.
            name = checksum(f"{array.dtype}{array.shape}".encode() + array.tobytes())
            arrays[name], methods[method][field] = array, name
    adapters = {method: adapter for method in model.parts if (adapter := model.adapter(method))}
    for method, adapter in adapters.items():
        adapter.save(folder / method)
    content = {
        "checksum": write_arrays(folder / ARRAYS, arrays),
        "vectors": save_vectors(model.vectors, folder),
        "default_method": model.default_method,
        "methods": methods,
        "adapters": {method: adapter.checksum for method, adapter in adapters.items()},
        "idioms": model.idioms,
    }
    write_manifest(folder / MANIFEST, FORMAT, VERSION, content)


def load_model(path: str | Path | None = None) -> Model:
    """The model in a folder, or the built-in one."""
    folder = Path(path).expanduser() if path else data_path("model")
    manifest = read_manifest(folder / MANIFEST, FORMAT, VERSION)
    vectors, fingerprint = read_vectors_folder(folder)
    try:
        if fingerprint != manifest["vectors"]:
            raise IdiomsparkError(
                f"{folder}: its word vectors are not those that the model was fitted with. "
                "Restore them, or train again with --vectors"
            )
        arrays = read_arrays(folder / ARRAYS, manifest["checksum"])
        parts = {
            method: {field: arrays[name] for field, name in fields.items()}
            for method, fields in manifest["methods"].items()
        }
        model = Model(
            vectors,
            parts,
            list(manifest["idioms"]),
            manifest["default_method"],
            str(path or "the built-in model"),
            checksum((folder / MANIFEST).read_bytes()),
            {method: folder / method for method in manifest.get("adapters", ())},
        )
        for method in MARGIN_METHODS:
            model.per_idiom(method)
    except (KeyError, TypeError, AttributeError) as error:
        raise damaged(folder / MANIFEST, error) from None
    return model
