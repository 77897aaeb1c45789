"""Finds, with array operations alone, where a pattern's words stand in order within their gaps.

Take "spill the beans" in "she spilled all the old beans":

1. `Anchors` picks the pattern's rarest word, say "beans", and sees a form of "spill" near it.
2. The walk goes right, where this pattern has nothing, and then left. "old", "the" and "all" are
   of classes that the gap allows, so it passes them, and "spilled" ends the pattern.

The result is the tokens of "spilled" and "beans". Whether "all the old" is in a possible order is
for `Gap.judge`. A gap never holds a form of either word beside it, so the result does not depend
on the anchor, and the work is linear in the text.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from idiomspark.matching.anchors import Anchors, Tries
from idiomspark.matching.table import Mask, PatternTable
from idiomspark.text.normalise import Bytes, Indices
from idiomspark.text.ragged import starts_of

_TRIES_PER_WALK = 1 << 17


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
        self._anchors: Anchors | None = None
        self._recent = np.zeros(len(table.forms), np.intp)  # frequencies, the older ones halved

    def scan(self, forms: Indices, classes: Bytes) -> Alignments:
        """Each token's number in the table's `forms`, and its class. Both ends are barriers."""
        rounds = _joined(self._anchors_for(forms).tries(forms))
        found = [self._align(tries.element, tries.token, forms, classes) for tries in rounds]
        return Alignments(*map(np.concatenate, zip(*found, strict=True)))

    def _anchors_for(self, forms: Indices) -> Anchors:
        """Choosing them takes as long as scanning a block, so they are kept while they suit."""
        frequency = np.bincount(forms, minlength=len(self._table.forms))
        if self._anchors is None or not self._anchors.suit(frequency):
            self._recent = self._recent // 2 + frequency
            self._anchors = Anchors(self._table, self._recent, frequency)
        return self._anchors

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


def _joined(rounds: Iterable[Tries]) -> Iterator[Tries]:
    """A walk has a fixed cost, so it takes many rounds' tries at once."""
    held: list[Tries] = []
    for tries in rounds:
        if sum(len(earlier.token) for earlier in held) > _TRIES_PER_WALK:
            yield Tries(*map(np.concatenate, zip(*held, strict=True)))
            held = []
        held.append(tries)
    yield Tries(*map(np.concatenate, zip(*held, strict=True)))
