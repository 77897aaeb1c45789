"""Linear text: each text starts a line with `@@id` or `##id`."""

import re

from idiomspark.corpus.parsing.blocks import read_blocks
from idiomspark.corpus.parsing.corpusdata import clean_texts
from idiomspark.corpus.reader import Format, Head, Items, Reading
from idiomspark.corpus.splits import Shape
from idiomspark.corpus.tables.lookup import Catalogue
from idiomspark.storage.streams import Stream

# Files joined with `cat` have byte-order marks inside.
_ID = rb"(?:\xef\xbb\xbf)? {0,8}(?:@@|##)(\d{1,20})(?![0-9A-Za-z])"
_MARKER = re.compile(_ID + rb"(?: @\d+\b)?")  # iWeb may repeat an older id
_BOUNDARY = re.compile(rb"\n(?=%b)" % _ID)
_HEADER_LINE = re.compile(rb"(?:\xef\xbb\xbf)?(?:textID\ttext|-----\t-----)\s*?\n", re.IGNORECASE)
_TABLE_HEADER = re.compile(rb"\s*(?:textID\b.*\n)?(?:[-\t \r]*\n)*+ *", re.IGNORECASE)
_FIRST_ID = re.compile(rb"(?:@@|##)\d+(?:\s|$)")
_LATER_ID = re.compile(rb"\n(?:@@|##)\d{4,} ")
_HEADER = re.compile(rb"\s*(?:textID\b.*\n)?[-\s\x1a]*", re.IGNORECASE)


def sniff(head: Head) -> Shape | None:
    data = head.data
    header = _TABLE_HEADER.match(data)
    if header and (_FIRST_ID.match(data, header.end()) or header.end() == len(data)):
        return Shape("linear")
    has_ids = (b"@" in data or b"#" in data) and len(_LATER_ID.findall(data)) > 1
    return Shape("linear") if has_ids else None


def read(stream: Stream, reading: Reading) -> Items:
    catalogue = Catalogue(reading.tables, reading.part.source, reading.name)

    def parse(data: bytes, offset: int) -> Items:
        heads, spans = _texts(data, reading.stem)
        texts = clean_texts(data, spans, reading.to_utf8)
        for (doc_id, start), text in zip(heads, texts, strict=True):
            genre, year, metadata = catalogue.facts(doc_id)
            yield reading.document(doc_id, offset + start, text, genre, year, metadata=metadata)

    return read_blocks(stream, reading, _BOUNDARY, parse)


def _texts(data: bytes, stem: str) -> tuple[list[tuple[str, int]], list[tuple[int, int]]]:
    """The id and offset of each text, and its span. A line without an id continues a text."""
    heads, starts, ends = [], [], []
    line, header = 0, -1
    while line < len(data):
        if marker := _MARKER.match(data, line):
            heads.append((marker[1].decode(), line))
            starts.append(marker.end())
            ends.append(header if header >= 0 else line)
            header = -1
        elif _HEADER_LINE.match(data, line):
            header = line if header < 0 else header
        elif header >= 0 and data[line] > 32:
            header = -1
        line = data.find(b"\n", line) + 1 or len(data)
    ends.append(header if header >= 0 else len(data))
    spans = list(zip(starts, ends[1:], strict=True))
    if not _HEADER.fullmatch(data, 0, ends[0]):
        return [(stem, 0), *heads], [(0, ends[0]), *spans]
    return heads, spans


FORMAT = Format(sniff, read, lambda _: Shape("linear"), has_side_tables=True)
