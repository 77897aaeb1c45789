"""Recognise the tables that come with a corpus: sources, and the words of the database form."""

import re
from typing import NamedTuple

from idiomspark.corpus.reader import Head
from idiomspark.corpus.splits import Shape
from idiomspark.storage.decoding import decode
from idiomspark.storage.delimited import header_readings

SOURCES, WORDS = "sources", "words"
ID_COLUMN = "textid"

_HEADER_BYTES = 512
_TEXT_COLUMNS = {"word", "wordid", "wid", "text", "body", "content", "sentence"}
_DECIMAL_ID = re.compile(rb"\d+[.,]0+\t")
_GENRE = rb" *(?:ACAD|BLOG|FIC|MAG|MOV|NEWS|NF|SPOK|TV|TV/MOV|WEB) *"
_COUNT = rb' *"?[\d,]*"? *'


class _Known(NamedTuple):
    """A corpus's sources table. Its header may be absent or out of line, so rows decide."""

    row: bytes  # a pattern
    names: str  # of the columns after the id


_KNOWN = (
    _Known(rb"\d+\t\d{4}\t%b\t" % _GENRE, "year genre subgenre source title"),  # COCA
    _Known(rb"\d+\t%b\t%b\t\d{4}\b" % (_COUNT, _GENRE), "words genre year title author source"),
    _Known(rb"\d+\t\d*\t\d\d-\d\d-\d\d\t", "words date country website url title"),  # NOW
    _Known(rb"\d+\t[A-Z]{2} [BG] *\t", "genre words website url title"),  # GloWbE, in two shapes
    _Known(rb"\d+\t\d+\t[A-Z]{2} [BG] *\t", "words genre url title"),
    _Known(  # the Spoken BNC2014
        rb"S\w{3}\t[\d:]+\t[^\t]*\t\d{4}\t",
        "rec_length rec_date rec_year rec_period n_speakers list_speakers rec_loc relationships "
        "topics activity conv_type conventions in_sample transcriber",
    ),
)


def table_shape(head: Head) -> Shape | None:
    return _as_delivered(head) or _saved_again(head)


def _saved_again(head: Head) -> Shape | None:
    """A sources table from a spreadsheet. It has a delimiter, and `names` include the id's."""
    top = head.data[:_HEADER_BYTES].partition(b"\n")[0]
    if ID_COLUMN.encode() not in top.lower():
        return None
    for delimiter, cells in header_readings(decode(top).rstrip("\r")):
        names = tuple(name.strip(" #").lower() for name in cells)
        is_corpus = not {head.options.text_field.lower(), *_TEXT_COLUMNS}.isdisjoint(names)
        if ID_COLUMN in names and {"genre", "year", "date"} & set(names) and not is_corpus:
            return Shape(SOURCES, grid=None, names=names, delimiter=delimiter, body=len(top) + 1)
    return None


def _as_delivered(head: Head) -> Shape | None:
    if b"\t" not in head.data:
        return None
    lines = [line for line in head.lines[:40] if line.strip(b"-\t ")]
    if not lines:
        return None
    header = [name.strip(" #").lower() for name in decode(lines[0]).split("\t")]
    if head.options.text_field.lower() in header:
        return None
    if header[0] in ("wid", "wordid") and "word" in header:
        column = header.index("wordcs" if "wordcs" in header else "word")
        return Shape(WORDS, grid=None, word_column=column)
    stated = header[1:] if header[0] == ID_COLUMN else []
    if stated and _DECIMAL_ID.match(lines[-1]):
        return None
    for known in _KNOWN:
        if sum(bool(re.match(known.row, line)) for line in lines) * 2 >= len(lines):
            names = known.names.split()
            further = [name for name in stated if name][len(names) :]
            return Shape(SOURCES, grid=None, names=(*names, *further))
    if stated and _TEXT_COLUMNS.isdisjoint(stated):
        return Shape(SOURCES, grid=None, names=tuple(stated))
    return None
