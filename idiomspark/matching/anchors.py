"""Where in a block each pattern is worth trying. Nothing here changes what is found.

A pattern is tried only at its anchor, the word that is rarest in the text, and only if the words
beside the anchor may be within reach. To tell that quickly, each token gets a one-byte code that
all forms of a word share. Eight codes make one integer, so one comparison looks at eight tokens.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from idiomspark.matching.gaps import MAX_GAP
from idiomspark.matching.table import Mask, PatternTable
from idiomspark.text.normalise import Bytes, Indices, eight_bytes
from idiomspark.text.ragged import ranges, starts_of

_REACH = MAX_GAP + 1
_MAX_TRIES = 1 << 16  # per round, which keeps the arrays in the processor's cache
_RANK_BITS = 8
_NEVER_RAREST = 1 << 40
_OWN_CODES = 96  # the commonest words have a code each, and the others share the rest
_SLACK = 1.2
_NO_CODE = 255  # no token has it


class Tries(NamedTuple):
    element: Indices
    token: Indices


class _Probe(NamedTuple):
    """For each anchor, one of the words beside it."""

    shift: Indices  # from the anchor's token to its window of eight codes
    wanted: NDArray[np.uint64]  # the word's code in each byte that is within reach
    needed: Mask  # False if there is no such word, or it has no code

    def passes(self, slot: Indices, token: Indices, windows: NDArray[np.uint64]) -> Mask:
        seen = windows.take(token + self.shift.take(slot))
        found = (seen.view(np.uint8) == self.wanted.take(slot).view(np.uint8)).view(np.uint64) != 0
        return found | ~self.needed.take(slot)


class Anchors:
    """Chosen by each form's `frequency`. They are right for any text, but slower on some."""

    def __init__(self, table: PatternTable, frequency: Indices, latest: Indices) -> None:
        self._table = table
        uses = np.bincount(table.owners, frequency[table.members], len(table.term_sizes))
        self._uses = np.where(table.is_swapped, _NEVER_RAREST, uses.astype(np.intp))
        self._codes = _codes(table.families, frequency)
        ranked = self._uses[table.term] << _RANK_BITS | table.rank
        anchors = table.starts + np.minimum.reduceat(ranked, table.starts) % (1 << _RANK_BITS)

        # A slot is an anchor with one of its forms. Those of a form lie together.
        terms = table.term[anchors]
        forms = table.members[ranges(table.term_starts[terms], table.term_sizes[terms])]
        self._element = np.repeat(anchors, table.term_sizes[terms])[np.argsort(forms)]
        self._slots = np.bincount(forms, minlength=len(table.forms))
        self._first_slot = starts_of(self._slots)
        rarer_side = np.where(self._uses_beside(-1) < self._uses_beside(+1), -1, +1)
        self._probes = self._probe(rarer_side), self._probe(-rarer_side)
        self._tries_per_token = self._slots @ latest / latest.sum()

    def suit(self, frequency: Indices) -> bool:
        """Whether a text costs little more than the one that they were chosen for."""
        expected = self._tries_per_token * frequency.sum()
        return bool(self._slots @ frequency <= _SLACK * expected + _MAX_TRIES)

    def _uses_beside(self, side: int | Indices) -> Indices:
        table, element = self._table, self._element
        is_end = np.where(np.equal(side, 1), table.is_last[element], table.rank[element] == 0)
        return np.where(
            is_end, _NEVER_RAREST, self._uses[table.term.take(element + side, mode="clip")]
        )

    def _probe(self, side: Indices) -> _Probe:
        table = self._table
        needed = self._uses_beside(side) < _NEVER_RAREST
        neighbour = self._element + side * needed
        code = self._codes[table.members[table.term_starts[table.term[neighbour]]]]
        reach = table.longest[table.gap[np.maximum(self._element, neighbour)]] + 1
        after = side[:, None] > 0
        distance = np.where(after, np.arange(1, _REACH + 1), np.arange(_REACH, 0, -1))
        wanted = np.where(distance <= reach[:, None], code[:, None], _NO_CODE).astype(np.uint8)
        return _Probe(np.where(side > 0, _REACH + 1, 0), wanted.view(np.uint64).ravel(), needed)

    def tries(self, forms: Indices) -> Iterator[Tries]:
        """In rounds, which bounds memory on text made of nothing but idiom words."""
        # Item i has the codes of the eight tokens before token i.
        windows = eight_bytes(np.pad(self._codes.take(forms), _REACH)).copy()
        tokens = np.flatnonzero((self._slots > 0).take(forms))
        counts, first_slots = self._slots.take(forms[tokens]), self._first_slot.take(forms[tokens])
        cuts = np.searchsorted(np.cumsum(counts), np.arange(_MAX_TRIES, counts.sum(), _MAX_TRIES))
        for some in map(slice, [0, *cuts], [*cuts, None]):
            token = np.repeat(tokens[some], counts[some])
            slot = ranges(first_slots[some], counts[some])
            for probe in self._probes:
                kept = np.flatnonzero(probe.passes(slot, token, windows))
                slot, token = slot.take(kept), token.take(kept)
            yield Tries(self._element.take(slot), token)


def _codes(families: Indices, frequency: Indices) -> Bytes:
    """Each form's code, by the rank of its family."""
    order = np.argsort(-np.bincount(families, frequency))
    rank = np.argsort(order)[families]
    shared = _OWN_CODES + rank % (_NO_CODE - _OWN_CODES)
    return np.where(rank < _OWN_CODES, rank, shared).astype(np.uint8)
