import json

import pytest

from idiomspark.encoder.tokenizer import Tokenizer
from tests.encoder.tiny import tiny_tokenizer


@pytest.fixture
def tokenizer():
    """Its description asks for truncation."""
    pytest.importorskip("tokenizers")
    extras = {"truncation": {"max_length": 3, "strategy": "LongestFirst", "stride": 0}}
    return Tokenizer(json.dumps(json.loads(tiny_tokenizer()) | extras))


@pytest.mark.parametrize(
    ("most", "pieces", "owners"),
    [
        (9, "[CLS] the ice . ship [SEP]", [-1, 0, 1, 1, 2, -1]),
        (4, "[CLS] the ice [SEP]", [-1, 0, 1, -1]),
    ],
)
def test_pieces_know_their_words(tokenizer, most, pieces, owners):
    expected = [tokenizer.id_of(piece) for piece in pieces.split()]
    assert tokenizer.word_pieces(("The", "ice.", "ship"), most) == (expected, owners)
    assert tokenizer.framed(tokenizer.ids("The ice. ship"), most) == expected
