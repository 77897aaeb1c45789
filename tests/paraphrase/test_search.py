import pytest

from idiomspark.lexicon.entries import Entry, Lexicon
from idiomspark.paraphrase.search import SenseIndex
from idiomspark.vectors.files import load_vectors

LEXICON = Lexicon(
    [
        Entry("hopping mad", "extremely angry"),
        Entry("over the moon", "very happy"),
        Entry("rolling in it", "having great wealth"),
        Entry("big deal", "important"),
        Entry("small beer", "not important"),
        Entry("bite the dust", "to fail in an attempt; to die"),
        Entry("zorp out", "to flarn"),
        Entry("cold turkey"),
        Entry("for a song", "very cheap"),
        Entry("blank", "?"),
    ]
)


def search(query, top=10, encoder=None):
    return SenseIndex(LEXICON, load_vectors()).search(query, top, encoder)


@pytest.mark.parametrize(
    ("query", "idiom"),
    [
        ("Extremely happy!", "over the moon"),
        ("rich", "rolling in it"),
        ("isn't important", "small beer"),
        ("important", "big deal"),
        ("not expensive", "for a song"),
        ("die", "bite the dust"),
        ("flarn", "zorp out"),
        ("turkey", "cold turkey"),
    ],
)
def test_the_nearest_meaning_comes_first(query, idiom):
    assert [found.entry.idiom for found in search(query, top=1)] == [idiom]


@pytest.mark.parametrize("query", ["", "?!", "qwxzk"])
def test_a_query_without_meaning_finds_nothing(query):
    assert search(query) == []


def test_an_opposite_is_left_out():
    assert "for a song" not in [found.entry.idiom for found in search("very expensive")]
