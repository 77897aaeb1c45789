import pickle

import numpy as np
import pytest

pytest.importorskip("peft")

from idiomspark.encoder import finetune as tuning
from idiomspark.encoder import hub
from idiomspark.encoder.adapter import WEIGHTS, Adapter
from idiomspark.encoder.base import load_encoder_files
from idiomspark.encoder.finetune import Recipe, finetune
from idiomspark.encoder.inputs import cut, padded
from idiomspark.encoder.network import SpanClassifier
from idiomspark.encoder.onnx_encoder import OnnxEncoder
from idiomspark.encoder.tokenizer import Tokenizer
from idiomspark.encoder.torch_encoder import TorchEncoder, pretrained_folder
from idiomspark.errors import IdiomsparkError, UsageError
from tests.encoder.tiny import tiny_bert
from tests.helpers import marked_use, needs_encoder

USES = [
    marked_use(f"{opening} {subject} [broke the ice]{ending}")
    for subject in ("joke", "ship")
    for opening in ("The", "A")
    for ending in (".", ", she broke it.")
]
TARGETS = [1.0] * 4 + [0.0] * 4
RECIPE = Recipe(rank=4, layers=range(3), rate=5e-3, batch_pieces=60, epochs=30)


@pytest.fixture(scope="module")
def adapter(pretrained, tmp_path_factory):
    return finetune(
        USES, TARGETS, pretrained, "tiny", RECIPE, tmp_path_factory.mktemp("c") / "c.pt"
    )


def test_it_learns_and_a_copy_decides_alike_in_any_batch(pretrained, adapter):
    encoder = TorchEncoder(adapter, str(pretrained))
    together = encoder.encode(USES)
    assert (together.logit > 0).tolist() == [target > 0 for target in TARGETS]
    copy = pickle.loads(pickle.dumps(encoder))
    alone = [copy.encode([use]) for use in USES]
    np.testing.assert_allclose([one.logit[0] for one in alone], together.logit, atol=1e-4)
    np.testing.assert_allclose([one.features[0] for one in alone], together.features, atol=1e-4)
    assert copy.encode([]).features.shape == (0, 64)


def test_a_stopped_run_goes_on_to_the_same_adapter(pretrained, adapter, tmp_path, monkeypatch):
    steps = []

    def stopping(*arguments):
        steps.append(None)
        if len(steps) == 25:
            raise KeyboardInterrupt
        return padded(*arguments)

    monkeypatch.setattr(tuning, "_CHECKPOINT_STEPS", 10)
    monkeypatch.setattr(tuning, "padded", stopping)
    with pytest.raises(KeyboardInterrupt):
        finetune(USES, TARGETS, pretrained, "tiny", RECIPE, tmp_path / "c.pt")
    assert finetune(USES, TARGETS, pretrained, "tiny", RECIPE, tmp_path / "c.pt") == adapter
    assert len(steps) == 25 + 2 * RECIPE.epochs - 20


def test_another_base_and_a_damaged_adapter_are_refused(adapter, tmp_path):
    with pytest.raises(UsageError, match="not the one that this model was fine-tuned on"):
        TorchEncoder(adapter, str(tiny_bert(tmp_path / "other", seed=1)))
    adapter.save(tmp_path / "adapter")
    assert Adapter.load(tmp_path / "adapter") == adapter
    (tmp_path / "adapter" / WEIGHTS).write_bytes(b"cut short")
    with pytest.raises(IdiomsparkError, match="damaged"):
        Adapter.load(tmp_path / "adapter")


@needs_encoder
def test_the_merged_onnx_model_is_the_network_that_peft_runs(tmp_path):
    folder, files = pretrained_folder(None, hub.MINILM), load_encoder_files()
    recipe = RECIPE._replace(layers=range(6), epochs=4, rate=2e-3)
    adapter = finetune(USES, TARGETS, folder, hub.MINILM.name, recipe, tmp_path / "c.pt")
    batch = padded([cut(use, Tokenizer(files.tokenizer)) for use in USES])
    logits, pooled = SpanClassifier.adapted(folder, adapter)(batch)
    exact = OnnxEncoder(files, adapter, quantise=False).encode(USES)
    np.testing.assert_allclose(exact.logit, logits.detach(), atol=1e-3)
    np.testing.assert_allclose(exact.features, pooled[4].flatten(1).detach(), atol=1e-3)
    small = pickle.loads(pickle.dumps(OnnxEncoder(files, adapter))).encode(USES)
    assert np.ptp(exact.logit) > 1 and np.corrcoef(small.logit, exact.logit)[0, 1] > 0.98
