import numpy as np
import pytest

from idiomspark.discovery.block import TaggedBlock
from idiomspark.discovery.counting import RECORD, SAMPLE, count_bucket, dealt, records_of
from idiomspark.discovery.pairs import find_pairs
from idiomspark.pipeline import scanning
from idiomspark.records import Document
from tests.discovery.reading import block_of, counts_of, name_of, uses_of, words


def patterns_in(text):
    found = find_pairs(block_of(text))
    return dict(zip(map(name_of, found.pair), found.pattern.tolist(), strict=True))


def by_name(counts):
    return {name_of(row["pair"]): row for row in counts.to_pylist()}


@pytest.mark.parametrize(
    "pattern, text",
    [
        (1, "They hedged bet."),
        (2, "She hedges a bet."),
        (3, "We are hedging the big bet."),
        (4, "I hedged this bet."),
        (5, "He hedged his brother's bet."),
        (6, "They hedge bets."),
        (7, "They hedged the bets."),
        (8, "They hedged those bets."),
        (9, "They hedged their own political bets."),
        (10, "They hedged some bets."),
        (11, "The bets have not been hedged."),
    ],
)
def test_fazlys_eleven_patterns(pattern, text):
    assert patterns_in(text)["hedge bet"] == pattern


def test_the_other_shapes():
    found = patterns_in("She jumped on the bandwagon. It was a red herring. I gave him the sack.")
    assert found == {"jump on bandwagon": 3, "on bandwagon": 3, "red herring": 2, "give sack": 3}


@pytest.mark.parametrize(
    "text",
    ["They hedged. Bets", "The hedge bets", "They hedged Bet", "They hedged bet-makers", "", "..."],
)
def test_no_pair_across_a_stop_after_an_article_or_with_a_name(text):
    assert "hedge bet" not in patterns_in(text)


def test_a_repeated_sentence_counts_once_whatever_its_case_and_marks():
    first = "We hedged our bets. They hedged the bet. We hedged our bets."
    row = by_name(counts_of(first, "WE HEDGED, it is said. we hedged our bets!", "I hedge my bets"))
    row = row["hedge bet"]
    assert (row["frequency"], row["pattern_9"], row["pattern_3"]) == (3, 2, 1)
    assert len(set(row["sample"])) == 3


def test_documents_are_counted():
    counts = counts_of("We hedged our bets. I hedged mine. You hedged a bet.", "I hedge my bets.")
    assert by_name(counts)["hedge bet"]["documents"] == 2


def test_counts_and_samples_do_not_depend_on_order_or_buckets():
    texts = [f"On day {n % 40} we hedged our bets and cut the cake." for n in range(100)]
    block = block_of(*texts)
    records = records_of(block, find_pairs(block))
    whole = by_name(count_bucket(records, 1))
    shuffled = np.random.default_rng(0).permutation(records)
    parts = [count_bucket(np.frombuffer(data, RECORD), 1) for _, data in dealt(shuffled, 7)]
    assert len(parts) > 1 and {k: v for part in parts for k, v in by_name(part).items()} == whole
    assert (whole["cut cake"]["frequency"], len(whole["cut cake"]["sample"])) == (40, SAMPLE)


def test_a_long_text_in_pieces_counts_as_the_whole_does(monkeypatch):
    text = " ".join(f"On day {n} we hedged our bets at the café." for n in range(200))
    for name, size in ("_LONG_BYTES", 500), ("_PIECE_BYTES", 333), ("_MARGIN_BYTES", 100):
        monkeypatch.setattr(scanning, name, size)
    pieces = list(scanning.in_short_pieces([Document("", "s", 0, text.encode())]))
    block = TaggedBlock(pieces, words())
    assert len(pieces) > 20 and sum(block.word_counts()) == len(text.split())
    assert count_bucket(records_of(block, find_pairs(block)), 1) == counts_of(text)


def test_a_sampled_use_is_its_own_sentence():
    [use] = uses_of("hedge bet", "It rained. So Zoë hedged her bets, didn’t she? Yes.")
    assert (use.before, use.words, use.after) == ("So Zoë ", "hedged her bets", ", didn’t she?")


def test_the_commoner_lemma_is_taken_and_a_word_of_speech_is_no_noun():
    text = "He is putting the case. We are overtaking a bus. I said mm. It is, according to plan."
    assert {"put case", "overtake bus"} == {name for name in patterns_in(text) if "to " not in name}
    assert "accord to plan" not in patterns_in(text)


def test_back_is_a_noun_only_after_an_article_or_a_possessive():
    assert patterns_in("He turned his back. They turned back. We sent her back.") == {
        "turn back": 5
    }


def test_a_word_has_one_number_in_every_process():
    assert words().spellings == sorted(words().spellings)
