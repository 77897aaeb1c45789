"""CSV and TSV with a header row.

Rows are found with a regular expression. Unlike a CSV parser it gives each row's offset, and after
a broken quote it can go on at the next line instead of swallowing the rows that follow.
"""

import csv
import re
from collections.abc import Iterator
from functools import lru_cache

from idiomspark.corpus import limits
from idiomspark.corpus.formats.fields import find_field, label_of, missing_text, year_of
from idiomspark.corpus.formats.plain import clean_text
from idiomspark.corpus.options import ReadOptions
from idiomspark.corpus.splits import Layout, Reading
from idiomspark.corpus.streams import Stream
from idiomspark.records import Document, Reject
from idiomspark.storage.decoding import to_utf8

_DELIMITERS = ",\t;|"
_TITLE_LINES = 10  # a spreadsheet may have this many lines above its header
_QUOTED = rb'"[^"]*+(?:""[^"]*+)*+"'
_BLANK = b' \t\r\n,;|"\x1a\0'
_NAME = re.compile(r"[^\s.!?]*(?: [^\s.!?]+){0,2}|\S+")


def header_layout(head: bytes, options: ReadOptions, named: bool = True) -> Layout | None:
    """The layout if a header names the text column. Unless `named` as CSV, it must be line 1."""
    wanted = options.text_field.casefold()
    body = 0
    for line in head.split(b"\n", _TITLE_LINES)[:_TITLE_LINES] if named else [_first_line(head)]:
        body += len(line) + 1
        text = to_utf8(line).decode().strip("\r\n")
        if wanted not in text.casefold():
            continue
        for delimiter in sorted(_DELIMITERS, key=text.count, reverse=True):
            names = _cells(text, delimiter)
            columns = tuple(find_field(names, field) for field in options.fields)
            plausible = len(names) > 1 and all(_NAME.fullmatch(name.strip()) for name in names)
            if columns[0] >= 0 and (named or (plausible and ", " not in text)):
                # With one column there is nothing to part, and commas belong to the text.
                return Layout("csv", delimiter if len(names) > 1 else "", columns, len(names), body)
    return None


def no_header(head: bytes, options: ReadOptions) -> str:
    line = to_utf8(_first_line(head.lstrip())).decode().strip()
    names = _cells(line, max(_DELIMITERS, key=line.count))
    return f"not a corpus file: {missing_text(options.text_field, names)}"


def _first_line(head: bytes) -> bytes:
    return head[: max(head.find(b"\n"), 0) or len(head)][:8192]


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []


def read(stream: Stream, reading: Reading) -> Iterator[Document | Reject]:
    part, layout, stem = reading.part, reading.layout, reading.stem
    number = part.before
    for offset, row in _rows(stream, layout, max(part.start, layout.body)):
        if part.end is not None and offset >= part.end:
            return
        number += 1
        if isinstance(row, str):
            yield Reject(part.source, f"row {number}", row)
            continue
        text, doc_id, genre, year = [_value(row, column) for column in layout.columns]
        if text is None:
            yield Reject(part.source, f"row {number}", "malformed: the row ends before its text")
        else:
            doc = label_of(doc_id) or f"{stem}:{number}"
            yield Document(
                doc, part.source, offset, clean_text(text), label_of(genre), year_of(year)
            )


def row_starts(stream: Stream, layout: Layout, step: int) -> list[tuple[int, int, int]]:
    """Offset, size and preceding rows of each split. Quoted line ends force a pass from the top."""
    starts = [(0, 0)]
    for number, (offset, _) in enumerate(_rows(stream, layout, layout.body)):
        if offset - starts[-1][0] >= step:
            starts.append((offset, number))
    ends = [*(offset for offset, _ in starts[1:]), stream.tell()]
    return [(at, end - at, rows) for (at, rows), end in zip(starts, ends, strict=True)]


def _value(row: re.Match[bytes], column: int) -> bytes | None:
    if column < 0:
        return None
    quoted = row[2 * column + 1]
    return row[2 * column + 2] if quoted is None else quoted[1:-1].replace(b'""', b'"')


@lru_cache(maxsize=16)
def _row_pattern(delimiter: str, width: int) -> re.Pattern[bytes]:
    mark = re.escape(delimiter.encode()) or rb"\n"
    # Tab-separated files are often written without quoting, so there a cell may start with one.
    bare = rb"([^%b\n]*+)" % mark if delimiter in ("\t", "") else rb'(?! *")([^%b\n]*+)' % mark
    cell = rb"(?> *+(%b) *+(?=%b|[\r\x1a]*+(?:\n|\Z))|%b)" % (_QUOTED, mark, bare)
    # Each later cell is either there or the row has ended.
    later = rb"(?:%b%b|(?!%b))" % (mark, cell, mark)
    spare = rb"%b*+" % mark if delimiter else b""
    return re.compile(cell + later * (width - 1) + spare + rb"[\r\x1a]*+(?:\n|\Z)")


def _rows(stream: Stream, layout: Layout, base: int) -> Iterator[tuple[int, re.Match[bytes] | str]]:
    """Each non-blank row from offset `base` on, or the reason why it cannot be read."""
    match_row = _row_pattern(layout.variant, layout.width).match
    stream.seek(base)
    data, position, ended, skipping = b"", 0, False, False
    while position < len(data) or not ended:
        # A row is judged with the longest allowed row in view, wherever the buffer began.
        if not ended and len(data) - position <= limits.CSV_ROW_BYTES:
            more = stream.read(2 * limits.CSV_ROW_BYTES)
            ended = len(more) < 2 * limits.CSV_ROW_BYTES
            data, base, position = data[position:] + more, base + position, 0
            continue
        horizon = position + limits.CSV_ROW_BYTES
        row = None if skipping else match_row(data, position, horizon)
        if row and row.end() < horizon:
            if stream.damage and row.end() == len(data) and not data.endswith(b"\n"):
                return
            if data[position] not in _BLANK or row[0].strip(_BLANK):
                yield base + position, row
            position = row.end()
            continue
        line_end = data.find(b"\n", position) + 1
        if not skipping:
            line = data[position : line_end or len(data)]
            yield base + position, _fault(line, last=ended and not line_end)
        position, skipping = line_end or len(data), not line_end


def _fault(line: bytes, last: bool) -> str:
    if len(line) >= limits.CSV_ROW_BYTES:
        return f"too large: a row of more than {limits.CSV_ROW_BYTES // limits.MIB} MiB"
    if line.count(b'"') % 2:
        return f"{'truncated' if last else 'malformed'}: a quote is not closed"
    return "malformed: more cells than the header has, or a stray quote"
