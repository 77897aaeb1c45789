"""Definitions, their words, and the words' tf·idf weights."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from idiomspark.lexicon.entries import Sense
from idiomspark.text.english.morphology import lemma_of
from idiomspark.text.english.wordclasses import CLOSED_CLASS
from idiomspark.text.english.wordlists import is_light
from idiomspark.text.tokens import split_words

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_SPELLED_OUT = {"n't": "not", "ca": "can", "wo": "will"}


class Counts(NamedTuple):
    terms: list[str]
    matrix: "csr_array"  # a row for each text and a column for each term


def words_of(texts: Iterable[str], dropped: Collection[str] = ()) -> list[list[str]]:
    """Lower-case words, without punctuation."""
    return [
        [
            _SPELLED_OUT.get(word, word)
            for word in words
            if word[-1].isalnum() and word not in dropped
        ]
        for words in split_words(texts)
    ]


def plain_words(sense: Sense) -> str:
    """The sense's plain phrase, or else its definition."""
    return sense.plain_words or sense.definition


def content_lemmas(texts: Iterable[str]) -> list[set[str]]:
    return [{lemma_of(word) for word in words if not is_light(word)} for words in words_of(texts)]


def codes_of(values: Iterable[Hashable]) -> np.ndarray:
    """Equal numbers for equal values, and 0 for None."""
    codes: dict[Hashable, int] = {None: 0}
    return np.array([codes.setdefault(value, len(codes)) for value in values])


def count(texts: Sequence[Iterable[str]]) -> Counts:
    from scipy.sparse import csr_array

    terms = sorted({term for text in texts for term in text})
    column = {term: index for index, term in enumerate(terms)}
    cells = [(row, column[term]) for row, text in enumerate(texts) for term in text]
    rows, columns = np.array(cells, np.int32).reshape(-1, 2).T
    shape = len(texts), len(terms)
    return Counts(terms, csr_array((np.ones(len(rows)), (rows, columns)), shape=shape))


def idf(texts: int, frequencies: np.ndarray) -> np.ndarray:
    """At least 1, so that a word still counts in a tiny lexicon where every text has it."""
    return 1 + np.log((texts + 1) / (frequencies + 1))


def tf_idf(texts: Sequence[Iterable[str]]) -> Counts:
    """The root of each lemma's idf, once in a text: what a definition repeats is its own idiom."""
    terms, matrix = count([[_term(word) for word in text] for text in texts])
    matrix.data = np.sqrt(idf(len(texts), np.bincount(matrix.indices)))[matrix.indices]
    return Counts(terms, matrix)


def word_weights(texts: Sequence[Iterable[str]], weights: Counts) -> Counts:
    """The words as written, each with its lemma's weight, since a lemma may have no vector."""
    weight_of = dict(zip(weights.matrix.indices.tolist(), weights.matrix.data, strict=True))
    column = {term: index for index, term in enumerate(weights.terms)}
    words, matrix = count(texts)
    matrix.data = np.array([weight_of[column[_term(word)]] for word in words])[matrix.indices]
    return Counts(words, matrix)


def _term(word: str) -> str:
    return word if word in CLOSED_CLASS else lemma_of(word) or word
