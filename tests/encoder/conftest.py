"""A tiny random BERT in a folder, as transformers saves one."""

import pytest

from tests.encoder.tiny import tiny_bert


@pytest.fixture(scope="session")
def pretrained(tmp_path_factory):
    pytest.importorskip("peft")
    return tiny_bert(tmp_path_factory.mktemp("pretrained"))
