"""PMI, and the lexical and syntactic fixedness of Fazly, Cook and Stevenson (2009), in bits."""

import numpy as np

from idiomspark.classifiers.learner import Floats

_SYNTACTIC_WEIGHT = 0.6


def pmi(frequency: Floats, head: Floats, noun: Floats, total: Floats) -> Floats:
    """`head`, `noun` and `total` count the pairs of one shape: with that head, that noun, all."""
    return np.log2(frequency / head * (total / noun))


def lexical_fixedness(own: Floats, variants: Floats) -> Floats:
    """The z-score of each PMI among itself and its row of `variants`, where NaN is none."""
    together = np.column_stack([own, variants])
    spread = np.nanstd(together, axis=1)
    return (own - np.nanmean(together, axis=1)) / np.where(spread > 1e-9, spread, np.inf)


def syntactic_fixedness(patterns: np.ndarray, usual: np.ndarray) -> Floats:
    """The Kullback-Leibler divergence of each row of pattern counts from its row of `usual`."""
    own, usual = (counts / counts.sum(axis=1, keepdims=True) for counts in (patterns, usual))
    ratios = np.divide(own, usual, out=np.ones_like(own), where=own > 0)
    return np.vecdot(own, np.log2(ratios))


def overall_fixedness(lexical: Floats, syntactic: Floats) -> Floats:
    """Their combination of the two, each scaled to the range from 0 to 1."""
    lexical, syntactic = ((x - x.min()) / (np.ptp(x) or 1) for x in (lexical, syntactic))
    return _SYNTACTIC_WEIGHT * syntactic + (1 - _SYNTACTIC_WEIGHT) * lexical
