"""The statistics of a study. Gries's DP is summed in SQL; see `frequencies`."""

from collections.abc import Sequence
from math import erfc, log, log2, sqrt

_Z = 1.959963984540054  # the normal quantile for 95%
_FOR_ZERO = 0.5


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    centre = successes + _Z**2 / 2
    reach = _Z * sqrt(successes * (trials - successes) / trials + _Z**2 / 4)
    low, high = ((centre + sign * reach) / (trials + _Z**2) for sign in (-1, 1))
    return max(low, 0.0), min(high, 1.0)


def per_million(uses: int, words: int) -> float | None:
    return 1e6 * uses / words if words else None


def log_likelihood(uses: int, words: int, other_uses: int, other_words: int) -> float:
    """G² of the whole two-by-two table: the idiom and all else, in each of two corpora."""
    rate = (uses + other_uses) / (words + other_words)
    cells = (
        (uses, words * rate),
        (other_uses, other_words * rate),
        (words - uses, words * (1 - rate)),
        (other_words - other_uses, other_words * (1 - rate)),
    )
    return max(2 * sum(seen * log(seen / due) for seen, due in cells if seen > 0 and due > 0), 0.0)


def p_value(statistic: float) -> float:
    """The upper tail of χ² with one degree of freedom."""
    return erfc(sqrt(statistic / 2))


def log_ratio(
    uses: int, words: int, other_uses: int, other_words: int
) -> tuple[float, float, float]:
    """log₂ of the ratio of two rates, and the ends of its 95% Wald interval."""
    count, other = uses or _FOR_ZERO, other_uses or _FOR_ZERO
    ratio = log2(count * other_words / (other * words))
    reach = _Z * sqrt(max(1 / count - 1 / words + 1 / other - 1 / other_words, 0)) / log(2)
    return ratio, ratio - reach, ratio + reach


def holm(p_values: Sequence[float]) -> list[float]:
    """Bounds the chance of any false finding."""
    adjusted, floor = [0.0] * len(p_values), 0.0
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[place] = floor = min(max(floor, (len(p_values) - rank) * p_values[place]), 1.0)
    return adjusted


def benjamini_hochberg(p_values: Sequence[float]) -> list[float]:
    """Bounds the expected share of false findings."""
    adjusted, ceiling = [0.0] * len(p_values), 1.0
    ranked = list(enumerate(sorted(range(len(p_values)), key=p_values.__getitem__), 1))
    for rank, place in reversed(ranked):
        adjusted[place] = ceiling = min(ceiling, len(p_values) * p_values[place] / rank)
    return adjusted


CORRECTIONS = {"holm": holm, "fdr": benjamini_hochberg}


def log_dice(together: float, first: float, second: float) -> float:
    return 14 + log2(2 * together / (first + second))
