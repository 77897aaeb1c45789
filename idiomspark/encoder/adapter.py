"""A LoRA adapter: what fine-tuning added to a pretrained encoder, in peft's own files."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from idiomspark.errors import UsageError
from idiomspark.storage.manifests import Arrays, checksum, damaged, read_manifest, write_manifest

FORMAT, VERSION = "idiomspark adapter", 1
MANIFEST, CONFIG, WEIGHTS = "adapter.json", "adapter_config.json", "adapter_model.safetensors"
HEAD_WEIGHT, HEAD_BIAS = "head.weight", "head.bias"  # from the pooled rows to a logit
WORD_EMBEDDINGS = "embeddings.word_embeddings.weight"


@dataclass(frozen=True)
class Adapter:
    config: dict[str, Any]  # of peft's `LoraConfig`
    weights: bytes  # a safetensors file
    base: str  # the `fingerprint` of the encoder that it was fitted on

    @classmethod
    def load(cls, folder: Path) -> "Adapter":
        manifest = read_manifest(folder / MANIFEST, FORMAT, VERSION)
        try:
            weights = (folder / WEIGHTS).read_bytes()
            if checksum(weights) != manifest["checksum"]:
                raise ValueError("it is not the file that was saved with this folder")
            return cls(json.loads((folder / CONFIG).read_bytes()), weights, manifest["base"])
        except (OSError, ValueError, KeyError) as error:
            raise damaged(folder / WEIGHTS, error) from None

    @property
    def checksum(self) -> str:
        return checksum(self.weights)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / WEIGHTS).write_bytes(self.weights)
        (folder / CONFIG).write_text(json.dumps(self.config, indent=1) + "\n", "utf-8")
        content = {"checksum": self.checksum, "base": self.base}
        write_manifest(folder / MANIFEST, FORMAT, VERSION, content)

    def arrays(self) -> Arrays:
        from safetensors.numpy import load

        return {name: array.astype(np.float32) for name, array in load(self.weights).items()}

    def check_base(self, word_embeddings: np.ndarray) -> None:
        if fingerprint(word_embeddings) != self.base:
            raise UsageError(
                "the encoder is not the one that this model was fine-tuned on, which is "
                f"{self.config['base_model_name_or_path']}: leave out --encoder, or pass a folder "
                "with that model's files"
            )


def fingerprint(word_embeddings: np.ndarray) -> str:
    """Names a pretrained encoder by its numbers, so that its ONNX export has the same name."""
    return checksum(word_embeddings.astype(np.float32).ravel()[::13].tobytes())
