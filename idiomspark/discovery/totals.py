"""The sums over all pairs that one pair's count is measured against."""

from typing import NamedTuple

import numpy as np

from idiomspark.classifiers.learner import Floats
from idiomspark.discovery.fixedness import pmi
from idiomspark.discovery.pairs import NOUN_MASK, SHAPE_SHIFT

# What is left of a pair without its noun, and without all but its shape and noun.
HEAD_PART, NOUN_PART = ~NOUN_MASK, -1 << SHAPE_SHIFT | NOUN_MASK


class Frequencies(NamedTuple):
    keys: np.ndarray  # ascending
    counts: np.ndarray

    @classmethod
    def of(cls, keys: np.ndarray, counts: np.ndarray) -> "Frequencies":
        """The counts of a key that repeats are added up."""
        distinct, which = np.unique(keys, return_inverse=True)
        return cls(distinct, np.bincount(which, counts, len(distinct)))

    def at(self, keys: np.ndarray) -> Floats:
        """Zero for a key that was not counted."""
        if not len(self.keys):
            return np.zeros(keys.shape)
        places = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[places] == keys, self.counts[places], 0.0)


class Totals(NamedTuple):
    heads: Frequencies  # by HEAD_PART
    nouns: Frequencies  # by NOUN_PART
    patterns: np.ndarray  # a row of counts for each shape

    def pmi(self, pairs: np.ndarray, frequency: Floats) -> Floats:
        """NaN for a pair that never occurs."""
        values, seen = np.full(pairs.shape, np.nan), frequency > 0
        pairs, all_pairs = pairs[seen], self.patterns.sum(axis=1)
        head, noun = self.heads.at(pairs & HEAD_PART), self.nouns.at(pairs & NOUN_PART)
        values[seen] = pmi(frequency[seen], head, noun, all_pairs[pairs >> SHAPE_SHIFT])
        return values
