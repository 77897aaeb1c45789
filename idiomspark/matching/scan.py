"""Finds where a pattern's words stand in order within their gaps.

Take "spill the beans" in "she spilled all the old beans":

1. `Anchors` picks the pattern's rarest word, say "beans", and sees a form of "spill" near it.
2. The walk goes right, where this pattern has nothing, and then left. "old", "the" and "all" are
   of classes that the gap allows, so it passes them, and "spilled" ends the pattern.

The result is the tokens of "spilled" and "beans". Whether "all the old" is in a possible order is
for `Gap.judge`. A gap never holds a form of either word beside it, so the result does not depend
on the anchor, and the work is linear in the text.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from idiomspark.kernels import kernel, subroutine
from idiomspark.matching.anchors import Anchors, Probe
from idiomspark.matching.table import Mask, PatternTable, class_set
from idiomspark.text.english.wordclasses import OPEN_CLASSES
from idiomspark.text.normalise import Bytes, Indices

_TOKENS_AT_ONCE = 1 << 16  # bounds memory on text made of nothing but idiom words
_IS_OPEN = class_set(OPEN_CLASSES)
_LOW_BITS, _HIGH_BITS = np.uint64(0x0101010101010101), np.uint64(0x8080808080808080)


class Alignments(NamedTuple):
    pattern: Indices
    words: Indices  # the tokens of each alignment's words, end to end


class _Elements(NamedTuple):
    """What the walk needs of `PatternTable`, by element."""

    pattern: Indices
    rank: Indices
    size: Indices  # of its pattern
    first_member: Indices  # its forms are `members[first_member:end_member]`; none is a wildcard
    end_member: Indices
    gap: Indices  # the one before it


class Scanner:
    def __init__(self, table: PatternTable) -> None:
        self._table = table
        self._anchors: Anchors | None = None
        self._recent = np.zeros(len(table.forms), np.intp)  # frequencies, the older ones halved

    def scan(self, forms: Indices, classes: Bytes) -> Alignments:
        """Each token's number in the table's `forms`, and its class. Both ends are barriers."""
        table, anchors = self._table, self._anchors_for(forms)
        windows, found = anchors.windows(forms), []
        for first in range(0, len(forms), _TOKENS_AT_ONCE):
            some = forms[first : first + _TOKENS_AT_ONCE]
            tokens, slots = _tries(some, windows[first:], anchors.slot_bounds, *anchors.probes)
            tries = (tokens + first, anchors.element[slots])
            gaps = (table.allows, table.longest)
            found.append(_walk(*tries, forms, classes, self._elements, table.members, *gaps))
        return Alignments(*map(np.concatenate, zip(*found, strict=True)))

    @cached_property
    def _elements(self) -> _Elements:
        table = self._table
        first = table.term_starts[table.term]
        end = first + table.term_sizes[table.term]
        return _Elements(
            table.pattern, table.rank, table.sizes[table.pattern], first, end, table.gap
        )

    def _anchors_for(self, forms: Indices) -> Anchors:
        """Choosing them takes as long as scanning a block, so they are kept while they suit."""
        frequency = np.bincount(forms, minlength=len(self._table.forms))
        if self._anchors is None or not self._anchors.suit(frequency):
            self._recent = self._recent // 2 + frequency
            self._anchors = Anchors(self._table, self._recent, frequency)
        return self._anchors


@subroutine
def _share_a_byte(one: np.uint64, other: np.uint64) -> bool:
    """Whether the two have the same byte in some place."""
    difference = one ^ other
    return bool((difference - _LOW_BITS) & ~difference & _HIGH_BITS)


@kernel(compile_after=20_000)
def _tries(
    forms: Indices, windows: NDArray[np.uint64], slot_bounds: Indices, one: Probe, other: Probe
) -> tuple[Indices, Indices]:
    """The tokens and slots where both of an anchor's neighbours may be within reach."""
    most = 1
    for form in forms:
        most += slot_bounds[form + 1] - slot_bounds[form]
    tokens, slots, count = np.empty(most, np.int32), np.empty(most, np.int32), 0
    for token in range(len(forms)):
        for slot in range(slot_bounds[forms[token]], slot_bounds[forms[token] + 1]):
            seen = _share_a_byte(windows[token + one.shift[slot]], one.wanted[slot])
            if seen | (not one.needed[slot]):
                seen = _share_a_byte(windows[token + other.shift[slot]], other.wanted[slot])
                tokens[count], slots[count] = token, slot
                count += int(seen | (not other.needed[slot]))
    return tokens[:count].astype(np.intp), slots[:count].astype(np.intp)


@kernel(compile_after=30_000)
def _walk(
    tokens: Indices,
    anchors: Indices,
    forms: Indices,
    classes: Bytes,
    elements: _Elements,
    members: Indices,
    allows: Mask,
    longest: Indices,
) -> tuple[Indices, Indices]:
    """From each anchor element at its token, to both ends of its pattern."""
    pattern, rank, size, first_member, end_member, gaps = elements

    def accepts(element: int, token: int) -> bool:
        found = first_member[element] == end_member[element] and _IS_OPEN[classes[token]]
        for member in range(first_member[element], end_member[element]):
            found |= members[member] == forms[token]
        return found

    def neighbour(element: int, token: int, step: int) -> int:
        """The token of the next element in this direction, or -1."""
        gap, found = gaps[element + (step > 0)], -1
        for _ in range(longest[gap] + 1):
            token += step
            if accepts(element + step, token):
                found = token
                break
            if not allows[gap, classes[token]] or accepts(element, token):
                break
        return found

    room = 0
    for anchor in anchors:
        room += size[anchor]
    patterns, words = np.empty(len(anchors), np.intp), np.empty(room, np.intp)
    count = filled = 0
    for item in range(len(anchors)):
        anchor = anchors[item]
        words[filled + rank[anchor]] = token = tokens[item]
        for step in (1, -1):
            element, token = anchor, tokens[item]
            while token >= 0 and 0 <= rank[element] + step < size[anchor]:
                token = neighbour(element, token, step)
                element += step
                words[filled + rank[element]] = token
            if token < 0:
                break
        if token >= 0:
            patterns[count] = pattern[anchor]
            count, filled = count + 1, filled + size[anchor]
    return patterns[:count], words[:filled]
