"""The matches of a block, as arrays, and the choice among those that overlap."""

from typing import NamedTuple

import numpy as np

from idiomspark.matching import variation as v
from idiomspark.matching.table import Mask
from idiomspark.text.normalise import Indices
from idiomspark.text.ragged import starts_of


class Matches(NamedTuple):
    """Item i of each array is about match i, but for `words`."""

    first: Indices  # tokens, both included
    last: Indices
    entry: Indices
    changes: Indices
    weak: Mask
    pattern: Indices
    size: Indices
    words: Indices  # the tokens of the idioms' own words, `size` for each match

    def where(self, kept: Mask) -> "Matches":
        *columns, words = self
        return Matches(*(c[kept] for c in columns), words[np.repeat(kept, self.size)])  # type: ignore[call-arg,arg-type]

    def any_word(self, flags: np.ndarray) -> np.ndarray:
        """For each match, the bitwise or of its words' flags."""
        return np.bitwise_or.reduceat(flags, starts_of(self.size))


def without_overlaps(matches: Matches) -> Matches:
    """Of matches that share a word, keeps the one that comes first by `_precedence`."""
    is_shared = np.bincount(matches.words).take(matches.words) > 1
    contested = matches.any_word(is_shared)
    rivals = matches.where(contested)
    words, starts = rivals.words.tolist(), starts_of(rivals.size)
    order = _precedence(rivals)
    taken: set[int] = set()
    won = np.zeros(len(order), bool)
    bounds = zip(starts[order].tolist(), (starts + rivals.size)[order].tolist(), strict=True)
    for rival, (start, end) in zip(order.tolist(), bounds, strict=True):
        if taken.isdisjoint(own := words[start:end]):
            taken.update(own)
            won[rival] = True
    kept = ~contested
    kept[contested] = won
    return matches.where(kept)


def _precedence(matches: Matches) -> Indices:
    changes = matches.changes
    keys = (
        changes & v.SWAPPED,
        -matches.size,
        matches.weak,
        _bit_count(changes & v.LOOSE),
        _bit_count(changes),
        matches.first,
        matches.entry,
        changes,
        matches.last,
        matches.pattern,
    )
    return np.lexsort(keys[::-1])


def _bit_count(changes: Indices) -> Indices:
    return (changes[:, None] >> np.arange(len(v.NAMES)) & 1).sum(axis=1)
