from math import log, sqrt

import numpy as np
import pytest
from scipy.sparse import csr_array

from idiomspark.errors import UsageError
from idiomspark.paraphrase.methods import METHODS, builtin_settings, features_of, tune, wtmf
from idiomspark.paraphrase.methods.idiomsim import with_alpha
from idiomspark.paraphrase.similarity import MethodContext
from idiomspark.records import Definition
from idiomspark.vectors.table import Vectors

TEXTS = ["The cat, the cat sat.", "the dog sat", "the end"]
VECTORS = Vectors.of(["the", "cat", "dog", "sat"], np.array([[1, 1], [2, 0], [0, 1], [1, -1]]))
# the root of the idf of a word in one, two and all three texts
ONE, TWO, ALL = sqrt(1 + log(4 / 2)), sqrt(1 + log(4 / 3)), 1.0


def prepared(method, texts=TEXTS):
    definitions = [Definition(f"idiom {n}", text) for n, text in enumerate(texts)]
    return features_of(method, definitions, MethodContext(VECTORS))


def first_pair(method, texts=TEXTS):
    return prepared(method, texts).pairs(np.array([0]), np.array([1]))[0].tolist()


def cosine(a, b):
    return np.dot(a, b) / sqrt(np.dot(a, a) * np.dot(b, b))


LEXICAL = cosine([ALL, ONE, 0, TWO], [ALL, 0, ONE, TWO])


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("cos_sim", [3 / sqrt(9 * 3)]),
        ("lexical_sim", [LEXICAL]),
        ("idiomsim_ave", [LEXICAL, cosine([7 / 5, 1 / 5], [2 / 3, 1 / 3])]),
        ("idiomsim", [LEXICAL, cosine([1 + 2 * ONE + TWO, 1 - TWO], [1 + TWO, 1 + ONE - TWO])]),
        (
            "idiomsim_plus",
            [TWO**2 / (ONE**2 + TWO**2), cosine([2 * ONE + TWO, -TWO], [TWO, ONE - TWO])],
        ),
    ],
)
def test_features_match_the_written_out_formulas(method, expected):
    assert first_pair(method) == pytest.approx(expected)


def test_inflections_share_a_term_and_a_weight_but_keep_their_own_vectors():
    # "cat" is in one text, and "sit" in two. Neither "sit" nor "sits" has a vector.
    found = first_pair("idiomsim", ["cat cats sat", "dog sits", "end"])
    expected = [cosine([ONE, 0, TWO], [0, ONE, TWO]), cosine([2 * ONE + TWO, -TWO], [0, ONE])]
    assert found == pytest.approx(expected)


def test_function_words_are_not_lemmatised():
    assert first_pair("lexical_sim", ["was its", "be it"]) == [0]


def test_words_are_dropped_before_they_are_lemmatised():
    assert first_pair("idiomsim_plus", ["idioms", "idioms idiom"])[0] == pytest.approx(1)


def test_alpha_mixes_the_two_similarities():
    assert with_alpha(0.25).scores(np.array([[0.8, 0.4]])).tolist() == [0.7]


def test_alpha_and_threshold_follow_the_labels():
    # The first two pairs lead only where 0.6·α > 1 − α, which is from α = 0.625.
    pairs = np.array([[0, 0.6], [0, 0.9], [1, 0], [0.1, 0]])
    settings = tune("idiomsim", pairs, np.array([True, True, False, False]))
    assert (settings.weights, settings.threshold) == ((0.3, 0.7), 0.42)


def test_asobek_counts_bigrams_and_words():
    # {ca, at, sa} and {at, ra}; {cat, sat} and {a, rat, at}
    assert first_pair("asobek", ["cat sat", "a rat at"]) == [4, 1, 2, 3, 5, 0, 2, 3]


def test_asobek_learns_that_overlap_counts():
    texts = ["aa bb cc", "aa bb dd", "ee ff gg", "ee ff hh"]
    pairs = prepared("asobek", texts).pairs(np.array([0, 2, 0, 1]), np.array([1, 3, 2, 3]))
    labels = np.array([True, True, False, False])
    assert tune("asobek", pairs, labels).scores(pairs) == pytest.approx([1, 1, -1, -1], abs=0.01)


@pytest.mark.parametrize("width", [2, 12])  # fewer and more dimensions than a text has words
def test_a_wtmf_step_is_weighted_least_squares(width):
    random = np.random.default_rng(1)
    values = random.random((6, 9)) * (random.random((6, 9)) < 0.5)
    values[0] = 0
    fixed = random.standard_normal((9, width))
    for row, solved in zip(values, wtmf.solve(csr_array(values), fixed), strict=True):
        weighted = fixed.T * np.where(row > 0, 1, 0.01)
        assert solved == pytest.approx(
            np.linalg.solve(weighted @ fixed + 20 * np.eye(width), weighted @ row)
        )


def test_wtmf_relates_the_texts_of_a_tiny_lexicon(monkeypatch):
    monkeypatch.setattr(wtmf, "ITERATIONS", 3)
    texts = ["to earn money", "earning money", "extremely angry"]
    same, other = prepared("wtmf", texts).pairs(np.array([0, 0]), np.array([1, 2]))[:, 0]
    assert same > 0.8 > 0.3 > other


@pytest.mark.parametrize("method", ["cos_sim", "idiomsim_plus", "asobek"])
def test_blocks_agree_with_single_pairs(method):
    features, weights = prepared(method), builtin_settings(method).weights
    left, right = np.indices((3, 3)).reshape(2, -1)
    expected = features.pairs(left, right) @ weights
    assert features.block(slice(0, 3), weights).ravel() == pytest.approx(expected)


@pytest.mark.parametrize("texts", [["it is the", "this is it"], ["qq", "zz"]])
def test_texts_with_no_usable_word_score_zero(texts):
    assert first_pair("idiomsim_plus", texts) == [0, 0]


def test_every_method_ships_with_settings():
    assert [len(builtin_settings(m).weights) for m in METHODS] == [1, 1, 2, 2, 2, 8, 1, 7]


def test_an_unknown_method_is_refused():
    with pytest.raises(UsageError, match="choose from cos_sim"):
        prepared("table")
