"""Finds, with array operations alone, where a pattern's words stand in order within their gaps.

Take "spill the beans" in "she spilled all the old beans":

1. Each pattern is tried only at its anchor, the word that is rarest in the block. Say "beans".
2. A cheap test drops the try unless the anchor's neighbours in the pattern may be near.
3. The walk goes right, where this pattern has nothing, and then left. "old", "the" and "all" are
   of classes that the gap allows, so it passes them, and "spilled" ends the pattern.

The result is the tokens of "spilled" and "beans". Whether "all the old" is in a possible order is
for `Gap.judge`. A gap never holds a form of either word beside it, so the result does not depend
on the anchor, and the work is linear in the text.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from idiomspark.matching.gaps import MAX_GAP
from idiomspark.matching.table import Mask, PatternTable
from idiomspark.text.normalise import Bytes, Indices
from idiomspark.text.ragged import ranges, starts_of

_MAX_TRIES = 1 << 20  # per round, which bounds memory on text made of nothing but idiom words
_REACH = MAX_GAP + 1
_RANK_BITS = 8
_NEVER_RAREST = 1 << 40


class Alignments(NamedTuple):
    pattern: Indices
    words: Indices  # the tokens of each alignment's words, end to end


class _Steps(NamedTuple):
    """The words that a walk has found."""

    tries: Indices
    element: Indices
    token: Indices


class Scanner:
    def __init__(self, table: PatternTable) -> None:
        self._table = table
        # For the cheap test, each term has one bit of 64, and a form has those of its terms.
        bits = np.uint64(1) << (np.arange(len(table.term_sizes)) % 64).astype(np.uint64)
        bits[table.is_wildcard] = 0
        self._signature = np.zeros(len(table.forms), np.uint64)
        np.bitwise_or.at(self._signature, table.members, bits[table.owners])
        own = bits[table.term]
        self._needs_after = np.where(table.is_last, np.uint64(0), np.roll(own, -1))
        self._needs_before = np.where(table.rank == 0, np.uint64(0), np.roll(own, 1))

    def scan(self, forms: Indices, classes: Bytes) -> Alignments:
        """Each token's number in the table's `forms`, and its class. Both ends are barriers."""
        anchors, counts = self._anchors(forms)
        starts = starts_of(counts)
        tokens = np.flatnonzero((counts > 0).take(forms))
        nearby = self._nearby(forms)
        tries = counts.take(forms[tokens])
        rounds = np.searchsorted(np.cumsum(tries), np.arange(_MAX_TRIES, tries.sum(), _MAX_TRIES))
        found = []
        for some, times in zip(np.split(tokens, rounds), np.split(tries, rounds), strict=True):
            at = np.repeat(some, times)
            element = anchors.take(ranges(starts.take(forms[some]), times))
            missing = self._needs_before.take(element) & ~nearby.take(at)
            missing |= self._needs_after.take(element) & ~nearby.take(at + (_REACH + 1))
            kept = np.flatnonzero(missing == 0)
            found.append(self._align(element[kept], at[kept], forms, classes))
        return Alignments(*map(np.concatenate, zip(*found, strict=True)))

    def _nearby(self, forms: Indices) -> NDArray[np.uint64]:
        """Item i has the bits of the `_REACH` tokens before token i."""
        padding = np.zeros(_REACH, np.uint64)
        nearby = np.concatenate([padding, self._signature.take(forms), padding])
        for span in (1, 2, 4):
            nearby = nearby[:-span] | nearby[span:]
        return nearby

    def _anchors(self, forms: Indices) -> tuple[Indices, Indices]:
        """The elements to try at each form, grouped by form, and how many each form has."""
        table = self._table
        frequency = np.bincount(forms, minlength=len(table.forms))
        uses = np.bincount(table.owners, frequency[table.members], len(table.term_sizes))
        uses = np.where(table.is_wildcard, _NEVER_RAREST, uses.astype(np.intp))
        rarest = np.minimum.reduceat(uses[table.term] << _RANK_BITS | table.rank, table.starts)
        elements = (table.starts + rarest % (1 << _RANK_BITS))[rarest >> _RANK_BITS > 0]
        terms = table.term[elements]
        members = table.members[ranges(table.term_starts[terms], table.term_sizes[terms])]
        anchors = np.repeat(elements, table.term_sizes[terms])[np.argsort(members)]
        return anchors, np.bincount(members, minlength=len(table.forms))

    def _align(self, element: Indices, at: Indices, forms: Indices, classes: Bytes) -> Alignments:
        table = self._table
        tries = np.arange(len(at))
        anchors = _Steps(tries, element, at)
        whole, rightward = self._walk(anchors, +1, forms, classes)
        tries = tries[whole]
        whole, leftward = self._walk(_Steps(tries, element[tries], at[tries]), -1, forms, classes)
        tries = tries[whole]
        pattern = table.pattern[element[tries]]
        places = np.full(len(at), -1)
        places[tries] = starts_of(table.sizes[pattern])
        words = np.empty(table.sizes[pattern].sum(), np.intp)
        for steps in (anchors, *rightward, *leftward):
            kept = np.flatnonzero(places[steps.tries] >= 0)
            words[places[steps.tries[kept]] + table.rank[steps.element[kept]]] = steps.token[kept]
        return Alignments(pattern, words)

    def _walk(
        self, anchors: _Steps, step: int, forms: Indices, classes: Bytes
    ) -> tuple[Mask, list[_Steps]]:
        """Which tries reach their pattern's end in this direction, and the words on the way."""
        table = self._table
        is_end = table.is_last if step > 0 else table.rank == 0
        whole = is_end[anchors.element]
        live = np.flatnonzero(~whole)
        element, token = anchors.element[live], anchors.token[live]
        passed = np.zeros(len(live), np.intp)
        found = []
        while len(live):
            token = token + step
            form, letter = forms.take(token), classes.take(token)
            fits = table.accepts(element + step, form, letter)
            gap = table.gap.take(element + (step > 0))  # a gap belongs to the word after it
            goes_on = ~fits & table.allows[gap, letter] & (passed < table.longest.take(gap))
            some = np.flatnonzero(goes_on)
            goes_on[some] = ~table.accepts(element[some], form[some], letter[some])
            element = element + step * fits
            passed = np.where(fits, 0, passed + 1)
            found.append(_Steps(anchors.tries[live[fits]], element[fits], token[fits]))
            ended = fits & is_end.take(element)
            whole[live[ended]] = True
            some = np.flatnonzero(goes_on | (fits & ~ended))
            live, element, token, passed = live[some], element[some], token[some], passed[some]
        return whole, found
