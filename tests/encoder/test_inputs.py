import numpy as np
import pytest

from idiomspark.encoder.inputs import CONTEXT_PIECES, Pieces, cut, padded
from idiomspark.encoder.tokenizer import Tokenizer
from tests.encoder.tiny import WORDS, tiny_tokenizer
from tests.helpers import marked_use

pytest.importorskip("tokenizers")


def read(marked):
    ids, first, after = cut(marked_use(marked), Tokenizer(tiny_tokenizer()))
    words = [WORDS.split()[number] for number in ids]
    return [" ".join(part) for part in (words[1:first], words[first:after], words[after:-1])]


def test_only_the_sentence_is_read():
    text = "A joke. Dr. Cow, the ship [broke the ice], she broke it. A joke."
    assert read(text) == ["dr . cow , the ship", "broke the ice", ", she broke it ."]


def test_a_very_short_sentence_brings_its_neighbours():
    text = "A cow. A joke.\nIt [broke the ice]. The ship. A cow."
    assert read(text) == ["a joke . it", "broke the ice", ". the ship ."]


def test_a_short_side_leaves_its_share_to_the_other():
    before, _, after = read("It [broke the ice]" + " a" * 80)
    assert (before, len(after.split())) == ("it", CONTEXT_PIECES - 1)


def test_pooling_takes_the_means_of_the_match_and_of_the_rest():
    batch = padded([Pieces([2, 7, 8, 3], 1, 3), Pieces([2, 7, 3], 1, 2)], pad_id=9)
    assert batch.ids[1].tolist() == [2, 7, 3, 9] and batch.attention_mask.sum() == 7
    expected = [[[0, 1, 1, 0], [1, 0, 0, 1]], [[0, 2, 0, 0], [1, 0, 1, 0]]]
    np.testing.assert_array_equal(batch.pooling, np.array(expected) / 2)
