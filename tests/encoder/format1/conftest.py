"""A tiny random BERT, stored as the hub's export names things."""

import numpy as np
import pytest

from idiomspark.encoder.base import EncoderFiles
from idiomspark.encoder.format1.weights import fingerprint, read_weights

WORDS = "[PAD] [UNK] [CLS] [SEP] [MASK] . , ' the a he she it broke ice ship joke dr don t cow"
WIDTH, WIDE, LAYERS, RANK = 64, 96, 2, 32


def bert_tensors(seed):
    random = np.random.default_rng(seed)
    tensors = {
        f"embeddings.{name}_embeddings.weight": random.normal(0, 0.1, (rows, WIDTH))
        for name, rows in (("word", len(WORDS.split())), ("position", 128), ("token_type", 2))
    }
    shapes = {f"attention.self.{name}": (WIDTH, WIDTH) for name in ("query", "key", "value")}
    shapes["attention.output.dense"] = (WIDTH, WIDTH)
    shapes["intermediate.dense"], shapes["output.dense"] = (WIDTH, WIDE), (WIDE, WIDTH)
    norms = ["embeddings"]
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        norms += [f"{layer}.attention.output", f"{layer}.output"]
        for name, shape in shapes.items():
            tensors[f"{layer}.{name}.weight"] = random.normal(0, 0.1, shape)
            tensors[f"{layer}.{name}.bias"] = random.normal(0, 0.1, shape[1])
    for name in norms:
        tensors[f"{name}.LayerNorm.weight"] = random.normal(1, 0.1, WIDTH)
        tensors[f"{name}.LayerNorm.bias"] = random.normal(0, 0.1, WIDTH)
    return {name: array.astype(np.float32) for name, array in tensors.items()}


def export(tensors):
    from onnx import helper, numpy_helper

    nodes, constants = [], []
    for number, (name, array) in enumerate(tensors.items()):
        if name.startswith("encoder") and array.ndim == 2:
            bias, name = name.removesuffix("weight") + "bias", f"onnx::MatMul_{number}"
            nodes.append(helper.make_node("MatMul", ["rows", name], [f"product{number}"]))
            nodes.append(helper.make_node("Add", [bias, f"product{number}"], [f"sum{number}"]))
        constants.append(numpy_helper.from_array(array, name))
    return helper.make_model(helper.make_graph(nodes, "tiny", [], [], constants))


@pytest.fixture(scope="session")
def tiny_tokenizer():
    tokenizers = pytest.importorskip("tokenizers")
    vocabulary = {word: number for number, word in enumerate(WORDS.split())}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.normalizer = tokenizers.normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.BertPreTokenizer()
    return tokenizer.to_str()


@pytest.fixture(scope="session")
def tiny_tensors():
    return bert_tensors(0)


@pytest.fixture(scope="session")
def tiny_files(tiny_tensors, tiny_tokenizer):
    pytest.importorskip("onnx")
    pytest.importorskip("onnxruntime")
    return EncoderFiles(export(tiny_tensors).SerializeToString(), tiny_tokenizer)


@pytest.fixture(scope="session")
def other_files(tiny_files):
    return tiny_files._replace(graph=export(bert_tensors(1)).SerializeToString())


@pytest.fixture(scope="session")
def tiny_delta(tiny_files):
    """Every array is away from zero, so that each has to be applied."""
    random, weights = np.random.default_rng(2), read_weights(tiny_files)
    shapes = {"marks": (3, WIDTH), "head.weight": 2 * WIDTH, "head.bias": 1}
    for name, array in weights.items():
        stem, _, kind = name.rpartition(".")
        if kind == "weight":
            shapes |= {f"{stem}.down": (len(array), RANK), f"{stem}.up": (RANK, array.shape[1])}
        elif array.ndim == 1:
            shapes[name] = array.shape
    delta = {n: random.normal(0, 0.08, shape).astype(np.float16) for n, shape in shapes.items()}
    return {**delta, "base": fingerprint(weights, tiny_files.tokenizer)}
