"""A BERT encoder's weights: read from its ONNX file, and changed by a delta."""

import re

import numpy as np

from idiomspark.encoder.base import DEFAULT_ENCODER, EncoderFiles
from idiomspark.encoder.tokenizer import Tokenizer
from idiomspark.errors import IdiomsparkError, UsageError
from idiomspark.storage.manifests import Arrays, checksum

HEAD_WIDTH = 32  # of one attention head in MiniLM
NORM_EPSILON = 1e-12

_DENSE = {"mix": "attention.output.dense", "expand": "intermediate.dense", "shrink": "output.dense"}
_NORMS = {"mix_norm": "attention.output.LayerNorm", "shrink_norm": "output.LayerNorm"}


def read_weights(files: EncoderFiles) -> Arrays:
    """Matrices are (inputs, outputs), with query, key and value side by side in `attend`."""
    try:
        return _renamed(_named_tensors(files.graph))
    except Exception as error:  # protobuf and onnx raise many kinds
        raise IdiomsparkError(
            f"the encoder's model.onnx is damaged, or is no unquantised BERT model ({error!r}). "
            f"Use onnx/model.onnx of {DEFAULT_ENCODER}"
        ) from None


def count_layers(weights: Arrays) -> int:
    return sum(name.endswith(".attend.weight") for name in weights)


def fingerprint(weights: Arrays, tokenizer: str) -> np.ndarray:
    """Names a base model by its numbers and vocabulary, so that another export of it passes."""
    try:
        vocabulary = Tokenizer(tokenizer).vocabulary()
    except Exception as error:  # tokenizers raises the bare class
        raise IdiomsparkError(
            f"the encoder's tokenizer.json is damaged ({error}). Use that of {DEFAULT_ENCODER}"
        ) from None
    parts = [weights[name].ravel()[::13].tobytes() for name in sorted(weights)]
    parts.append("\0".join(sorted(vocabulary, key=vocabulary.__getitem__)).encode())
    return np.frombuffer(checksum(b"".join(parts)).encode(), np.uint8)


def check_base(weights: Arrays, tokenizer: str, delta: Arrays) -> None:
    if not np.array_equal(fingerprint(weights, tokenizer), delta["base"]):
        raise UsageError(
            "the encoder is not the one that this model was fine-tuned on. The built-in model "
            f"needs onnx/model.onnx and tokenizer.json of {DEFAULT_ENCODER}: leave out --encoder, "
            "or pass a folder with those files"
        )


def apply_delta(weights: Arrays, delta: Arrays) -> Arrays:
    """A matrix gains `down @ up`; other arrays of the delta are added, or are new."""
    tuned = dict(weights)
    for name, stored in delta.items():
        stem, _, kind = name.rpartition(".")
        change = stored.astype(np.float32)
        if kind == "down":
            up = delta[f"{stem}.up"].astype(np.float32)
            tuned[f"{stem}.weight"] = weights[f"{stem}.weight"] + change @ up
        elif kind != "up" and name != "base":
            tuned[name] = weights.get(name, 0) + change
    return tuned


def _named_tensors(graph_bytes: bytes) -> Arrays:
    import onnx

    graph = onnx.load_from_string(graph_bytes).graph
    tensors = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    # The export leaves matrices nameless: each is known by the bias added to its product.
    matrices = {node.output[0]: node.input[1] for node in graph.node if node.op_type == "MatMul"}
    for node in graph.node:
        if node.op_type == "Add":
            for bias, product in (node.input, reversed(node.input)):
                if bias.endswith(".bias") and product in matrices:
                    tensors[bias.removesuffix("bias") + "weight"] = tensors[matrices[product]]
    return tensors


def _renamed(tensors: Arrays) -> Arrays:
    first_segment = tensors["embeddings.token_type_embeddings.weight"][0]
    weights = {
        "words": tensors["embeddings.word_embeddings.weight"],
        "positions": tensors["embeddings.position_embeddings.weight"] + first_segment,
        "norm.scale": tensors["embeddings.LayerNorm.weight"],
        "norm.bias": tensors["embeddings.LayerNorm.bias"],
    }
    top = max(map(int, re.findall(r"encoder\.layer\.(\d+)", " ".join(tensors))))
    for layer in range(top + 1):
        old = f"encoder.layer.{layer}"
        for kind in ("weight", "bias"):
            three = [tensors[f"{old}.attention.self.{n}.{kind}"] for n in ("query", "key", "value")]
            weights[f"{layer}.attend.{kind}"] = np.concatenate(three, axis=-1)
            for name, source in _DENSE.items():
                weights[f"{layer}.{name}.{kind}"] = tensors[f"{old}.{source}.{kind}"]
        for name, source in _NORMS.items():
            weights[f"{layer}.{name}.scale"] = tensors[f"{old}.{source}.weight"]
            weights[f"{layer}.{name}.bias"] = tensors[f"{old}.{source}.bias"]
    return weights
