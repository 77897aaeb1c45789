"""A plain text file: one document, in pieces when it is long.

The file is cut soon after each multiple of `PIECE_BYTES`. The cuts depend on the content alone, so
the pieces are the same however they are shared among tasks.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from idiomspark.corpus import lookalikes, summary
from idiomspark.corpus.parsing.paragraphs import LINES, clean_stretch, wrapping
from idiomspark.corpus.reader import Format, Head, Items, Reading
from idiomspark.corpus.splits import Part, Shape
from idiomspark.records import PIECE_MARGIN_BYTES, Edit, Origin, Piece
from idiomspark.storage.decoding import to_utf8
from idiomspark.storage.streams import Stream

PIECE_BYTES = 1 << 20
SEARCH_BYTES = 1 << 16  # how far past a multiple a cut may lie

# From best to worst; the last only keeps a character whole.
_BLANK_LINE = re.compile(rb"\n[ \t\r]*+\n\s*+")
_LINE_END = re.compile(rb"[^-\xad\r]\r?\n")  # not one inside a hyphenated word
_LESSER_CUTS = (
    re.compile(rb"[.!?][\"')]?[ \t]++(?=[A-Z\"])"),
    re.compile(rb"[.!?]\s++(?=\S)"),
    re.compile(rb"\s++"),
    re.compile(rb"[\x80-\xbf]{0,3}"),
)
# A space in UTF-8, with the no-break, typographic and zero-width ones.
_SPACE = (
    rb"(?: |\xc2[\x80-\xa0\xad]|\xe2\x80[\x80-\x8f\xa8-\xaf]|\xe2\x81[\x9f-\xa4]"
    rb"|\xe1\x9a\x80|\xe3\x80\x80|\xef\xbb\xbf)"
)
_FILLED = re.compile(_SPACE + rb"*+[^\n]")
_FILLED_LINE = re.compile(rb"\n(?=[!-~]|%b)" % _FILLED.pattern)


class Tally(NamedTuple):
    """The non-blank paragraphs and characters of a stretch of text, in a form that adds up."""

    begun: int = 0
    open_start: bool = False  # there is text before the first break
    open_end: bool = False  # there is text after the last
    has_break: bool = False
    characters: int = 0  # of the file's own text

    @classmethod
    def of(cls, text: bytes) -> "Tally":
        first, last = text.find(b"\n"), text.rfind(b"\n")
        open_start = bool(_FILLED.match(text))
        begun = open_start + len(_FILLED_LINE.findall(text))
        return cls(begun, open_start, bool(_FILLED.match(text, last + 1)), first >= 0)

    def then(self, other: "Tally") -> "Tally":
        return Tally(
            self.begun + other.begun - (self.open_end and other.open_start),
            self.open_start or (other.open_start and not self.has_break),
            other.open_end or (self.open_end and not other.has_break),
            self.has_break or other.has_break,
            self.characters + other.characters,
        )


class _Stretch(NamedTuple):
    offset: int  # the multiple of `PIECE_BYTES` that it follows
    text: bytes
    origin: Origin

    @property
    def tally(self) -> Tally:
        return Tally.of(self.text)._replace(characters=len(self.origin.data.decode()))


def assume(head: Head) -> Shape:
    """The variant says how paragraphs are marked."""
    return Shape("text", wrapping(head.data, head.options.lines), grid=PIECE_BYTES)


def read(stream: Stream, reading: Reading) -> Items:
    part, mode = reading.part, reading.shape.variant
    if part.start == 0:
        reading.counts.update({summary.RUNNING_TEXTS: 1, summary.UNWRAPPED: int(mode != LINES)})
    if part.start == 0 and len(data := stream.peek(PIECE_BYTES + 1)) <= PIECE_BYTES:
        cleaned = clean_stretch(reading.to_utf8(data), mode)
        if text := cleaned.text.strip():
            yield reading.document(reading.stem, 0, text, origin=cleaned.origin)
        return
    stretches = _stretches(stream, max(part.start - PIECE_BYTES, 0), mode, reading.to_utf8)
    earlier = next(stretches, None) if part.start else None
    previous = earlier.text if earlier else b""
    total = Tally.of(previous)._replace(
        begun=part.before.paragraphs, characters=part.before.characters
    )
    own = next(stretches, None)
    while own and (part.end is None or own.offset < part.end):
        following = next(stretches, None)
        before, after = _tail(previous), _head(following.text if following else b"")
        paragraphs = total.begun - Tally.of(before).begun
        yield reading.document(
            reading.stem,
            own.offset,
            before + own.text + after,
            piece=Piece(len(before), len(before) + len(own.text), paragraphs, 0),
            origin=_origin(own, following, total.characters),
        )
        total, previous, own = total.then(own.tally), own.text, following


def _origin(own: _Stretch, following: _Stretch | None, characters_before: int) -> Origin:
    """With the start of the next stretch, in which a match may end."""
    data, edits, margin = own.origin.data, own.origin.edits, b""
    if following:
        shift, margin = len(data), following.origin.data[:SEARCH_BYTES]
        later = (edit for edit in following.origin.edits if edit.end <= len(margin))
        edits = [*edits, *(Edit(start + shift, end + shift, new) for start, end, new in later)]
        data += margin
    return Origin(data, edits, characters_before, len(margin))


def tally_part(stream: Stream, part: Part) -> Tally:
    assert part.shape and part.end
    total = Tally()
    for stretch in _stretches(stream, part.start, part.shape.variant, to_utf8):
        total = total.then(stretch.tally)
        if stretch.offset + PIECE_BYTES >= part.end:
            break
    return total


def _stretches(
    stream: Stream, offset: int, mode: str, as_utf8: Callable[[bytes], bytes]
) -> Iterator[_Stretch]:
    """The cleaned text between cuts."""
    stream.seek(offset)
    start = _cut(stream.peek(SEARCH_BYTES), mode) if offset else 0
    while data := stream.read(PIECE_BYTES):
        following = stream.peek(SEARCH_BYTES)
        end = _cut(following, mode)
        cleaned = clean_stretch(as_utf8(data[start:] + following[:end]), mode)
        yield _Stretch(offset, cleaned.text, cleaned.origin)
        offset, start = offset + PIECE_BYTES, end


def _cut(data: bytes, mode: str) -> int:
    for pattern in (_LINE_END if mode == LINES else _BLANK_LINE, *_LESSER_CUTS):
        if match := pattern.search(data):
            return match.end()
    return 0


def _tail(text: bytes) -> bytes:
    """The margin before a piece. It starts with a word, so its first paragraph is not blank."""
    start = len(text[: max(len(text) - PIECE_MARGIN_BYTES, 0)].rstrip())
    floor = max(start - 256, 0)
    start = max(text.rfind(b" ", floor, start) + 1, text.rfind(b"\n", floor, start) + 1, floor)
    while start and text[start] & 0xC0 == 0x80:
        start -= 1
    return text[start:]


def _head(text: bytes) -> bytes:
    end = PIECE_MARGIN_BYTES
    if space := re.search(rb"[ \n]", text[end : end + 256]):
        return text[: end + space.start()]
    while end < len(text) and text[end] & 0xC0 == 0x80:
        end += 1
    return text[:end]


FORMAT = Format(lambda head: lookalikes.refusal(head) or assume(head), read, assume)
