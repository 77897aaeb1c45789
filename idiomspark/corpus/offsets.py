"""Trace a stretch of a document's text back to the user's own text.

A text is made from its `Origin` by edits, which are recorded, and then by changes to blanks alone.
So its nth visible byte is the nth visible byte of the edited origin:

    origin   spilled the\\r\\n  &quot;beans
    edited   spilled the\\r\\n  "beans
    text     spilled the "beans
"""

import re
from bisect import bisect_right
from typing import NamedTuple

from idiomspark.corpus.parsing.typography import apply_edits
from idiomspark.records import Document

_BLANKS = bytes([*range(33), 127])
_BLANK_RUN = re.compile(rb"[\0- \x7f]*")
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))


class _Place(NamedTuple):
    """One place as a byte offset in each of the three, and as a code point of the origin."""

    text: int
    edited: int
    origin: int
    character: int


class Tracer:
    """It goes on from the last place, so that all of a text's matches cost one pass."""

    def __init__(self, document: Document) -> None:
        assert document.origin
        self._text, self._origin = document.text, document.origin
        self._edited = apply_edits(self._origin.data, self._origin.edits)
        self._edit_starts, growth = [], 0  # in the edited text
        for start, end, replacement in self._origin.edits:
            self._edit_starts.append(start + growth)
            growth += len(replacement) - (end - start)
        text_start = document.piece.start if document.piece else 0
        self._top = self._last = _Place(text_start, 0, 0, self._origin.characters_before)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The code points of `text[start:end]`, which begins and ends with a visible character."""
        known = self._last if start >= self._last.text else self._top
        edited = self._skip_blanks(self._follow(known, start))
        self._last = first = self._place(known, start, edited, self._source_of(edited)[0])
        edited = self._follow(first, end)
        last = self._place(first, end, edited, self._source_of(edited - 1)[1])
        return first.character, last.character

    def _follow(self, known: _Place, offset: int) -> int:
        """The offset in the edited text that has as many visible bytes before it."""
        wanted, at = len(self._text[known.text : offset].translate(None, _BLANKS)), known.edited
        while wanted and (at := self._skip_blanks(at)) < len(self._edited):
            passed = self._edited[at : at + wanted]
            wanted, at = wanted - len(passed.translate(None, _BLANKS)), at + len(passed)
        return at

    def _skip_blanks(self, at: int) -> int:
        blanks = _BLANK_RUN.match(self._edited, at)
        return blanks.end() if blanks else at

    def _source_of(self, at: int) -> tuple[int, int]:
        """The bytes of the origin that gave one byte of the edited text."""
        number = bisect_right(self._edit_starts, at) - 1
        if number >= 0:
            edit = self._origin.edits[number]
            beyond = at - self._edit_starts[number] - len(edit.replacement)
            if beyond < 0:
                return edit.start, edit.end
            at = edit.end + beyond
        return at, at + 1

    def _place(self, known: _Place, text: int, edited: int, origin: int) -> _Place:
        characters = self._origin.data[known.origin : origin].translate(None, _CONTINUATION_BYTES)
        return _Place(text, edited, origin, known.character + len(characters))
