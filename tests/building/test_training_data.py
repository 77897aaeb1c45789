from collections import Counter
from hashlib import sha256

import pytest

from idiomspark.building.corpus_rows import corpus_hits, sample
from idiomspark.building.training_data import (
    DEV,
    MAGPIE,
    TEST,
    TRAIN,
    HoldOut,
    Row,
    draw,
    kept_apart,
    of_seen_idioms,
    split_of,
)
from idiomspark.errors import IdiomsparkError
from idiomspark.lexicon.entries import Entry, Lexicon
from tests.helpers import marked_use

LEXICON = Lexicon([Entry("break the ice"), Entry("hit the roof")])
SENTENCE = "The tired captain [broke the ice] with a rusty shovel."
NEAR_COPY = "Yesterday a tired captain [broke the ice] with shovels."
OTHER = "Her joke about pensions [broke the ice] at dinner."


def row(marked, split=TRAIN, idiom="break the ice", **fields):
    return Row(marked_use(marked, idiom), True, MAGPIE, split, **fields)


def test_the_split_is_the_documented_hash_of_a_sentences_letters():
    for letter in "abcdefghijklmnopqrstuvwxyz":
        tenth = int(sha256(f"dontgo{letter}".encode()).hexdigest()[:8], 16) % 10
        wanted = TEST if tenth == 1 else DEV if tenth == 2 else TRAIN
        assert split_of(f"Don't go, {letter}!") == split_of(f"do n't go , {letter}") == wanted


@pytest.mark.parametrize("later", [DEV, TEST])
def test_a_copy_or_near_copy_of_a_later_row_leaves_training(later):
    rows = [row(SENTENCE.lower()), row(NEAR_COPY), row(OTHER), row(SENTENCE, later)]
    assert kept_apart(rows, HoldOut()) == rows[2:]


def test_a_hold_out_file_keeps_its_sentences_and_their_near_copies_out(tmp_path):
    text = f"It was March. {marked_use(SENTENCE).text} Then he slept."
    (tmp_path / "held.txt").write_text(text)
    hold_out = HoldOut.of_files([str(tmp_path / "held.txt")], LEXICON)
    assert hold_out.filter(map(row, [SENTENCE, NEAR_COPY, OTHER])) == [row(OTHER)]


@pytest.mark.parametrize("content", [None, b'{"text": "One."}\n{"text": "cut sh'])
def test_an_unreadable_hold_out_file_stops_the_rebuild(tmp_path, content):
    if content:
        (tmp_path / "held.jsonl").write_bytes(content)
    with pytest.raises(IdiomsparkError, match=r"held\.jsonl"):
        HoldOut.of_files([str(tmp_path / "held.jsonl")], LEXICON)


def test_an_unseen_idiom_takes_its_other_rows_and_its_sentences_with_it():
    rows = [
        row(SENTENCE, unseen_idiom=True),
        row(OTHER),
        row(SENTENCE, idiom="hit the roof"),
        row("Rents in the capital [hit the roof].", idiom="hit the roof"),
    ]
    assert of_seen_idioms(rows) == rows[3:]


def test_a_draw_goes_by_the_root_of_an_idioms_count():
    rows = [row(OTHER, idiom="common")] * 900 + [row(OTHER, idiom="rare")] * 100
    assert Counter(each.use.idiom for each in draw(rows, 80)) == {"common": 60, "rare": 20}


def test_a_repeated_sentence_is_one_hit_and_a_sample_spreads_over_documents(tmp_path):
    (tmp_path / "a.txt").write_text("".join(f"{who} broke the ice.\n\n" for who in "AABCDE"))
    (tmp_path / "b.txt").write_text("Nobody broke the ice.")
    hits = corpus_hits([str(tmp_path)], LEXICON)
    assert len(hits) == 6
    assert sorted(hit.pointer.doc_id for hit in sample(hits, 2)) == ["a", "b"]
