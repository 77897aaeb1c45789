"""The span classifier in PyTorch: a pretrained encoder, its LoRA adapter and a linear head."""

from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from safetensors.torch import save
from transformers import AutoModel
from transformers.utils import logging

from idiomspark.encoder.adapter import HEAD_BIAS, HEAD_WEIGHT, Adapter, fingerprint
from idiomspark.encoder.inputs import Batch
from idiomspark.errors import IdiomsparkError

_WHEREVER: dict[str, Any] = {"base_model_name_or_path": None}  # the fingerprint checks it


class SpanClassifier(torch.nn.Module):
    """The head reads the top layer's mean over the match, and its mean over the rest."""

    def __init__(self, folder: Path, config: dict[str, Any]) -> None:
        super().__init__()
        logging.set_verbosity_error()  # it would list the unused weights of the pretraining head
        logging.disable_progress_bar()
        try:
            pretrained = AutoModel.from_pretrained(folder, add_pooling_layer=False)
        except Exception as error:  # transformers and safetensors raise many kinds
            raise IdiomsparkError(f"{folder}: the encoder is damaged: {error}") from None
        self.config, self.pad_id = config, pretrained.config.pad_token_id
        self.word_embeddings = pretrained.get_input_embeddings().weight.detach().numpy()
        self.encoder: Any = get_peft_model(pretrained, LoraConfig(**config | _WHEREVER))
        self.head = torch.nn.Linear(2 * pretrained.config.hidden_size, 1)
        self.to("cuda" if torch.cuda.is_available() else "cpu")
        self.eval()  # even in training: so few passes need no dropout, and it is slow on a CPU

    @classmethod
    def adapted(cls, folder: Path, adapter: Adapter) -> "SpanClassifier":
        network = cls(folder, adapter.config)
        adapter.check_base(network.word_embeddings)
        state = {name: torch.from_numpy(array) for name, array in adapter.arrays().items()}
        network.head.load_state_dict(
            {"weight": state.pop(HEAD_WEIGHT), "bias": state.pop(HEAD_BIAS)}
        )
        set_peft_model_state_dict(network.encoder, state)
        return network

    def adapter(self) -> Adapter:
        state = get_peft_model_state_dict(self.encoder, save_embedding_layers=False)
        state |= {HEAD_WEIGHT: self.head.weight, HEAD_BIAS: self.head.bias}
        halved = {name: tensor.detach().cpu().half() for name, tensor in state.items()}
        return Adapter(self.config, save(halved), fingerprint(self.word_embeddings))

    def forward(self, batch: Batch) -> tuple[torch.Tensor, list[torch.Tensor]]:
        """The logits, and each layer's two pooled rows from the embeddings up."""
        ids, mask, pooling = (torch.from_numpy(a).to(self.head.weight.device) for a in batch)
        layers = self.encoder(ids, attention_mask=mask, output_hidden_states=True).hidden_states
        pooled = [pooling @ layer for layer in layers]
        return self.head(pooled[-1].flatten(1))[:, 0], pooled
