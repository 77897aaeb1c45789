"""What only the written text tells of a match: its hyphens, apostrophes and capitals."""

import numpy as np

from idiomspark.matching.classes import Text
from idiomspark.matching.matches import Matches
from idiomspark.matching.table import Mask
from idiomspark.text.normalise import SPACE, Indices
from idiomspark.text.ragged import ranges, starts_of

_HYPHEN = ord("-")
_APOSTROPHE_ENDS = (ord("'"), "’".encode()[-1])


class Spelling:
    def __init__(self, matches: Matches, text: Text) -> None:
        self._matches, self._raw, self._tokens = matches, text.raw, text.tokens
        self._start = text.tokens.start[matches.first]
        self._end = text.tokens.end[matches.last]

    def has_hyphen(self) -> Mask:
        sizes = self._end - self._start
        is_hyphen = self._raw.take(ranges(self._start, sizes)) == _HYPHEN
        return np.logical_or.reduceat(is_hyphen, starts_of(sizes))

    def has_capitals(self) -> Mask:
        """A capital on the first letter alone is how sentences begin, and no change."""
        matches = self._matches
        start = self._tokens.start[matches.words]
        sizes = self._tokens.end[matches.words] - start
        is_capital = _is_capital(self._raw.take(ranges(start, sizes)))
        openings = starts_of(sizes)[starts_of(matches.size)]
        is_capital[openings] = False
        return np.logical_or.reduceat(is_capital, openings)

    def is_part_of_a_word(self, hyphenated: Mask) -> Mask:
        """ "hit the wall-mounted lamp", "around two o'clock"."""
        matches, tokens, raw = self._matches, self._tokens, self._raw
        tied = (raw[self._start - 1] == _HYPHEN) & (
            tokens.end[matches.first - 1] == self._start - 1
        )
        tied |= (raw[self._end] == _HYPHEN) & (tokens.start[matches.last + 1] == self._end + 1)
        words = matches.words
        after_gap = np.diff(words, prepend=0) != 1
        after_gap[starts_of(matches.size)] = True
        return (tied & ~hyphenated) | matches.any_word(after_gap & self._ends_a_word(words))

    def _ends_a_word(self, token: Indices) -> Mask:
        """Whether an apostrophe joins it to a letter before, and it is no clitic."""
        tokens = self._tokens
        joined = np.isin(self._raw[tokens.start[token] - 1], _APOSTROPHE_ENDS)
        after_letter = (tokens.lead[token - 1] > SPACE) & (
            tokens.end[token - 1] - tokens.start[token - 1] == 1
        )
        return joined & after_letter & ~_is_capital(tokens.lead[token])  # capitals mark clitics


def _is_capital(letters: np.ndarray) -> Mask:
    return letters - np.uint8(ord("A")) < 26
