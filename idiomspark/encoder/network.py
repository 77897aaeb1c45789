"""The span classifier in PyTorch, for fine-tuning. `graph.py` is the same network in ONNX."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from idiomspark.encoder.weights import HEAD_WIDTH, NORM_EPSILON, count_layers
from idiomspark.storage.manifests import Arrays


class Network:
    """Frozen weights, and a delta whose tensors are trained."""

    def __init__(self, weights: Arrays, delta: Arrays, dtype: torch.dtype = torch.float32) -> None:
        self._layers, self._dtype = count_layers(weights), dtype
        self._frozen = {
            name: torch.tensor(array, dtype=dtype if name.endswith(".weight") else torch.float32)
            for name, array in weights.items()
        }
        self.delta = {
            name: torch.tensor(array.astype(np.float32), requires_grad=True)
            for name, array in delta.items()
            if name != "base"
        }

    def logits(self, ids: Tensor, marks: Tensor, pooling: Tensor) -> Tensor:
        """`pooling` is (uses, 2, pieces), and zero at padding."""
        rows = self._frozen["words"][ids] + self._frozen["positions"][: ids.shape[1]]
        marked = functional.one_hot(marks, 3).float() @ self.delta["marks"]
        rows = self._norm("norm", rows + marked)
        present = pooling.sum(1)[:, None, None, :] > 0
        padding = torch.where(present, 0.0, -1e4)
        for layer in range(self._layers):
            query, key, value = self._dense(f"{layer}.attend", rows).float().chunk(3, dim=-1)
            if layer == self._layers - 1:  # only the two pooled rows go through the top layer
                query, rows = pooling @ query, pooling @ rows
            mixed = self._dense(f"{layer}.mix", _attention(query, key, value, padding))
            rows = self._norm(f"{layer}.mix_norm", rows + mixed)
            wide = functional.gelu(self._dense(f"{layer}.expand", rows))
            rows = self._norm(f"{layer}.shrink_norm", rows + self._dense(f"{layer}.shrink", wide))
        return rows.flatten(1) @ self.delta["head.weight"] + self.delta["head.bias"]

    def _tuned(self, name: str) -> Tensor:
        return self._frozen[name] + self.delta[name]

    def _dense(self, name: str, rows: Tensor) -> Tensor:
        flat = rows.flatten(0, 1).to(self._dtype)
        down, up = (self.delta[f"{name}.{kind}"].to(self._dtype) for kind in ("down", "up"))
        bias = self._tuned(f"{name}.bias").to(self._dtype)
        change = torch.addmm(bias, flat @ down, up)
        return change.addmm_(flat, self._frozen[f"{name}.weight"]).unflatten(0, rows.shape[:2])

    def _norm(self, name: str, rows: Tensor) -> Tensor:
        scale, bias = self._tuned(f"{name}.scale"), self._tuned(f"{name}.bias")
        return functional.layer_norm(rows, scale.shape, scale, bias, NORM_EPSILON)


def _attention(query: Tensor, key: Tensor, value: Tensor, padding: Tensor) -> Tensor:
    heads = (part.unflatten(-1, (-1, HEAD_WIDTH)).transpose(1, 2) for part in (query, key, value))
    query, key, value = heads
    mixed = functional.scaled_dot_product_attention(query, key, value, padding)
    return mixed.transpose(1, 2).flatten(2)
