"""JSON records: one to a line, or an array of them."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from idiomspark.corpus.parsing.blocks import read_blocks
from idiomspark.corpus.parsing.fields import find_field, look_up, missing_text
from idiomspark.corpus.parsing.records import record_document
from idiomspark.corpus.reader import Format, Head, Items, Reading, mostly
from idiomspark.corpus.splits import Shape
from idiomspark.records import Document, Reject
from idiomspark.storage import limits
from idiomspark.storage.decoding import to_utf8
from idiomspark.storage.streams import Stream

_START = re.compile(rb"""\s*(?:\[\s*)?\{\s*["}]""")
_RECORD_LINE = re.compile(rb'\s*\{\s*".*\}\s*$')
_LINE_END = re.compile(rb"\n")
_BETWEEN_VALUES = re.compile(r"[\s,\0\x1a\ufeff]*")
# Unlike the faster parsers, it takes NaN, raw tabs, half surrogate pairs and ids above 2**64.
_DECODER = json.JSONDecoder(strict=False)


class _Value(NamedTuple):
    record: Any
    offset: int


def sniff(head: Head) -> Shape | None:
    if b"{" not in head.data:
        return None
    if _START.match(head.data):
        is_spread = head.data.lstrip().startswith(b"[") or head.lines[0].strip() == b"{"
        return Shape("jsonl", grid=None if is_spread else 1)
    return Shape("jsonl") if mostly(_RECORD_LINE.match, head.lines, 0.49) else None


def read(stream: Stream, reading: Reading) -> Items:
    def parse(data: bytes, offset: int) -> Items:
        end, is_utf8 = offset + len(data), to_utf8(data) == data
        for line in data.split(b"\n"):
            utf8 = line if is_utf8 else reading.to_utf8(line)
            # A list, so that a long line's string is freed before its text is cleaned.
            values = list(_values(utf8.decode(), offset, reading, offset + len(line) == end))
            yield from _documents(values, reading)
            offset += len(line) + 1

    if reading.shape.grid is None:
        return _read_whole(stream, reading)
    return read_blocks(stream, reading, _LINE_END, parse)


def _read_whole(stream: Stream, reading: Reading) -> Items:
    data = stream.read(limits.RECORD_BYTES + 1)
    if len(data) > limits.RECORD_BYTES:
        reason = "too large: JSON that is not one record to a line; convert it to JSONL"
        yield Reject(reading.part.source, None, reason)
        return
    text = reading.to_utf8(data).decode().strip(" \t\r\n\x1a")
    if text.startswith("["):
        # An array that is cut between two records must show as cut.
        text = " " + (text[1:-1] if text.endswith("]") else text[1:] + ",{")
    yield from _documents(_values(text, 0, reading, is_last=True), reading)


def _documents(values: Iterable[_Value | Reject], reading: Reading) -> Items:
    return (v if isinstance(v, Reject) else _document(v.record, v.offset, reading) for v in values)


def _values(text: str, offset: int, reading: Reading, is_last: bool) -> Iterator[_Value | Reject]:
    """JSON values one after another, up to the first that does not parse."""
    end = 0
    while end < len(text) and (start := _next_value(text, end)) < len(text):
        try:
            record, end = _DECODER.raw_decode(text, start)
            yield _Value(record, offset + start)
        except RecursionError:
            yield reading.reject(offset + start, "too large: JSON nested too deeply")
            return
        except ValueError as error:
            detail = getattr(error, "msg", "number too long").removesuffix(" at")
            is_cut = is_last and text[start] == "{" and not text.endswith("}")
            kind = "truncated" if is_cut else "malformed"
            yield reading.reject(offset + start, f"{kind}: not valid JSON ({detail})")
            return
        if not isinstance(record, dict):
            return


def _next_value(text: str, at: int) -> int:
    return at if text[at] == "{" or not (gap := _BETWEEN_VALUES.match(text, at)) else gap.end()


def _document(record: Any, offset: int, reading: Reading) -> Document | Reject:
    if not isinstance(record, dict):
        return reading.reject(offset, "malformed: not a JSON object")
    fields = reading.options.fields
    keys = _keys(tuple(record), fields)
    values = [
        record[key] if key else look_up(record, field) if "." in field else None
        for key, field in zip(keys, fields, strict=True)
    ]
    if values[0] is None and not keys[0]:
        return reading.reject(offset, f"malformed: {missing_text(fields[0], record)}")
    item = record_document(values, offset, offset, reading)
    return reading.reject(offset, item) if isinstance(item, str) else item


@lru_cache(maxsize=256)
def _keys(names: tuple[str, ...], fields: tuple[str, ...]) -> list[str | None]:
    return [find_field(names, field) for field in fields]


FORMAT = Format(sniff, read, lambda _: Shape("jsonl"), endings=(".jsonl", ".ndjson"))
