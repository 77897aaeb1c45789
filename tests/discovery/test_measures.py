"""Each measure against a case worked by hand."""

from math import log2, sqrt

import numpy as np
import pytest

from idiomspark.discovery import variants
from idiomspark.discovery.counting import PATTERN_COLUMNS
from idiomspark.discovery.fixedness import lexical_fixedness, overall_fixedness
from idiomspark.discovery.known import lexicon_pairs
from idiomspark.discovery.measures import count_measures, kinship_measures, variant_measures
from idiomspark.discovery.totals import HEAD_PART, NOUN_PART, Frequencies, Totals
from idiomspark.lexicon.entries import Entry, Lexicon
from idiomspark.vectors.table import Vectors
from tests.discovery.reading import counts_of, name_of, words

#          beans  peas  milk
#  spill     4     0     4      8
#  eat       2     6     0      8
#            6     6     4     16
PHRASES = {
    "spilled the beans": 4,  # pattern 7
    "spilled some milk": 4,  # 10
    "ate the beans": 1,  # 7
    "ate some beans": 1,  # 10
    "ate the peas": 3,  # 7
    "ate my peas": 3,  # 9
}
COUNTS = counts_of(*(f"{n}, I {p}." for p, times in PHRASES.items() for n in range(times)))
PAIRS, FREQUENCY = COUNTS["pair"].to_numpy(), COUNTS["frequency"].to_numpy()
NAMES = [*map(name_of, PAIRS)]
TOTALS = Totals(
    Frequencies.of(PAIRS & HEAD_PART, FREQUENCY),
    Frequencies.of(PAIRS & NOUN_PART, FREQUENCY),
    np.array([[COUNTS[name].to_numpy().sum() for name in PATTERN_COLUMNS]]),
)


def named(values):
    return pytest.approx(dict(zip(NAMES, values, strict=True)))


def test_pmi():
    assert named(count_measures(COUNTS, TOTALS)["pmi"]) == {
        "spill bean": log2(16 * 4 / (8 * 6)),
        "spill milk": 1,
        "eat bean": log2(16 * 2 / (8 * 6)),
        "eat pea": 1,
    }


def test_syntactic_fixedness():
    # Of all 16 uses, 8 have pattern 7, 3 have pattern 9, and 5 have pattern 10.
    assert named(count_measures(COUNTS, TOTALS)["syntactic_fixedness"]) == {
        "spill bean": 1,
        "spill milk": log2(16 / 5),
        "eat bean": 0.5 * log2(8 / 5),
        "eat pea": 0.5 * log2(8 / 3),
    }


def test_lexical_fixedness_with_the_nearest_word_of_the_same_part(monkeypatch):
    monkeypatch.setattr(variants, "NEIGHBOURS", 2)
    vectors = Vectors.of("spill eat bean pea milk".split(), np.eye(5) + 1)
    swapped = variants.variants_of(PAIRS, words(), vectors)
    own = NAMES.index("spill bean")
    assert set(map(name_of, swapped[own][:3])) == {"spill pea", "spill milk", "eat bean"}
    pmi = count_measures(COUNTS, TOTALS)["pmi"]
    found = variant_measures(pmi, swapped, Frequencies.of(PAIRS, FREQUENCY), TOTALS)
    values = [log2(4 / 3), 0, 1, log2(2 / 3)]  # its own, and those of the three variants
    mean = sum(values) / 4
    deviation = sqrt(sum((value - mean) ** 2 for value in values) / 4)
    assert found["lexical_fixedness"][own] == pytest.approx((values[0] - mean) / deviation)
    assert found["variants_seen"][own] == pytest.approx(2 / 3)


def test_neighbours_are_the_nearest_by_cosine(monkeypatch):
    monkeypatch.setattr(variants, "NEIGHBOURS", 1)
    matrix = np.array([[1, 0], [0, 1], [1, 0], [9, 1], [0.1, 1]])
    swapped = variants.variants_of(
        PAIRS, words(), Vectors.of("spill eat bean pea milk".split(), matrix)
    )
    assert [*map(name_of, swapped[NAMES.index("spill bean")])] == ["spill pea", "eat bean"]


def test_a_pair_without_variants_is_not_fixed():
    assert lexical_fixedness(np.array([3.0]), np.array([[np.nan, np.nan]])).tolist() == [0]


def test_overall_fixedness():
    combined = overall_fixedness(np.array([0.0, 4, 1]), np.array([3.0, 1, 2]))
    assert combined == pytest.approx([0.6, 0.4, 0.6 * 0.5 + 0.4 * 0.25])


def test_kinship_leaves_out_the_pairs_own_idiom():
    entries = [Entry("spill the beans", alternatives=("spill your beans",)), Entry("count beans")]
    kinship = kinship_measures(PAIRS, lexicon_pairs(Lexicon(entries), words()))
    expected = {"spill bean": 1, "spill milk": 0, "eat bean": 2, "eat pea": 0}
    assert named(np.expm1(kinship["idioms_of_noun"])) == expected
