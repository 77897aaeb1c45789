"""JSON records: one to a line, or an array of them."""

import json
import re
from collections.abc import Iterator
from typing import Any

import orjson

from idiomspark.corpus import limits
from idiomspark.corpus.formats.blocks import read_blocks
from idiomspark.corpus.formats.fields import find_field, label_of, missing_text, year_of
from idiomspark.corpus.formats.plain import clean_text
from idiomspark.corpus.splits import Reading
from idiomspark.corpus.streams import Stream
from idiomspark.records import Document, Reject
from idiomspark.storage.decoding import to_utf8

_LINE = re.compile(rb"\n")
_BLANK_LINES = re.compile(rb"(?:[ \t\r]*+\n)++")
_BETWEEN_VALUES = re.compile(r"[\s,\x1a]*")
_LENIENT = json.JSONDecoder(strict=False)  # takes NaN, raw tabs and half surrogate pairs


def read(stream: Stream, reading: Reading) -> Iterator[Document | Reject]:
    if reading.layout.variant == "whole":
        return _read_whole(stream, reading)
    return read_blocks(stream, reading, _LINE, lambda data, at: _parse(data, at, reading))


def _parse(data: bytes, offset: int, reading: Reading) -> Iterator[Document | Reject]:
    stem, view, start = reading.stem, memoryview(data), 0
    while start < len(data):
        if data[start] <= 32 and (blank := _BLANK_LINES.match(data, start)):
            start = blank.end()
            continue
        end = data.find(b"\n", start) + 1 or len(data)
        try:
            record = orjson.loads(view[start:end])
        except orjson.JSONDecodeError:
            yield from _second_try(data[start:end], offset + start, stem, reading)
        else:
            yield _document(record, offset + start, stem, reading)
        start = end


def _second_try(
    line: bytes, offset: int, stem: str, reading: Reading
) -> Iterator[Document | Reject]:
    text = to_utf8(line).decode().strip(" \t\r\n\f\0\x1a\ufeff\xa0")
    if text:
        yield from _values(text, offset, stem, reading, last=not line.endswith(b"\n"))


def _read_whole(stream: Stream, reading: Reading) -> Iterator[Document | Reject]:
    data = stream.read(limits.RECORD_BYTES + 1)
    if len(data) > limits.RECORD_BYTES:
        reason = "too large: JSON that is not one record to a line; convert it to JSONL"
        yield Reject(reading.part.source, None, reason)
        return
    text = to_utf8(data).decode().strip(" \t\r\n\x1a")
    if text.startswith("["):
        text = " " + text[1:].removesuffix("]")
        if not data.rstrip(b" \t\r\n\x1a").endswith(b"]"):
            text += ",{"  # so that an array cut between two records shows as cut
    yield from _values(text, 0, reading.stem, reading, last=True)


def _values(
    text: str, offset: int, stem: str, reading: Reading, last: bool
) -> Iterator[Document | Reject]:
    """JSON values one after another, up to the first that does not parse."""
    position = 0
    while (gap := _BETWEEN_VALUES.match(text, position)) and gap.end() < len(text):
        start = offset + gap.end()
        try:
            record, position = _LENIENT.raw_decode(text, gap.end())
        except RecursionError:
            yield reading.reject(start, "too large: JSON nested too deeply")
            return
        except ValueError as error:
            detail = getattr(error, "msg", "number too long").removesuffix(" at")
            unfinished = last and text[gap.end()] == "{" and not text.endswith("}")
            kind = "truncated" if unfinished else "malformed"
            yield reading.reject(start, f"{kind}: not valid JSON ({detail})")
            return
        item = _document(record, start, stem, reading)
        if isinstance(item, Reject):
            yield item
            if not isinstance(record, dict):
                return
        else:  # the lenient parser lets half surrogate pairs through
            doc_id, genre = (
                value and value.encode("utf-8", "replace").decode()
                for value in (item.doc_id, item.genre)
            )
            yield item._replace(doc_id=doc_id or "", genre=genre)


def _document(record: Any, offset: int, stem: str, reading: Reading) -> Document | Reject:
    if type(record) is not dict:
        return reading.reject(offset, "malformed: not a JSON object")
    text, doc_id, genre, year = map(record.get, reading.options.fields)
    if type(text) is not str:
        text, doc_id, genre, year = (_look_up(record, name) for name in reading.options.fields)
        if isinstance(text, list) and all(isinstance(paragraph, str) for paragraph in text):
            text = "\n\n".join(text)
        if not isinstance(text, str):
            return reading.reject(offset, _fault(record, text, reading.options.text_field))
    elif reading.options.dotted:
        doc_id, genre, year = (_look_up(record, name) for name in reading.options.fields[1:])
    return Document(
        label_of(doc_id) or f"{stem}:{offset}",
        reading.part.source,
        offset,
        clean_text(text),
        None if genre is None else label_of(genre),
        None if year is None else year_of(year),
    )


def _look_up(record: Any, name: str) -> Any:
    """A field by a name in another case, or by a path such as `meta.year`."""
    if not isinstance(record, dict):
        return None
    names = list(record)
    if (index := find_field(names, name)) >= 0:
        return record[names[index]]
    first, dot, rest = name.partition(".")
    return _look_up(record.get(first), rest) if dot else None


def _fault(record: dict[str, Any], text: Any, field: str) -> str:
    if text is not None:
        return f"malformed: the field {field!r} is not a string"
    if field in record:
        return f"empty: the field {field!r} is null"
    return f"malformed: {missing_text(field, record)}"
