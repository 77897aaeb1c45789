"""The span classifier as an int8 ONNX graph that reads one use."""

from typing import Any

import numpy as np

from idiomspark.encoder.format1.weights import HEAD_WIDTH, NORM_EPSILON, count_layers
from idiomspark.storage.manifests import Arrays

# Without VNNI, x86 adds two products of an unsigned and a signed byte in 16 bits.
# Weights within this limit cannot overflow that: 2 * 255 * 64 < 2 ** 15.
WEIGHT_LIMIT = 64
_MIDDLE_GAIN = np.array(2, np.float32)  # gives it about the spread of the top layer
_RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's fused operators


def build_graph(weights: Arrays, quantise: bool = True) -> bytes:
    """From the pieces' vectors (`words`), `marks` and `pooling` to `features` and `logit`."""
    from onnx import TensorProto, helper

    builder = _Builder(weights, quantise)
    rows = builder.embed()
    layers = count_layers(weights)
    for layer in range(layers):
        if layer == layers // 2:
            middle = builder.node("MatMul", "pooling", rows)
        rows = builder.layer(layer, rows, pooled=layer == layers - 1)
    top, middle = (builder.node("Reshape", part, np.array([-1])) for part in (rows, middle))
    # The top layer keeps little but the built-in decision; a user's own head gains from below.
    builder.node(
        "Concat", top, builder.node("Mul", middle, _MIDDLE_GAIN), axis=0, output="features"
    )
    product = builder.node("MatMul", top, weights["head.weight"][:, None])
    builder.node("Add", product, weights["head.bias"], output="logit")
    value = helper.make_tensor_value_info
    inputs = [
        value("words", TensorProto.FLOAT, [1, "pieces", len(weights["norm.bias"])]),
        value("marks", TensorProto.INT64, [1, "pieces"]),
        value("pooling", TensorProto.FLOAT, [2, "pieces"]),
    ]
    outputs = [value(name, TensorProto.FLOAT, None) for name in ("features", "logit")]
    graph = helper.make_graph(builder.nodes, "spans", inputs, outputs, builder.constants)
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()


def quantised(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Small integers, and a scale for each column."""
    scale = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / WEIGHT_LIMIT
    return np.rint(matrix / scale).astype(np.int8), scale


class _Builder:
    def __init__(self, weights: Arrays, quantise: bool) -> None:
        self._weights, self._quantise = weights, quantise
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def node(self, kind: str, *inputs: str | np.ndarray, output: str = "", **options: Any) -> str:
        from onnx import helper

        output = output or f"{kind}{len(self.nodes)}"
        names = [item if isinstance(item, str) else self._constant(item) for item in inputs]
        self.nodes.append(helper.make_node(kind, names, [output], **options))
        return output

    def embed(self) -> str:
        length = self.node("Shape", "marks", start=1)
        positions = self.node("Slice", self._weights["positions"], np.array([0]), length)
        marks = self.node("Gather", self._weights["marks"], "marks")
        return self._norm("norm", self.node("Add", "words", positions), marks)

    def layer(self, layer: int, rows: str, pooled: bool) -> str:
        asking = self.node("MatMul", "pooling", rows) if pooled else rows
        width = len(self._weights["norm.bias"])
        query, key, value = (
            self._dense(f"{layer}.attend", source, slice(part * width, (part + 1) * width))
            for part, source in enumerate((asking, rows, rows))
        )
        heads = width // HEAD_WIDTH
        mixed = self.node("MultiHeadAttention", query, key, value, num_heads=heads, domain=_RUNTIME)
        rows = self._norm(f"{layer}.mix_norm", asking, self._dense(f"{layer}.mix", mixed))
        wide = self.node("Gelu", self._dense(f"{layer}.expand", rows), domain=_RUNTIME)
        return self._norm(f"{layer}.shrink_norm", rows, self._dense(f"{layer}.shrink", wide))

    def _dense(self, name: str, rows: str, columns: slice = slice(None)) -> str:
        matrix, bias = (
            self._weights[f"{name}.{kind}"][..., columns] for kind in ("weight", "bias")
        )
        if not self._quantise:
            return self.node("Add", self.node("MatMul", rows, matrix), bias)
        integers, scale = quantised(matrix)
        return self.node("DynamicQuantizeMatMul", rows, integers, scale, "", bias, domain=_RUNTIME)

    def _norm(self, name: str, rows: str, change: str) -> str:
        scale, bias = self._weights[f"{name}.scale"], self._weights[f"{name}.bias"]
        total = self.node("Add", rows, change)
        return self.node("LayerNormalization", total, scale, bias, epsilon=NORM_EPSILON)

    def _constant(self, array: np.ndarray) -> str:
        from onnx import numpy_helper

        self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
        return self.constants[-1].name
