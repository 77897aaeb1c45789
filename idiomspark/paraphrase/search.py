"""Finds idioms by meaning. Word vectors rank every sense, and an encoder may rerank the nearest."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from idiomspark.lexicon.entries import Entry, Lexicon, Sense
from idiomspark.paraphrase.definitions import idf, plain_words, words_of
from idiomspark.paraphrase.opposites import polarities
from idiomspark.paraphrase.similarity import unit_rows
from idiomspark.text.english.wordlists import is_light, is_negated
from idiomspark.vectors.table import Vectors

# From lists of words to unit vectors.
SentenceVectors = Callable[[Sequence[Sequence[str]]], np.ndarray]

_LIGHT_WEIGHT = 0.2
# A column for each of a sense's texts: its definition, its plain phrase and its idiom.
_WORD_SHARES = np.array(
    [
        [0.20, 0.15, 0.10],  # the whole meaning
        [0.20, 0.10, 0.00],  # the query, found in the text
        [0.10, 0.15, 0.00],  # the text, found in the query
    ]
)
# For the definition, the plain phrase and the nearer of the two. The rest is the word vectors'.
_ENCODER_SHARES = np.array([0.2, 0.25, 0.3])
_OTHER_POLARITY = 0.8
_LEAST_SCORE = 0.25
_RERANKED = 100


class Found(NamedTuple):
    entry: Entry
    sense: int | None  # from 1; None for an entry without a definition
    score: float


class SenseIndex:
    """An entry without a definition is judged by its name."""

    def __init__(self, lexicon: Lexicon, vectors: Vectors) -> None:
        senses = [
            (entry, number if entry.senses else None, sense)
            for entry in lexicon
            for number, sense in enumerate(entry.senses or [Sense(entry.idiom)], 1)
        ]
        definitions = words_of(sense.definition for _, _, sense in senses)
        phrases = words_of(plain_words(sense) for _, _, sense in senses)
        names = words_of(entry.idiom for entry, _, _ in senses)
        worded = [index for index, words in enumerate(definitions) if words]
        self._senses = [senses[index][:2] for index in worded]
        self._texts = [
            [texts[index] or definitions[index] for index in worded]
            for texts in (definitions, phrases, names)
        ]
        self._negated = np.array([list(map(is_negated, texts)) for texts in self._texts[:2]])
        self._words = _WordIndex([text for texts in self._texts for text in texts], vectors)

    def search(self, query: str, top: int, encoder: SentenceVectors | None = None) -> list[Found]:
        """Each entry's nearest sense, best first, with scores up to 1; none that is unrelated."""
        [asked] = words_of([query])
        if not asked or not self._senses:
            return []
        likeness = self._words.likeness(asked).reshape(*_WORD_SHARES.shape, -1)
        scores = np.tensordot(_WORD_SHARES, likeness)
        polarity = np.where((self._negated != is_negated(asked)).all(axis=0), _OTHER_POLARITY, 1)
        nearest = np.argsort(-scores * polarity, kind="stable")[: max(_RERANKED, 3 * top)]
        nearest = nearest[scores[nearest] > 0]
        scores = scores[nearest]
        meanings = [[texts[at] for at in nearest] for texts in self._texts[:2]]
        if encoder and len(nearest):
            encoded = encoder([asked, *chain(*meanings)])
            cosines = (encoded[1:] @ encoded[0]).reshape(len(meanings), -1)
            cosines = np.vstack([cosines, cosines.max(axis=0)])
            scores = (1 - _ENCODER_SHARES.sum()) * scores + _ENCODER_SHARES @ cosines
        signs = polarities(asked)
        opposed = [_opposed(signs, texts) for texts in zip(*meanings, strict=True)]
        scores *= np.where(opposed, 0, polarity[nearest])
        found: dict[str, Found] = {}
        for index in np.argsort(-scores, kind="stable"):
            if len(found) >= top or scores[index] < _LEAST_SCORE:
                break
            entry, number = self._senses[nearest[index]]
            found.setdefault(entry.idiom, Found(entry, number, round(float(scores[index]), 3)))
        return list(found.values())


def _opposed(signs: dict[str, int], texts: Sequence[list[str]]) -> bool:
    """Whether the texts mostly point the other way, as "very cheap" does from "expensive"."""
    theirs = chain.from_iterable(polarities(text).items() for text in texts)
    return sum(sign * signs.get(matter, 0) for matter, sign in theirs) < 0


class _WordIndex:
    """Texts as weighted bags of word vectors. None may be empty."""

    def __init__(self, texts: list[list[str]], vectors: Vectors) -> None:
        self._vectors, self._size = vectors, len(texts)
        self._frequencies = Counter(word for words in texts for word in dict.fromkeys(words))
        self._column = {word: index for index, word in enumerate(self._frequencies)}
        self._matrix, self._weights = self._weighted(list(self._column))
        # Texts of one length form a matrix of word numbers, which is quick to reduce.
        lengths = np.array([len(words) for words in texts])
        self._groups = []
        self._norms = np.zeros(len(texts), np.float32)
        weighted = self._matrix * self._weights[:, None]
        for length in np.unique(lengths):
            rows = np.flatnonzero(lengths == length)
            tokens = np.array([[self._column[word] for word in texts[row]] for row in rows]).T
            self._groups.append((rows, tokens))
            self._norms[rows] = np.linalg.norm(weighted[tokens].sum(axis=0), axis=1)

    def likeness(self, asked: list[str]) -> np.ndarray:
        """For each text: the cosine, the share of `asked` in it, and its share in `asked`."""
        counts = Counter(asked)
        matrix, weights = self._weighted(list(counts))
        weights *= list(counts.values())
        cosines = self._matrix @ unit_rows((weights @ matrix)[None])[0] * self._weights
        alike = np.maximum(self._matrix @ matrix.T, 0)
        for index, word in enumerate(counts):
            if word in self._column:  # a word without a vector still matches itself
                alike[self._column[word], index] = 1
        covered = alike.max(axis=1) * self._weights
        likeness = np.zeros((3, self._size))
        for rows, tokens in self._groups:
            likeness[:, rows] = (
                cosines[tokens].sum(axis=0) / np.maximum(self._norms[rows], 1e-9),
                alike[tokens].max(axis=0) @ weights / weights.sum(),
                covered[tokens].sum(axis=0) / self._weights[tokens].sum(axis=0),
            )
        return likeness

    def _weighted(self, words: list[str]) -> tuple[np.ndarray, np.ndarray]:
        weights = np.sqrt(idf(self._size, np.array([self._frequencies[word] for word in words])))
        weights[[is_light(word) for word in words]] *= _LIGHT_WEIGHT
        matrix = unit_rows(self._vectors.matrix[self._vectors.rows(words)])
        return matrix, weights.astype(np.float32)
