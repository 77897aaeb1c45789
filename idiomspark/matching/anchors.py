"""Where in a block each pattern is worth trying. Nothing here changes what is found.

A pattern is tried only at its anchor, the word that is rarest in the text, and only if the words
beside the anchor may be within reach. To tell that quickly, each token gets a one-byte code that
all forms of a word share. Eight codes make one integer, so one comparison looks at eight tokens.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from idiomspark.matching.gaps import MAX_GAP
from idiomspark.matching.table import Mask, PatternTable
from idiomspark.text.normalise import Bytes, Indices, eight_bytes
from idiomspark.text.ragged import ranges

_REACH = MAX_GAP + 1
_FREE_TRIES = 1 << 20  # so many cost less than choosing again
_RANK_BITS = 8
_NEVER_RAREST = 1 << 40
_OWN_CODES = 96  # the commonest words have a code each, and the others share the rest
_SLACK = 1.2
_NO_CODE = 255  # no token has it


class Probe(NamedTuple):
    """For each slot, one of the words beside its anchor."""

    shift: Indices  # from the anchor's token to its window of eight codes
    wanted: NDArray[np.uint64]  # the word's code in each byte that is within reach
    needed: Mask  # False if there is no such word, or it has no code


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
        self.element = np.repeat(anchors, table.term_sizes[terms])[np.argsort(forms)]
        self._slots = np.bincount(forms, minlength=len(table.forms))
        self.slot_bounds = np.r_[0, np.cumsum(self._slots)]
        rarer_side = np.where(self._uses_beside(-1) < self._uses_beside(+1), -1, +1)
        self.probes = self._probe(rarer_side), self._probe(-rarer_side)
        self._tries_per_token = self._slots @ latest / latest.sum()

    def suit(self, frequency: Indices) -> bool:
        """Whether a text costs little more than the one that they were chosen for."""
        expected = self._tries_per_token * frequency.sum()
        return bool(self._slots @ frequency <= _SLACK * expected + _FREE_TRIES)

    def _uses_beside(self, side: int | Indices) -> Indices:
        table, element = self._table, self.element
        is_end = np.where(np.equal(side, 1), table.is_last[element], table.rank[element] == 0)
        return np.where(
            is_end, _NEVER_RAREST, self._uses[table.term.take(element + side, mode="clip")]
        )

    def _probe(self, side: Indices) -> Probe:
        table = self._table
        needed = self._uses_beside(side) < _NEVER_RAREST
        neighbour = self.element + side * needed
        code = self._codes[table.members[table.term_starts[table.term[neighbour]]]]
        reach = table.longest[table.gap[np.maximum(self.element, neighbour)]] + 1
        after = side[:, None] > 0
        distance = np.where(after, np.arange(1, _REACH + 1), np.arange(_REACH, 0, -1))
        wanted = np.where(distance <= reach[:, None], code[:, None], _NO_CODE).astype(np.uint8)
        return Probe(np.where(side > 0, _REACH + 1, 0), wanted.view(np.uint64).ravel(), needed)

    def windows(self, forms: Indices) -> NDArray[np.uint64]:
        """Item i has the codes of the eight tokens before token i."""
        return eight_bytes(np.pad(self._codes.take(forms), _REACH)).copy()


def _codes(families: Indices, frequency: Indices) -> Bytes:
    """Each form's code, by the rank of its family."""
    order = np.argsort(-np.bincount(families, frequency))
    rank = np.argsort(order)[families]
    shared = _OWN_CODES + rank % (_NO_CODE - _OWN_CODES)
    return np.where(rank < _OWN_CODES, rank, shared).astype(np.uint8)
