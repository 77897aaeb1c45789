"""CSV and TSV with a header row."""

import re
from collections.abc import Iterator
from operator import itemgetter

from idiomspark.corpus.formats import linear
from idiomspark.corpus.options import ReadOptions
from idiomspark.corpus.parsing.fields import find_field, missing_text
from idiomspark.corpus.parsing.records import record_document
from idiomspark.corpus.reader import Format, Head, Items, Reading
from idiomspark.corpus.splits import Shape, Share
from idiomspark.records import Reject
from idiomspark.storage.decoding import decode
from idiomspark.storage.delimited import Record, header_readings, records
from idiomspark.storage.streams import Stream

_ENDINGS = (".csv", ".tsv")
_TITLE_LINES = 10  # a spreadsheet may have this many lines above its header
_NAME = re.compile(r"[^\s.!?]*(?: [^\s.!?]+){0,2}|\S+")


def sniff(head: Head) -> Shape | None:
    shape = _header(head, is_certain=head.name.endswith(_ENDINGS))
    return None if shape and linear.sniff(head) else shape  # NOW's text has a header row too


def assume(head: Head) -> Shape | str:
    _, names = next(header_readings(decode(b"".join(head.lines[:1])[:8192])), ("", []))
    missing = missing_text(head.options.text_field, names)
    return _header(head, is_certain=True) or f"not a corpus file: {missing}"


def _header(head: Head, is_certain: bool) -> Shape | None:
    """The shape if a header names the text column. In a file of another name, it must be line 1."""
    wanted, body = head.options.text_field, 0
    tried = _TITLE_LINES if is_certain else 1
    for line in head.data.split(b"\n", tried)[:tried]:
        body += len(line) + 1
        text = decode(line if is_certain else line[:8192]).strip("\r")
        if wanted.casefold() not in text.casefold():
            continue
        for delimiter, names in header_readings(text):
            plausible = len(names) > 1 and all(_NAME.fullmatch(name.strip()) for name in names)
            if find_field(tuple(names), wanted) and (
                is_certain or (plausible and ", " not in text)
            ):
                return Shape("csv", names=tuple(names), delimiter=delimiter, body=body)
    return None


def read(stream: Stream, reading: Reading) -> Items:
    part, names = reading.part, reading.shape.names
    found = (find_field(names, field) for field in reading.options.fields)
    pick = itemgetter(*(names.index(name) if name else -1 for name in found))
    padding = [None] * len(names)  # for a short row, and for a field that the header lacks
    for number, row in enumerate(_rows(stream, reading.shape, part.start), part.before.rows + 1):
        if part.end is not None and row.offset >= part.end:
            return
        text, *others = pick([*row.cells, *padding])
        if text is None:
            item = row.fault or "malformed: the row ends before its text"
            yield Reject(part.source, f"row {number}", item)
            continue
        encoding = "utf-8" if row.is_utf8 else None
        values: list[object] = [decode(cell, encoding) if cell else None for cell in others]
        values.insert(0, text if row.is_utf8 else reading.to_utf8(text))
        made = record_document(values, row.offset, number, reading)
        yield Reject(part.source, f"row {number}", made) if isinstance(made, str) else made


def divide(stream: Stream, shape: Shape, step: int, options: ReadOptions) -> list[Share]:
    """Line ends inside quotes force a pass from the top."""
    shares = [Share(0, step)]
    for number, row in enumerate(_rows(stream, shape, 0)):
        if row.offset - shares[-1].start >= step:
            shares.append(Share(row.offset, step, number))
    return [
        *shares[:-1],
        shares[-1]._replace(weight=max(stream.tell() - shares[-1].start, step // 2)),
    ]


def _rows(stream: Stream, shape: Shape, start: int) -> Iterator[Record]:
    stream.seek(max(start, shape.body))
    return records(stream, shape.delimiter, len(shape.names))


FORMAT = Format(sniff, read, assume, endings=_ENDINGS, divide=divide)
