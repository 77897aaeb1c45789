"""Running text: its control bytes, and which of its line ends are paragraph breaks."""

import re

from idiomspark.records import Document
from idiomspark.storage.decoding import decode_text, to_utf8, wide_encoding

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
_BLANK_LINES = re.compile(rb"\n *+\n[ \n]*+")
_INDENT = re.compile(rb"\n(?<=[.!?:\"'\x99\x9d]\n) +")
_COLOUR_CODE = re.compile(rb"\x1b\[[0-9;]{0,20}m")
_MARK = b"\0"


def text_document(text: str | bytes, doc_id: str) -> Document:
    """One text held in memory, read as a plain text file would be."""
    if isinstance(text, bytes) and wide_encoding(text):
        text = decode_text(text)
    return Document(doc_id, "", 0, clean_text(text))


def clean_text(text: str | bytes) -> bytes:
    data = text.encode("utf-8", "replace") if isinstance(text, str) else to_utf8(text)
    data = _tidy(data.removeprefix(b"\xef\xbb\xbf")).strip()
    if b"\n" not in data:
        return data
    return _join(data, _wrapping(data[:SAMPLE_BYTES]))


def clean_stretch(data: bytes, mode: str) -> bytes:
    """Part of a longer text whose `wrapping` is known. It must not end inside a line break."""
    return _join(_tidy(to_utf8(data)), mode)


def wrapping(head: bytes) -> str:
    """How the text that starts with `head` marks its paragraphs."""
    return _wrapping(_tidy(head[: 2 * SAMPLE_BYTES]).strip()[:SAMPLE_BYTES])


def _tidy(data: bytes) -> bytes:
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if b"\x1b" in data:
        data = _COLOUR_CODE.sub(b"", data)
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
    if mode == INDENTS:
        data = _INDENT.sub(b"\n\n", _LINE_END_SPACES.sub(b"\n", data[::-1])[::-1])
    paragraphs = _BLANK_LINES.split(data)
    if len(paragraphs) > 1:
        data = _MARK.join([*map(bytes.rstrip, paragraphs[:-1]), paragraphs[-1]])
    lines = data.split(b"\n")
    if len(lines) > 1:
        data = b" ".join([lines[0].rstrip(), *map(bytes.strip, lines[1:-1]), lines[-1].lstrip()])
    return data.replace(_MARK, b"\n")
