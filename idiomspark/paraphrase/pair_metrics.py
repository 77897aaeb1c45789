"""Precision, recall and F of scored pairs. Pairs with equal scores are never parted."""

from typing import NamedTuple

import numpy as np

_RESAMPLES = 1000


class Point(NamedTuple):
    """What calling every pair with `score >= threshold` a paraphrase gives."""

    threshold: float
    precision: float
    recall: float
    f: float


def curve(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """A row like `Point` for each distinct score, highest first."""
    thresholds, group = np.unique(-scores, return_inverse=True)
    right, called = np.bincount(group, labels).cumsum(), np.bincount(group).cumsum()
    true = labels.sum()
    columns = 0 - thresholds, right / called, right / max(true, 1), 2 * right / (called + true)
    return np.column_stack(columns)


def highest_f(scores: np.ndarray, labels: np.ndarray) -> Point:
    """Of equal points, the one with the highest threshold."""
    points = curve(scores, labels)
    return Point(*points[points[:, 3].argmax()].tolist())


def at_threshold(scores: np.ndarray, labels: np.ndarray, threshold: float) -> Point:
    reached = [point for point in curve(scores, labels).tolist() if point[0] >= threshold]
    return Point(threshold, *(reached[-1][1:] if reached else (0.0, 0.0, 0.0)))


def average_precision(scores: np.ndarray, labels: np.ndarray) -> float:
    _, precision, recall, _ = curve(scores, labels).T
    return float(precision @ np.diff(recall, prepend=0))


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
