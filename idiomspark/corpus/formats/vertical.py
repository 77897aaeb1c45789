"""Vertical text (CWB, Sketch Engine, VRT): a token or a structure tag to a line."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from idiomspark.corpus.parsing import blocks
from idiomspark.corpus.parsing.entities import decode_entities
from idiomspark.corpus.parsing.fields import year_of
from idiomspark.corpus.parsing.markup import attribute, attributes, roles_at
from idiomspark.corpus.parsing.rows import Rows
from idiomspark.corpus.parsing.tokens import STRUCTURE_LINE, TokenLines, is_token_row, may_be_words
from idiomspark.corpus.reader import Format, Head, Items, Reading, mostly
from idiomspark.corpus.splits import Shape
from idiomspark.records import Document
from idiomspark.storage.streams import Stream

_TEXT, _PARAGRAPH, _SENTENCE, _GLUE, _GAP = range(1, 6)
_ROLES = {
    **dict.fromkeys(b"p para paragraph head heading title u turn sp div item".split(), _PARAGRAPH),
    **dict.fromkeys(b"doc document text article".split(), _PARAGRAPH),
    **dict.fromkeys(b"s sent sentence".split(), _SENTENCE),
    b"g": _GLUE,
    b"gap": _GAP,
}
_DOCUMENT_TAG = re.compile(rb"^[ \t]*<(doc|document|text|article)[ >]", re.MULTILINE)
_WORD_AND_TAG = re.compile(rb"[^\t ]{1,80}\t[^\t ]{1,40}$")
_MOST_PADDING = 16
_SENTENCE_END = re.compile(rb"\n(?:\r?\n|</(?:s|p|sentence)>\r?\n|[.!?]\t[^\n]{0,200}\n)")


def sniff(head: Head) -> Shape | None:
    if b"<" not in head.data and b"\t" not in head.data:
        return None
    tokens = [line for line in head.lines if not STRUCTURE_LINE.match(line)]
    if len(tokens) == len(head.lines):
        fits = len(tokens) > 3 and mostly(_WORD_AND_TAG.match, tokens, 0.9)
    else:
        fits = mostly(lambda row: is_token_row(row) and b"</" not in row, tokens, 0.8)
    if not fits:
        return None
    shape = assume(head)
    words = [line.split(b"\t")[: shape.word_column + 1][-1] for line in tokens]
    return shape if may_be_words(words) else None


def assume(head: Head) -> Shape:
    """The variant is the name of the tag that starts a text."""
    declared = re.search(rb"positional-attributes:([^>\n]*)", head.data)
    names = declared[1].split() if declared else []
    shape = Shape("vertical", word_column=names.index(b"word") if b"word" in names else 0)
    tag = _DOCUMENT_TAG.search(head.data)
    return (
        shape._replace(variant=tag[1].decode()) if tag else shape._replace(grid=blocks.GRID_BYTES)
    )


def read(stream: Stream, reading: Reading) -> Items:
    name = reading.shape.variant.encode()
    boundary = (
        re.compile(rb"\n(?=<%b(?: [^\t\n]{0,8000})?> {0,8}\r?\n)" % name) if name else _SENTENCE_END
    )
    return blocks.read_blocks(stream, reading, boundary, lambda data, at: _parse(data, at, reading))


def _parse(data: bytes, offset: int, reading: Reading) -> Iterator[Document]:
    rows = Rows(data)
    starts, ends = _trimmed(rows)
    is_tag = (rows.codes[starts] == ord("<")) & (rows.codes[ends - 1] == ord(">"))
    is_tag &= (rows.widths == 1) & (ends - starts > 2)
    tags = np.flatnonzero(is_tag)
    closing = rows.codes[starts[tags] + 1] == ord("/")
    outer = {reading.shape.variant.encode(): _TEXT} if reading.shape.variant else {}
    roles = roles_at(rows.codes, starts[tags] + 1 + closing, _ROLES | outer)

    lines = TokenLines(rows, reading.shape.word_column, ~is_tag)
    tokens = np.flatnonzero(lines.lengths)
    before_glue = tokens.searchsorted(tags[roles == _GLUE]) - 1
    lines.glue(tokens[before_glue[before_glue >= 0]])
    lines.omit(tags[roles == _GAP])
    lines.break_paragraph(tags[(roles == _PARAGRAPH) | (roles == _TEXT)])
    lines.break_sentence(tags[(roles == _SENTENCE) & closing])
    sentences = tags[(roles == _SENTENCE) & ~closing]
    lines.break_sentence(sentences, [_first(rows.line(n), b"id", b"n") for n in sentences])
    if not outer:  # a tagger's output has blank lines for its sentence ends
        lines.break_sentence(np.flatnonzero(ends <= starts))
    lines.finish()

    heads = set(tags[(roles == _TEXT) & ~closing].tolist())
    for first, end in pairwise([*sorted({0, *heads}), len(rows)]):
        text, ids = lines.text(first, end, lambda text: decode_entities(reading.to_utf8(text)))
        if first in heads or text:
            position = offset + int(rows.starts[first])
            tag = rows.line(first) if first in heads else b""
            made_up = f"{reading.stem}:{position}" if tag else reading.block_id(offset)
            marks_sentences = any(ids) or b"\x1f" in text
            yield reading.document(
                _first(tag, b"id", b"file", b"filename", b"name", b"n") or made_up,
                position,
                text,
                _first(tag, b"genre"),
                year_of(_first(tag, b"year", b"date", b"datefrom")),
                sentence_ids=ids if marks_sentences else None,
                metadata=attributes(tag),
            )


def _trimmed(rows: Rows) -> tuple[np.ndarray, np.ndarray]:
    starts, ends = rows.starts, rows.ends
    for _ in range(_MOST_PADDING):
        leading, trailing = rows.codes[starts] == 32, rows.codes[ends - 1] == 32
        if not (leading.any() or trailing.any()):
            break
        starts, ends = starts + leading, ends - trailing
    return starts, ends


def _first(tag: bytes, *names: bytes) -> str | None:
    if b"=" not in tag:
        return None
    return next(filter(None, (attribute(tag, name) for name in names)), None)


FORMAT = Format(sniff, read, assume)
