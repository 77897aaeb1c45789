"""`best`'s encoder: the adapter merged into the hub's ONNX export, and run in int8."""

import logging
import os
import re
import tempfile
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from idiomspark.encoder.adapter import HEAD_BIAS, HEAD_WEIGHT, WORD_EMBEDDINGS, Adapter
from idiomspark.encoder.base import DEFAULT_ENCODER, EncoderFiles
from idiomspark.encoder.inputs import cut, padded
from idiomspark.encoder.protocol import Encoded, feature_layer
from idiomspark.encoder.tokenizer import Tokenizer
from idiomspark.errors import IdiomsparkError
from idiomspark.records import Use

_LORA_DOWN = re.compile(r"base_model\.model\.(.+)\.lora_A\.weight")  # as peft names it


class OnnxEncoder:
    """Built once on the driver. A copy needs neither the network nor the base model's files."""

    def __init__(self, files: EncoderFiles, adapter: Adapter, quantise: bool = True) -> None:
        arrays = adapter.arrays()
        model = _merged(files.graph, adapter)
        self._graph = _quantised(model) if quantise else model.SerializeToString()
        self._head = arrays[HEAD_WEIGHT][0], arrays[HEAD_BIAS][0]
        self._tokenizer_json = files.tokenizer
        self._tokenizer.ids("")  # a damaged file is reported from here, not from a task

    def encode(self, uses: Sequence[Use]) -> Encoded:
        weight, bias = self._head
        logit, features = np.empty(len(uses)), np.empty((len(uses), len(weight)), np.float32)
        # One use at a time: int8 scales come from the whole input, so a batch would leak.
        for row, use in enumerate(uses):
            ids, mask, pooling = padded([cut(use, self._tokenizer)])
            feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
            top, below = (pooling @ layer for layer in self._session.run(None, feed))
            logit[row], features[row] = top.ravel() @ weight + bias, below.ravel()
        return Encoded(logit, features)

    def __getstate__(self) -> dict[str, Any]:
        return {name: vars(self)[name] for name in ("_graph", "_head", "_tokenizer_json")}

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer(self._tokenizer_json)

    @cached_property
    def _session(self) -> Any:
        return start_session(self._graph)


def start_session(graph: bytes) -> Any:
    """On as many threads as OMP_NUM_THREADS says, which Spark sets to a task's cores."""
    import onnxruntime

    threads = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = max(1, int(threads)) if threads.isdecimal() else 1
    # Idle threads would otherwise spin on cores that other tasks need.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def _merged(graph_bytes: bytes, adapter: Adapter) -> Any:
    """The model with the adapter's products added to its matrices, and a second output."""
    import onnx
    from onnx import numpy_helper

    try:
        model = onnx.load_from_string(graph_bytes)
        tensors = {tensor.name: tensor for tensor in model.graph.initializer}
        embeddings = numpy_helper.to_array(tensors[WORD_EMBEDDINGS])
    except Exception as error:  # protobuf and onnx raise many kinds
        raise IdiomsparkError(
            f"the encoder's model.onnx is damaged, or is no unquantised BERT model ({error!r}). "
            f"Use onnx/model.onnx of {DEFAULT_ENCODER}"
        ) from None
    adapter.check_base(embeddings)
    # The export leaves matrices nameless: each is known by the bias added to its product.
    producers = {node.output[0]: node for node in model.graph.node}
    sums = {name: node for node in model.graph.node if node.op_type == "Add" for name in node.input}
    arrays, scale = adapter.arrays(), adapter.config["lora_alpha"] / adapter.config["r"]
    for name, down in arrays.items():
        if module := _LORA_DOWN.fullmatch(name):
            (product,) = (i for i in sums[f"{module[1]}.bias"].input if i in producers)
            matrix = tensors[producers[product].input[1]]
            change = scale * (arrays[name.replace("lora_A", "lora_B")] @ down).T
            merged = numpy_helper.to_array(matrix) + change.astype(np.float32)
            matrix.CopyFrom(numpy_helper.from_array(merged, matrix.name))
    layers = sum(name.endswith("intermediate.dense.bias") for name in tensors)
    below = sums[f"encoder.layer.{feature_layer(layers) - 1}.output.LayerNorm.bias"].output[0]
    model.graph.output.append(
        onnx.helper.make_tensor_value_info(below, onnx.TensorProto.FLOAT, None)
    )
    return model


def _quantised(model: Any) -> bytes:
    from onnxruntime.quantization import quantize_dynamic

    with tempfile.TemporaryDirectory(prefix="idiomspark-") as scratch:
        path = Path(scratch, "model.onnx")
        logging.disable(logging.WARNING)  # its advice on preprocessing goes to the root logger
        try:
            # Without VNNI, x86 overflows on weights that use all eight bits.
            quantize_dynamic(model, path, ["MatMul"], per_channel=True, reduce_range=True)
        finally:
            logging.disable(logging.NOTSET)
        return path.read_bytes()
