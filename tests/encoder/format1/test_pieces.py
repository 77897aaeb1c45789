import pytest

from idiomspark.encoder.format1.pieces import (
    AFTER,
    BEFORE,
    CONTEXT_PIECES,
    SPAN,
    SPAN_PIECES,
    PieceCutter,
)
from idiomspark.encoder.tokenizer import Tokenizer
from idiomspark.records import Use


@pytest.fixture
def read(tiny_tokenizer):
    """The pieces before, in and after the span that two bars mark."""
    cutter = PieceCutter(tiny_tokenizer)
    name = {n: piece for piece, n in Tokenizer(tiny_tokenizer).vocabulary().items()}.get

    def read(marked):
        before, span, after = marked.split("|")
        ids, marks = cutter.cut(Use("", before + span + after, len(before), len(before + span)))
        return [" ".join(map(name, ids[marks == mark])) for mark in (BEFORE, SPAN, AFTER)]

    return read


def test_marks(read):
    assert read("The ship |broke the ice|.") == ["[CLS] the ship", "broke the ice", ". [SEP]"]


def test_other_paragraphs_are_not_read(read):
    assert read("A joke\nThe ship |broke| it\nThe cow") == read("The ship |broke| it")


def test_other_sentences_are_not_read(read):
    assert read("A joke. 'The ship |broke| it.' The cow") == read("'The ship |broke| it.'")
    assert read("The Dr. Cow |broke| it")[0] == "[CLS] the dr . cow"
    assert read("He |broke. The ice| it")[1:] == ["broke . the ice", "it [SEP]"]


def test_typography_makes_no_difference(read):
    assert read("‘He don’t |broke| it’") == read("'He do n't |broke| it'")


def test_a_short_side_leaves_its_share_to_the_other(read):
    def counts(marked):
        return [len(part.split()) for part in read(marked)]

    half, long = CONTEXT_PIECES // 2 + 1, " a" * 5000
    assert counts(f"{long} |{long}|{long}") == [half, SPAN_PIECES, half]
    assert counts(f"he |broke|{long}") == [2, 1, CONTEXT_PIECES]
    assert counts(f"{long} |broke| it") == [CONTEXT_PIECES, 1, 2]


def test_odd_text_still_gives_a_span(read):
    assert read("he \ud800 || it")[1] == "[UNK]"
