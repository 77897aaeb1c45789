"""A pair's variants: the same with one word swapped for a neighbour in the word vectors."""

import numpy as np

from idiomspark.discovery.pairs import (
    ADJECTIVE_NOUN,
    NOUN_BITS,
    NOUN_MASK,
    PREPOSITION_NOUN,
    VERB_SHAPES,
    WORD_MASK,
    parts_of,
)
from idiomspark.discovery.words import NONE, Words
from idiomspark.text.normalise import Indices
from idiomspark.vectors.table import Vectors

NEIGHBOURS = 50
NO_VARIANT = -1
_ROWS_AT_ONCE = 512
_KINDS_OF_WORD = ([*VERB_SHAPES], [PREPOSITION_NOUN], [ADJECTIVE_NOUN])


def vector_rows(numbers: np.ndarray, words: Words, vectors: Vectors) -> Indices:
    distinct, which = np.unique(numbers, return_inverse=True)
    return vectors.rows([words.spelling(number) or "?" for number in distinct.tolist()])[which]


def variants_of(pairs: np.ndarray, words: Words, vectors: Vectors) -> np.ndarray:
    """A row for each pair: with its noun swapped, then with its other word.

    Neighbours are drawn from the words that have the same part in some other of the `pairs`, so
    they are of the right class, and known to the corpus.
    """
    parts = parts_of(pairs)
    others = np.zeros((len(pairs), NEIGHBOURS), np.int64)
    for shapes in _KINDS_OF_WORD:
        chosen = np.isin(parts.shape, shapes)
        others[chosen] = _neighbours(parts.word[chosen], words, vectors)
    nouns = _neighbours(parts.noun, words, vectors)
    swapped = [
        pairs[:, None] & ~NOUN_MASK | nouns,
        pairs[:, None] & ~WORD_MASK | others << NOUN_BITS,
    ]
    return np.where(np.hstack([nouns, others]) == NONE, NO_VARIANT, np.hstack(swapped))


def _neighbours(numbers: np.ndarray, words: Words, vectors: Vectors) -> np.ndarray:
    """The nearest of the other `numbers` by cosine, in no order, and NONE where they run out."""
    distinct, which = np.unique(numbers, return_inverse=True)
    rows = vector_rows(distinct, words, vectors)
    pool = np.flatnonzero(vectors.has_vector[rows] & (distinct < len(words.spellings)))
    unit, count = vectors.unit[rows[pool]], min(NEIGHBOURS, len(pool) - 1)
    nearest = np.full((len(distinct), NEIGHBOURS), NONE, np.int64)
    for first in range(0, len(pool) if count > 0 else 0, _ROWS_AT_ONCE):
        batch = slice(first, first + _ROWS_AT_ONCE)
        distances = -unit[batch] @ unit.T
        np.fill_diagonal(distances[:, batch], np.inf)
        places = np.argpartition(distances, count - 1, axis=1)[:, :count]
        nearest[pool[batch], :count] = distinct[pool[places]]
    return nearest[which]
