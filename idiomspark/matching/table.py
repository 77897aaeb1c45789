"""The patterns of a lexicon as arrays, which are quick to search and small to broadcast.

The elements of all patterns lie end to end. With "spill the beans" and its passive:

    element   0       1              2       3
    pattern   0       0              1       1
    rank      0       1              0       1
    term      spill   beans          beans   spill (participles)
    gap       none    direct_object  none    passive

A term is a dictionary word with the forms that it may take; many elements share one.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from idiomspark.matching import variation as v
from idiomspark.matching.patterns import Pattern
from idiomspark.text.english import morphology
from idiomspark.text.normalise import Indices
from idiomspark.text.ragged import starts_of
from idiomspark.text.tokens import Keys
from idiomspark.text.vocabulary import KeyIndex

Mask = NDArray[np.bool_]
_SPREAD = np.uint64(0x9E3779B97F4A7C15)  # odd, so that different pairs keep different keys


def class_set(letters: str) -> Mask:
    """Indexed by a class letter's byte."""
    table = np.zeros(128, bool)
    table[list(letters.encode())] = True
    return table


class PatternTable:
    """`forms` lists every form of every term. Its first, "", stands for any other token."""

    def __init__(self, patterns: Sequence[Pattern]) -> None:
        elements = [element for pattern in patterns for element in pattern.elements]
        self.sizes = np.array([len(pattern.elements) for pattern in patterns], np.intp)
        self.starts = starts_of(self.sizes)

        # By element:
        self.pattern = np.repeat(np.arange(len(patterns)), self.sizes)
        self.rank = np.arange(len(elements)) - self.starts[self.pattern]
        self.is_last = self.rank == self.sizes[self.pattern] - 1
        terms: dict[tuple[str, frozenset[str]], int] = {}
        gaps: dict = {}
        self.term = np.array(
            [terms.setdefault((e.text, e.forms), len(terms)) for e in elements], np.intp
        )
        self.gap = np.array([gaps.setdefault(e.gap, len(gaps)) for e in elements], np.intp)

        # By gap:
        self.gaps = list(gaps)
        self.longest = np.array([gap.longest for gap in gaps], np.intp)
        self.allows = np.array([class_set("".join(gap.classes)) for gap in gaps]).reshape(-1, 128)

        # By term, whose forms lie end to end in `members`:
        self.forms = ["", *sorted(frozenset().union(*(forms for _, forms in terms)))]
        numbers = {form: number for number, form in enumerate(self.forms)}
        self.term_sizes = np.array([len(forms) for _, forms in terms], np.intp)
        self.term_starts = starts_of(self.term_sizes)
        self.members = np.array([numbers[form] for _, forms in terms for form in forms], np.intp)
        self.owners = np.repeat(np.arange(len(terms)), self.term_sizes)
        self.is_swapped = np.array([not text for text, _ in terms], bool)
        self.families = self._families()
        self._pairs = KeyIndex(self._keys(self.owners, self.members))
        changes = [_word_change(text, form) for text, forms in terms for form in forms]
        self._changes = np.array([*changes, 0], np.intp)

    def _families(self) -> Indices:
        """A number for each form, which is the same for all the forms of a dictionary word."""
        own = ~self.is_swapped[self.owners]
        members, owners = self.members[own], self.owners[own]
        families = np.arange(len(self.forms))
        while True:
            lowest = np.full(len(self.term_sizes), len(self.forms))
            np.minimum.at(lowest, owners, families[members])
            if (families[members] == lowest[owners]).all():
                return families
            np.minimum.at(families, members, lowest[owners])

    def _keys(self, term: Indices, form: Indices) -> Keys:
        return (term * len(self.forms) + form + 1).astype(np.uint64) * _SPREAD

    def word_changes(self, element: Indices, form: Indices) -> Indices:
        return self._changes.take(self._pairs.rows(self._keys(self.term.take(element), form)))


def _word_change(dictionary: str, form: str) -> int:
    if form == dictionary or not dictionary:
        return 0
    if "'" in form or "'" in dictionary:
        return v.CONTRACTED
    return v.SPELLING if form in morphology.spellings(dictionary) else v.INFLECTED
