"""Running text: its control bytes, and which of its line ends are paragraph breaks."""

import re
from typing import NamedTuple

from idiomspark.corpus.parsing.typography import apply_edits, find_edits
from idiomspark.records import Document, Origin
from idiomspark.storage.decoding import to_utf8

LINES = "lines"  # every line is a paragraph
BLOCKS = "blocks"  # hard-wrapped, with blank lines between paragraphs
INDENTS = "indents"  # hard-wrapped, without blank lines

SAMPLE_BYTES = 1 << 14
_WIDEST_WRAP = 200
_UNWRAPPED = 300  # so long a line near the top settles the matter early
_SPACES = bytes(32 if (b < 32 and b != 10) or b == 127 else b for b in range(256))
# A line that stops in mid-sentence, as the end of one or the start of the next shows.
_RUN_ON = re.compile(rb"\n(?:(?<=[^.!?\n]\n) *[a-z]|(?<=,\n) *\S)")
_RUN_ON_CAPITALS = re.compile(rb"\n(?<=[A-Z,]\n) *[A-Z]")
_LINE_END_SPACES = re.compile(rb"\n +")  # applied to reversed text, where it is quick
_NOT_A_SPACE = re.compile(rb"\S")
_JOINED_AT_ONCE = 4 << 20
_BLANK_LINES = re.compile(rb"\n *+\n[ \n]*+")
_INDENT = re.compile(rb"\n(?<=[.!?:\"'\x99\x9d]\n) +")
_MARK = b"\0"
_LINE_FEED, _RETURN = b"\n\r"  # as integers, which `in` finds several times faster


class Cleaned(NamedTuple):
    text: bytes
    origin: Origin
    is_unwrapped: bool  # whether lines were joined


def text_document(text: str | bytes, doc_id: str, lines: str | None = None) -> Document:
    """One text held in memory, read as a record's text field would be."""
    data = text.encode(errors="replace") if isinstance(text, str) else to_utf8(text)
    cleaned = clean_text(data, lines)
    return Document(doc_id, "", 0, cleaned.text, origin=cleaned.origin)


def clean_text(data: bytes, lines: str | None = None) -> Cleaned:
    """A whole text in UTF-8. `lines` is the value of --lines."""
    mode = wrapping(data, lines) if _LINE_FEED in data or _RETURN in data else LINES
    origin = Origin(data, find_edits(data, mode != LINES))
    text = _join(_tidy(apply_edits(data, origin.edits)).strip(), mode)
    return Cleaned(text, origin, mode != LINES)


def clean_stretch(data: bytes, mode: str) -> Cleaned:
    """Part of a longer text whose `wrapping` is known. It must not end inside a line break."""
    origin = Origin(data, find_edits(data, mode != LINES))
    return Cleaned(_join(_tidy(apply_edits(data, origin.edits)), mode), origin, mode != LINES)


def wrapping(head: bytes, lines: str | None = None) -> str:
    """How the text that starts with `head` marks its paragraphs."""
    if lines == "paragraphs":
        return LINES
    sample = _tidy(head[: 2 * SAMPLE_BYTES]).strip()[:SAMPLE_BYTES]
    if lines == "wrapped" and b"\n" in sample:
        return BLOCKS if _BLANK_LINES.search(sample) else INDENTS
    return BLOCKS if lines and len(head) > SAMPLE_BYTES else _wrapping(sample)


def _tidy(data: bytes) -> bytes:
    if _RETURN in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data.translate(_SPACES)


def _wrapping(sample: bytes) -> str:
    for start in range(0, min(len(sample) - _UNWRAPPED, 8 * _UNWRAPPED), _UNWRAPPED):
        if sample.find(b"\n", start, start + _UNWRAPPED) < 0:
            return LINES
    lines = list(map(bytes.rstrip, sample.split(b"\n")))
    lengths = sorted(filter(None, map(len, lines)))
    if len(lengths) < 2 or lengths[len(lengths) * 9 // 10] > _WIDEST_WRAP:
        return LINES
    sample = b"\n".join(lines)
    run_ons = len((_RUN_ON_CAPITALS if sample.isupper() else _RUN_ON).findall(sample))
    blocks = len(list(filter(bytes.strip, sample.split(b"\n\n"))))
    if not run_ons or run_ons * 4 < len(lengths) - blocks:
        return LINES
    return BLOCKS if blocks > 1 else INDENTS


def _join(data: bytes, mode: str) -> bytes:
    if mode == LINES:
        return data
    # In halves, since a list of all lines would take many times the text's size.
    if len(data) > _JOINED_AT_ONCE and (word := _NOT_A_SPACE.search(data, len(data) // 2)):
        return _join(data[: word.start()], mode) + _join(data[word.start() :], mode)
    if mode == INDENTS:
        data = _INDENT.sub(b"\n\n", _LINE_END_SPACES.sub(b"\n", data[::-1])[::-1])
    paragraphs = _BLANK_LINES.split(data)
    if len(paragraphs) > 1:
        data = _MARK.join([*map(bytes.rstrip, paragraphs[:-1]), paragraphs[-1]])
    lines = data.split(b"\n")
    if len(lines) > 1:
        data = b" ".join([lines[0].rstrip(), *map(bytes.strip, lines[1:-1]), lines[-1].lstrip()])
    return data.replace(_MARK, b"\n")
