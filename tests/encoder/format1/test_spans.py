import pickle

import numpy as np
import pytest
from scipy.special import erf, softmax

from idiomspark.encoder.format1.graph import build_graph, quantised
from idiomspark.encoder.format1.pieces import SPAN, PieceCutter
from idiomspark.encoder.format1.spans import Format1Encoder
from idiomspark.encoder.format1.weights import apply_delta, read_weights
from idiomspark.errors import IdiomsparkError, UsageError
from idiomspark.records import Use


def use_in(marked):
    before, span, after = marked.split("|")
    return Use("an idiom", before + span + after, len(before), len(before + span))


USES = [
    use_in("The ship |broke the ice|."),
    use_in("|Broke the ice|"),
    use_in("She, a joke, " * 20 + "|broke the ice|" + ", he broke it" * 20),
    use_in("The cow |broke the ice|."),
]


def written_out(tensors, delta, ids, marks):
    """BERT from the exported names, in float64."""
    delta = {name: array.astype(float) for name, array in delta.items()}

    def norm(x, old, new):
        x = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        scale = tensors[f"{old}.LayerNorm.weight"] + delta[f"{new}.scale"]
        return x * scale + tensors[f"{old}.LayerNorm.bias"] + delta[f"{new}.bias"]

    def dense(x, old, new, columns=slice(None)):
        change = x @ delta[f"{new}.down"] @ delta[f"{new}.up"] + delta[f"{new}.bias"]
        return x @ tensors[f"{old}.weight"] + tensors[f"{old}.bias"] + change[:, columns]

    x = delta["marks"][marks]
    for name, rows in (("word", ids), ("position", np.arange(len(ids))), ("token_type", 0)):
        x = x + tensors[f"embeddings.{name}_embeddings.weight"][rows]
    x = norm(x, "embeddings", "norm")
    for n in (0, 1):
        old = f"encoder.layer.{n}"
        k = dense(x, f"{old}.attention.self.key", f"{n}.attend", slice(64, 128))
        v = dense(x, f"{old}.attention.self.value", f"{n}.attend", slice(128, 192))
        if n == 1:
            x = np.array([x[marks == SPAN].mean(0), x[marks != SPAN].mean(0)])
            middle = x.ravel()
        q = dense(x, f"{old}.attention.self.query", f"{n}.attend", slice(0, 64))
        heads = (slice(0, 32), slice(32, 64))
        mixed = np.hstack([softmax(q[:, h] @ k[:, h].T / 32**0.5, 1) @ v[:, h] for h in heads])
        x = x + dense(mixed, f"{old}.attention.output.dense", f"{n}.mix")
        x = norm(x, f"{old}.attention.output", f"{n}.mix_norm")
        wide = dense(x, f"{old}.intermediate.dense", f"{n}.expand")
        x = x + dense(wide * (1 + erf(wide / 2**0.5)) / 2, f"{old}.output.dense", f"{n}.shrink")
        x = norm(x, f"{old}.output", f"{n}.shrink_norm")
    return x.ravel() @ delta["head.weight"] + delta["head.bias"][0], np.r_[x.ravel(), 2 * middle]


@pytest.fixture(scope="module")
def encoder(tiny_files, tiny_delta):
    return Format1Encoder(tiny_files, tiny_delta)


@pytest.fixture(scope="module")
def expected(tiny_tensors, tiny_delta, tiny_tokenizer):
    cutter = PieceCutter(tiny_tokenizer)
    results = [written_out(tiny_tensors, tiny_delta, *cutter.cut(use)) for use in USES]
    return [np.array(column) for column in zip(*results, strict=True)]


def test_float_graph_is_the_written_out_network(tiny_files, tiny_delta, expected):
    encoder = Format1Encoder(tiny_files, tiny_delta)
    encoder._graph = build_graph(apply_delta(read_weights(tiny_files), tiny_delta), quantise=False)
    for found, wanted in zip(encoder.encode(USES), expected, strict=True):
        np.testing.assert_allclose(found, wanted, atol=2e-3)


def test_int8_graph_is_close_to_it(encoder, expected):
    for found, wanted in zip(encoder.encode(USES), expected, strict=True):
        np.testing.assert_allclose(found, wanted, atol=0.1)


def test_two_products_fit_in_sixteen_bits():
    matrix = np.random.default_rng(0).normal(size=(50, 8)).astype(np.float32)
    matrix[:, 0] = 0
    integers, scale = quantised(matrix)
    assert 2 * 255 * int(np.abs(integers).max()) < 2**15
    assert (np.abs(integers * scale - matrix) <= scale * 0.501).all()


@pytest.mark.parametrize("threads", ["1", "2", "2,1", "many"])
def test_a_copy_gives_the_same_bits_in_any_batch(encoder, monkeypatch, threads):
    together = encoder.encode(USES)
    monkeypatch.setenv("OMP_NUM_THREADS", threads)
    copy = pickle.loads(pickle.dumps(encoder))
    for row in reversed(range(len(USES))):
        alone = copy.encode([USES[row]])
        assert alone.logit[0] == together.logit[row]
        assert np.array_equal(alone.features[0], together.features[row])


def test_no_uses(encoder):
    logit, features = encoder.encode([])
    assert (logit.shape, features.shape, features.dtype) == ((0,), (0, 256), np.float32)


def test_another_base_is_refused(tiny_files, other_files, tiny_delta):
    renamed = tiny_files._replace(tokenizer=tiny_files.tokenizer.replace('"cow"', '"ox"'))
    for files in (other_files, renamed):
        with pytest.raises(UsageError, match="not the one that this model was fine-tuned on"):
            Format1Encoder(files, tiny_delta)


def test_damaged_files_are_named(tiny_files, tiny_delta):
    with pytest.raises(IdiomsparkError, match=r"model\.onnx is damaged"):
        Format1Encoder(tiny_files._replace(graph=tiny_files.graph[:999]), tiny_delta)
    with pytest.raises(IdiomsparkError, match=r"tokenizer\.json is damaged"):
        Format1Encoder(tiny_files._replace(tokenizer="{"), tiny_delta)
