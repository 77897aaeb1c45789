"""Precision, recall and F of scored pairs. Pairs with equal scores are never parted."""

from typing import NamedTuple

import numpy as np

_RESAMPLES = 1000
_PLACES = 12  # so that rounding errors part no equal F


class Point(NamedTuple):
    """What calling every pair with `score >= threshold` a paraphrase gives."""

    threshold: float
    precision: float
    recall: float
    f: float


class Curve(NamedTuple):
    """The fields of `Point`, for each distinct score from the highest down."""

    threshold: np.ndarray
    precision: np.ndarray
    recall: np.ndarray
    f: np.ndarray

    def point(self, number: int) -> Point:
        return Point(*(float(column[number]) for column in self))


def curve(scores: np.ndarray, labels: np.ndarray) -> Curve:
    from sklearn.metrics import precision_recall_curve

    if labels.any():
        precision, recall, thresholds = precision_recall_curve(labels, scores)
        precision, recall = precision[:-1], recall[:-1]  # the last point has no threshold
    else:  # as in a small bootstrap sample
        thresholds = np.unique(scores)
        precision = recall = np.zeros(len(thresholds))
    f = 2 * precision * recall / np.where(recall > 0, precision + recall, 1)
    return Curve(*(column[::-1] for column in (thresholds, precision, recall, f.round(_PLACES))))


def highest_f(scores: np.ndarray, labels: np.ndarray) -> Point:
    """Of equal points, the one with the highest threshold."""
    points = curve(scores, labels)
    return points.point(int(points.f.argmax()))


def at_threshold(scores: np.ndarray, labels: np.ndarray, threshold: float) -> Point:
    from sklearn.metrics import precision_recall_fscore_support

    called = scores >= threshold
    *figures, _ = precision_recall_fscore_support(labels, called, average="binary", zero_division=0)
    return Point(threshold, *map(float, figures))


def average_precision(scores: np.ndarray, labels: np.ndarray) -> float:
    from sklearn.metrics import average_precision_score

    return float(average_precision_score(labels, scores))


def resampled_highest_f(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Over bootstrap samples of the pairs, which are the same for every method."""
    random = np.random.default_rng(0)
    samples = (random.integers(len(labels), size=len(labels)) for _ in range(_RESAMPLES))
    return np.array([highest_f(scores[sample], labels[sample]).f for sample in samples])


def bootstrap_p(first: np.ndarray, second: np.ndarray) -> float:
    """Two-sided, from two methods' figures on the same bootstrap samples."""
    against = min((first <= second).sum(), (first >= second).sum())
    return min(1.0, float(2 * (against + 1) / (len(first) + 1)))


def paired_t_p(first: np.ndarray, second: np.ndarray) -> float:
    """Two-sided paired t-test on whether each of two methods decided each pair rightly."""
    from scipy.stats import ttest_1samp

    differences = first.astype(float) - second
    if not np.ptp(differences):
        return float(len(differences) < 2 or not differences[0])
    return float(ttest_1samp(differences, 0).pvalue)
