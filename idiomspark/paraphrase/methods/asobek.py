"""ASOBEK (Eyecioglu and Keller 2015): a linear SVM over eight counts of overlap."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from idiomspark.paraphrase.definitions import count, words_of
from idiomspark.paraphrase.similarity import MethodContext, Settings, products, unstandardised
from idiomspark.records import Definition


class Overlaps:
    """For character bigrams and then for words: union, intersection, smaller set, larger set."""

    def __init__(self, texts: list[list[str]]) -> None:
        bigrams = [{a + b for word in words for a, b in pairwise(word)} for words in texts]
        self._sets = [count(bigrams).matrix, count([set(words) for words in texts]).matrix]
        self._sizes = [matrix.sum(axis=1) for matrix in self._sets]

    def pairs(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        columns = []
        for sets, sizes in zip(self._sets, self._sizes, strict=True):
            columns += _counts(sizes[left], sizes[right], (sets[left] * sets[right]).sum(axis=1))
        return np.column_stack(columns)

    def block(self, rows: slice, weights: tuple[float, ...]) -> np.ndarray:
        weight = iter(weights)
        total = np.zeros(1)
        for sets, sizes in zip(self._sets, self._sizes, strict=True):
            for counts in _counts(sizes[rows, None], sizes, products(sets, rows)):
                total = total + next(weight) * counts
        return total


def _counts(first: np.ndarray, second: np.ndarray, shared: np.ndarray) -> list[np.ndarray]:
    return [first + second - shared, shared, np.minimum(first, second), np.maximum(first, second)]


def features(definitions: Sequence[Definition], context: MethodContext) -> Overlaps:
    return Overlaps(words_of(d.text for d in definitions))


def fit(pairs: np.ndarray, labels: np.ndarray) -> Settings:
    from sklearn.svm import SVC

    # Unweighted, the hinge loss can settle on no weights at all, since most pairs are negative.
    return Settings(*unstandardised(SVC(kernel="linear", class_weight="balanced"), pairs, labels))
