"""`best`: a logistic regression over the encoder's view of two definitions and their polarity."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from idiomspark.paraphrase.definitions import count, words_of
from idiomspark.paraphrase.encoding import Encoded, encode
from idiomspark.paraphrase.gloss import glosses, lemma
from idiomspark.paraphrase.opposites import Polarities
from idiomspark.paraphrase.similarity import Cosines, MethodContext, Settings, unstandardised
from idiomspark.records import Definition
from idiomspark.text.english.wordlists import is_light, is_negated

FEATURES = ("meaning", "words", "polarity", "most_covered", "least_covered", "clash", "negation")
_CANDIDATE_WEIGHTS = (0.8, 0.05, 0.15)
_MOST_SENSES = 4
_INVERSE_PENALTY = 0.1
# Labelled pairs hold few near opposites, but among all pairs of a lexicon they are the main error.
_WEAKEST_CLASH = -3.0


class Comparison:
    """Gives `FEATURES` for the nearest two senses. The first three pick the candidates.

    `texts` are the senses of all definitions, and `senses` says how many each one has.
    """

    def __init__(self, texts: list[list[str]], senses: np.ndarray, encoded: Encoded) -> None:
        lemmas = count([{lemma(word) for word in text if not is_light(word)} for text in texts])
        self._polarities = Polarities(texts)
        self._cosines = Cosines(encoded.texts, lemmas.matrix, self._polarities.matrix)
        self._negated = np.array([is_negated(text) for text in texts])
        self._words, self._spans = encoded.words, encoded.spans
        self._senses, self._starts = senses, senses.cumsum() - senses
        self.meanings = encoded.texts[self._starts]  # of each definition's first sense

    def pairs(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        left, right = self._nearest_senses(left, right)
        covered = self._covered(left, right)
        clash = self._polarities.clash(left, right)
        negation = self._negated[left] != self._negated[right]
        return np.column_stack([self._cosines.pairs(left, right), covered, clash, negation])

    def block(self, rows: slice, weights: tuple[float, ...]) -> np.ndarray:
        starts, senses = self._starts[rows], self._senses[rows]
        nearest = np.full((len(starts), len(self._starts)), -np.inf)
        for sense in range(senses.max()):
            have = senses > sense
            alike = self._cosines.block(starts[have] + sense, _CANDIDATE_WEIGHTS)
            nearest[have] = np.maximum(nearest[have], np.maximum.reduceat(alike, self._starts, 1))
        return nearest

    def _nearest_senses(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        meanings = self._cosines.matrices[0]
        chosen, highest = np.zeros((2, len(left)), int), np.full(len(left), -np.inf)
        for one, other in product(range(_MOST_SENSES), repeat=2):
            have = np.flatnonzero((self._senses[left] > one) & (self._senses[right] > other))
            senses = np.array([self._starts[left[have]] + one, self._starts[right[have]] + other])
            alike = (meanings[senses[0]] * meanings[senses[1]]).sum(axis=1)
            nearer = alike > highest[have]
            chosen[:, have[nearer]], highest[have[nearer]] = senses[:, nearer], alike[nearer]
        return chosen

    def _covered(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """How well each text's words find a counterpart in the other; the better side first."""
        covered = np.zeros((len(left), 2), np.float32)
        starts, lengths = self._spans[:, 0], np.diff(self._spans)[:, 0]
        shapes = np.column_stack([lengths[left], lengths[right]])
        for shape in np.unique(shapes, axis=0):  # pairs of one shape are multiplied at once
            same = (shapes == shape).all(axis=1)
            first, second = (
                self._unit_words(starts[side[same], None] + np.arange(length))
                for side, length in zip((left, right), shape, strict=True)
            )
            alike = first @ second.mT
            covered[same] = np.column_stack([alike.max(axis).mean(axis=1) for axis in (1, 2)])
        return np.sort(covered)[:, ::-1]

    def _unit_words(self, positions: np.ndarray) -> np.ndarray:
        words = self._words[positions].astype(np.float32)
        return words / np.sqrt(np.vecdot(words, words))[..., None]


def features(definitions: Sequence[Definition], context: MethodContext) -> Comparison:
    senses = [_senses(definition) for definition in definitions]
    texts = glosses([sense for found in senses for sense in found])
    return Comparison(texts, np.array([len(found) for found in senses]), encode(texts, context))


def _senses(definition: Definition) -> list[Definition]:
    """Semicolons part senses: "to die; to fail"."""
    idiom, text = definition
    parts = text.split(";", _MOST_SENSES - 1)
    if len(parts) == 1:
        return [definition]
    worded = [part for part, words in zip(parts, words_of(parts), strict=True) if words]
    return [Definition(idiom, part) for part in worded] or [definition]


def fit(pairs: np.ndarray, labels: np.ndarray) -> Settings:
    from sklearn.linear_model import LogisticRegression

    weights, intercept = unstandardised(LogisticRegression(C=_INVERSE_PENALTY), pairs, labels)
    named = dict(zip(FEATURES, weights, strict=True))
    named["clash"] = min(named["clash"], _WEAKEST_CLASH)
    return Settings(tuple(named.values()), intercept, logistic=True)
