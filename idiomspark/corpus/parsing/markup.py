"""The text of XML or SGML, with its sentences and paragraphs.

No tree is built: nine bytes in ten of the BNC are tags, and a parser would take most of the job.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from idiomspark.corpus.parsing.entities import decode_entities
from idiomspark.corpus.parsing.stretches import join_sentences
from idiomspark.corpus.parsing.tags import scan
from idiomspark.corpus.reader import Reading
from idiomspark.records import OMISSION, SENTENCE_BREAK
from idiomspark.storage.decoding import to_utf8

# What an element does to the text.
INLINE, SPACE, OMITS, OMITS_IF_EMPTY, ROOT, SENTENCE, BLOCK, TURN = range(8)
_MARKS = np.frombuffer(b"\0 " + 3 * OMISSION + 3 * SENTENCE_BREAK, np.uint8)  # the byte it leaves

_LOWER_NAME = np.frombuffer(
    bytes(c if bytes([c]).isalnum() or c in b"_:.-" else 0 for c in range(256)).lower(), np.uint8
)
_SPECIAL = re.compile(
    rb"<(?:!--.*?(?:-->|\Z)|!\[CDATA\[(.*?)(?:\]\]>|\Z)|\?.*?(?:\?>|\Z)|![^>]*+>?)", re.DOTALL
)
_TAG_OR_BRACKET = re.compile(
    rb"""<[/A-Za-z_](?:[^<>=]++|=\s*+"[^"<]*+"|=\s*+'[^'<]*+'|=)*+>|[<>]"""
)
_ATTRIBUTE = re.compile(rb"""\s([\w:.-]++)\s*+=\s*+(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_SLASH = ord("/")


class MarkupError(Exception):
    """The message is a reject reason."""


class Dialect(NamedTuple):
    roles: Mapping[bytes, int]  # by lower-case element name; others are inline
    is_xml: bool
    finish: Callable[[bytes], bytes]  # decodes entities, and whatever else the text needs


def refuse_entities(data: bytes, root: re.Pattern[bytes]) -> None:
    start = root.search(data)
    if start and data.find(b"<!ENTITY", 0, start.start()) >= 0:
        raise MarkupError("malformed: declares XML entities, which are never expanded")


def without_comments(data: bytes) -> bytes:
    """Markup without comments and instructions, and with CDATA as escaped text."""
    parts: list[bytes] = []
    done = 0
    for start in sorted([*_openings(data, b"!"), *_openings(data, b"?")]):
        if start >= done and (special := _SPECIAL.match(data, start)):
            parts += (data[done:start], _escaped(special[1] or b""))
            done = special.end()
    return b"".join((*parts, data[done:])) if parts else data


def _openings(data: bytes, sign: bytes) -> Iterator[int]:
    """Where < stands before `sign`. Looking for the rarer byte alone is ten times quicker."""
    at = 0
    while (at := data.find(sign, at + 1)) > 0:
        if data[at - 1] == ord("<"):
            yield at - 1


def _escaped(text: bytes) -> bytes:
    return text.replace(b"&", b"&amp;").replace(b"<", b"&lt;").replace(b">", b"&gt;")


def attribute(tag: bytes, name: bytes) -> str | None:
    match = _attribute_pattern(name).search(tag)
    value = match and (match[1] or match[2] or match[3])
    return to_utf8(value).decode().replace("\0", " ").strip() or None if value else None


def attributes(tag: bytes) -> dict[str, str]:
    """The attributes that have a value."""
    pairs = ((found[1], found[2] or found[3] or found[4]) for found in _ATTRIBUTE.finditer(tag))
    return {name.decode(): text for name, value in pairs if value and (text := text_of(value))}


def text_of(markup: bytes) -> str:
    """A header field or an attribute's value, on one line."""
    return " ".join(decode_entities(to_utf8(markup)).decode().replace("\0", " ").split())


@cache
def _attribute_pattern(name: bytes) -> re.Pattern[bytes]:
    return re.compile(rb"""\s%b\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""" % name)


def _eight_bytes(codes: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """A row of eight bytes for each start, with zeros past the end."""
    if len(codes) < 8:
        codes = np.pad(codes, (0, 8))
    words = np.ndarray(len(codes) - 7, "<u8", codes, strides=(1,))
    within = np.minimum(starts, len(words) - 1)
    found = words[within] >> (8 * (starts - within)).astype(np.uint64)
    return found.view(np.uint8).reshape(-1, 8)


def roles_at(codes: np.ndarray, names: np.ndarray, roles: Mapping[bytes, int]) -> np.ndarray:
    """The role of the element whose name starts at each of `names`, by its first eight letters."""
    letters = _LOWER_NAME.take(_eight_bytes(codes, names))
    keys = letters.view("<u8").ravel()
    stops = (letters == 0).view("<u8").ravel()
    keys &= (stops & -stops) - 1  # the bytes before the first that is not part of a name
    known = {int.from_bytes(name[:8], "little"): role for name, role in roles.items()}
    ordered = np.array(sorted(known), np.uint64)
    at = np.minimum(ordered.searchsorted(keys), len(ordered) - 1)
    found = np.array([known[key] for key in sorted(known)], np.uint8)[at]
    return np.where(ordered[at] == keys, found, INLINE)


def extract(
    data: bytes, start: int, end: int, dialect: Dialect, reading: Reading
) -> tuple[bytes, list[str | None]]:
    """The text and sentence ids from the tag at `start` up to the tag at `end`.

    The data must be `without_comments`.
    """
    found = scan(data, start, end)
    if found is None:
        data = _TAG_OR_BRACKET.sub(lambda tag: _repaired(tag[0], dialect), data[start:end]) + b"<"
        found = scan(data, 0, len(data) - 1)
        if found is None:
            raise MarkupError("malformed: a tag is not closed")
    if dialect.is_xml and found.unclosed:
        raise MarkupError("malformed: start and end tags do not match")

    codes = np.frombuffer(data, np.uint8)
    closing = codes.take(found.tags + 1) == _SLASH
    roles = roles_at(codes, found.tags + 1 + closing, dialect.roles)
    if (roles == ROOT).any():
        raise MarkupError("malformed: one text inside another")
    for tag in np.flatnonzero(roles == OMITS_IF_EMPTY).tolist():
        if data[data.find(b">", found.tags[tag]) - 1] != _SLASH:
            roles[tag] = INLINE
    found.text[np.flatnonzero(found.text == ord("<"))] = _MARKS.take(roles)
    text = found.text.tobytes().replace(b"\0", b"")

    breaks = roles >= SENTENCE
    numbered = (roles != BLOCK)[breaks] & ~closing[breaks]
    ids = np.full(len(numbered) + 1, None, object)
    ids[1:][numbered] = _numbers(data, found.tags[breaks][numbered])
    opens_paragraph = np.concatenate(([False], roles[breaks] != SENTENCE))
    return join_sentences(dialect.finish(reading.to_utf8(text)), opens_paragraph, ids)


def _repaired(markup: bytes, dialect: Dialect) -> bytes:
    if markup == b"<" and dialect.is_xml:
        raise MarkupError("malformed: a < that opens no tag")
    if len(markup) == 1:
        return _escaped(markup)
    return markup[:-1].replace(b">", b"&gt;") + b">"


def _numbers(data: bytes, tags: np.ndarray) -> list[str | None]:
    """The `n` of each tag. The usual `<s n="12">` is read in bulk."""
    codes, steps = np.frombuffer(data, np.uint8), np.arange(8)
    cells = _eight_bytes(codes, tags + len(b'<s n="'))
    lengths = (cells == ord('"')).argmax(axis=1)
    cells[steps >= lengths[:, None]] = 0
    usual = (lengths > 0) & (
        np.bitwise_count((cells - ord("0") < 10).view("<u8").ravel()) == lengths
    )
    usual &= _eight_bytes(codes, tags + 2).view("S4")[:, 0] == b' n="'
    numbers = cells.astype(np.uint32).view("U8").ravel().tolist()
    for tag in np.flatnonzero(~usual).tolist():
        numbers[tag] = attribute(data[tags[tag] : data.find(b">", tags[tag])], b"n")
    return numbers
