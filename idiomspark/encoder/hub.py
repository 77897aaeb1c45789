"""The pretrained models, pinned to their revisions on huggingface.co, and finding their files."""

from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from idiomspark.errors import IdiomsparkError, UsageError

TOKENIZER, GRAPH, TORCH_WEIGHTS = "tokenizer.json", "onnx/model.onnx", "model.safetensors"
_TORCH_FILES = ("config.json", TORCH_WEIGHTS, TOKENIZER)
_EXTRAS = {
    "encoder": ("huggingface_hub", "onnx", "onnxruntime", "safetensors", "tokenizers"),
    "large": ("huggingface_hub", "peft", "torch", "transformers"),
}


class Pretrained(NamedTuple):
    name: str
    revision: str
    files: tuple[str, ...]


MINILM = Pretrained(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    _TORCH_FILES,
)
MINILM_ONNX = Pretrained(
    "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9", (GRAPH, TOKENIZER)
)
ROBERTA = Pretrained(
    "FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b", _TORCH_FILES
)


def has_extra(extra: str) -> bool:
    return all(map(find_spec, _EXTRAS[extra]))


def require_extra(extra: str, purpose: str) -> None:
    if not has_extra(extra):
        raise UsageError(
            f"{purpose} needs the `{extra}` extra: in the project's folder, "
            f"run pip install '.[{extra}]'"
        )


def find_files(model: Pretrained, name: str | None = None) -> dict[str, Path]:
    """The model's files: from the folder or hub name that a user gave, else the pinned ones."""
    return {file: _find(model, name or model.name, file) for file in model.files}


def _find(model: Pretrained, name: str, file: str) -> Path:
    folder = Path(name).expanduser()
    if folder.is_dir():
        for path in (folder / file, folder / Path(file).name):
            if path.is_file():
                return path
        raise UsageError(f"{name}: not an encoder folder: it has no {file}")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    revision = model.revision if name == model.name else None
    try:
        cached = try_to_load_from_cache(name, file, revision=revision)
        if isinstance(cached, str):
            return Path(cached)
        return Path(hf_hub_download(name, file, revision=revision))
    except Exception as error:  # the hub client raises many kinds
        raise IdiomsparkError(
            f"the encoder {name} is no folder and could not be downloaded "
            f"({type(error).__name__}). Put its {' and '.join(model.files)} in a folder, "
            "and pass --encoder FOLDER"
        ) from None
