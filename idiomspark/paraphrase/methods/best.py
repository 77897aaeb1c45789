"""`best`: a logistic regression over the encoder's view of two definitions, and their stances."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from idiomspark.paraphrase.definitions import count, words_of
from idiomspark.paraphrase.encoding import Encoded, encode
from idiomspark.paraphrase.gloss import glosses, lemma
from idiomspark.paraphrase.opposites import stances
from idiomspark.paraphrase.similarity import Cosines, Resources, Settings, unit_rows, unstandardised
from idiomspark.records import Definition
from idiomspark.text.english.wordlists import is_light, is_negated

FEATURES = ("meaning", "words", "stances", "most_covered", "least_covered", "clash", "negation")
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
        signs = [stances(text) for text in texts]
        matters, signed = count(signs)
        cells = zip(*signed.tocoo().coords, strict=True)
        signed.data = np.array([signs[row][matters[column]] for row, column in cells], float)
        self._cosines = Cosines(encoded.texts, lemmas.matrix, signed)
        self._negated = np.array([is_negated(text) for text in texts])
        self._words, self._spans = encoded.words, encoded.spans
        self._senses, self._starts = senses, senses.cumsum() - senses

    def pairs(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        left, right = self._nearest_senses(left, right)
        covered = [self._covered(*pair) for pair in zip(left, right, strict=True)]
        clash, negation = self._clash(left, right), self._negated[left] != self._negated[right]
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

    def _clash(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """Of the matters on which the longer text differs, the share on which it is opposed."""
        stated = self._cosines.matrices[2]
        both, sizes = stated[left] * stated[right], np.diff(stated.indptr)
        differing = np.maximum(sizes[left], sizes[right]) - (both > 0).sum(axis=1)
        return (both < 0).sum(axis=1) / np.maximum(differing, 1)

    def _covered(self, left: int, right: int) -> list[float]:
        """How well each text's words find a counterpart in the other; the better side first."""
        first, second = (
            unit_rows(self._words[slice(*self._spans[side])].astype(np.float32))
            for side in (left, right)
        )
        alike = first @ second.T
        return sorted([alike.max(axis=1).mean(), alike.max(axis=0).mean()], reverse=True)


def features(definitions: Sequence[Definition], resources: Resources) -> Comparison:
    senses = [_senses(definition) for definition in definitions]
    texts = glosses([sense for found in senses for sense in found])
    return Comparison(texts, np.array([len(found) for found in senses]), encode(texts, resources))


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
