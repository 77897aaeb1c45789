"""What the tests that start their own processes share."""

from typing import NamedTuple

import pytest

from idiomspark.cli import main
from tests.helpers import FEW_IDIOMS, write_corpus


@pytest.fixture(scope="session")
def many_tasks(spark, tmp_path_factory):
    """The options of a run with many tasks, and its output when nothing goes wrong."""
    folder = tmp_path_factory.mktemp("corpus")
    write_corpus(folder / "texts", files=24, lines=100)
    options = ["--input", str(folder / "texts"), *FEW_IDIOMS]
    assert main(["classify", *options, "--output", str(folder / "out")]) == 0
    return [*options, "--task-bytes", "8000"], folder / "out"


class Large(NamedTuple):
    options: dict[str, str]  # with the encoder's hub name
    folder: str  # of the same encoder
    variables: dict[str, str]  # for a process whose hub cache has it


@pytest.fixture(scope="session")
def large(tmp_path_factory):
    """A model whose `large` is a tiny random encoder, which is asked about every use."""
    pytest.importorskip("peft")
    import numpy as np

    from idiomspark.classifiers.encoder_head import EncoderHead
    from idiomspark.classifiers.folder import load_model, save_model
    from idiomspark.encoder.network import SpanClassifier
    from tests.encoder.tiny import tiny_bert

    root = tmp_path_factory.mktemp("large")
    cached = root / "hub/models--invented--tiny"
    folder = tiny_bert(cached / "snapshots" / ("0" * 40))
    (cached / "refs").mkdir()
    (cached / "refs/main").write_text(folder.name)
    network = SpanClassifier(folder, {"r": 2, "lora_alpha": 2, "target_modules": ["query"]})
    model = load_model().only("fast")
    head = EncoderHead.weighing([0, 1, 0], network.head.in_features, [np.inf] * 3, 1)
    model.parts["large"], model.adapters = head.arrays, {"large": network.adapter()}
    save_model(model, root / "model")
    options = {"model": str(root / "model"), "method": "large", "encoder": "invented/tiny"}
    return Large(options, str(folder), {"HF_HUB_CACHE": str(root / "hub")})
