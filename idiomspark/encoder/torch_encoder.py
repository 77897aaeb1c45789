"""`large`'s encoder: a base-size model through transformers and peft, on a GPU if there is one."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from idiomspark.encoder import hub
from idiomspark.encoder.adapter import Adapter
from idiomspark.encoder.inputs import by_length, cut, padded
from idiomspark.encoder.protocol import Encoded, feature_layer
from idiomspark.encoder.tokenizer import Tokenizer
from idiomspark.errors import UsageError
from idiomspark.records import Use

if TYPE_CHECKING:
    from idiomspark.encoder.network import SpanClassifier

_BATCH_PIECES = {"cpu": 1024, "cuda": 16384}


class TorchEncoder:
    """A copy holds the adapter alone, and loads the pretrained model from what `locate` gives."""

    def __init__(self, adapter: Adapter, name: str | None = None) -> None:
        from safetensors import SafetensorError, safe_open

        self.adapter = adapter
        self.files = hub.find_files(hub.ROBERTA, name)
        # A folder that the user names must be on every node; the hub's files are shipped.
        self.from_folder = bool(name) and Path(name or "").expanduser().is_dir()
        self.locate: Callable[[], Path] = partial(pretrained_folder, self._resolved(name))
        weights = self.files[hub.TORCH_WEIGHTS]
        try:
            with safe_open(weights, "numpy") as tensors:
                key = next(k for k in tensors.keys() if k.endswith("word_embeddings.weight"))  # noqa: SIM118
                adapter.check_base(tensors.get_tensor(key))
        except (SafetensorError, StopIteration) as error:
            raise UsageError(f"{weights}: is damaged, or holds no encoder ({error!r})") from None

    def _resolved(self, name: str | None) -> str | None:
        return str(Path(name or "").expanduser().resolve()) if self.from_folder else name

    def encode(self, uses: Sequence[Use]) -> Encoded:
        import torch

        network, tokenizer = self._loaded
        pieces = [cut(use, tokenizer) for use in uses]
        logit = np.empty(len(uses))
        features = np.empty((len(uses), network.head.in_features), np.float32)
        with torch.inference_mode():
            for rows in by_length(pieces, _BATCH_PIECES[network.head.weight.device.type]):
                logits, pooled = network(padded([pieces[row] for row in rows], network.pad_id))
                logit[rows] = logits.cpu().numpy()
                features[rows] = pooled[feature_layer(len(pooled) - 1)].flatten(1).cpu().numpy()
        return Encoded(logit, features)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_loaded"}

    @cached_property
    def _loaded(self) -> tuple["SpanClassifier", Tokenizer]:
        from idiomspark.encoder.network import SpanClassifier

        folder = self.locate()
        network = SpanClassifier.adapted(folder, self.adapter)
        network.encoder = network.encoder.merge_and_unload()
        return network, Tokenizer((folder / hub.TOKENIZER).read_text("utf-8"))


def pretrained_folder(name: str | None, model: hub.Pretrained = hub.ROBERTA) -> Path:
    return hub.find_files(model, name)[hub.TORCH_WEIGHTS].parent
