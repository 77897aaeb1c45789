"""Reads the small tables that people keep, lexicons and labels, as a spreadsheet saves them."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from idiomspark.errors import UsageError
from idiomspark.storage import delimited
from idiomspark.storage.decoding import check_encoding, decode_text, to_utf8
from idiomspark.storage.streams import in_memory

_HEADER_WITHIN = 30  # lines; titles and notes may stand above the header
_SHOWN_FAULTS = 200
_PARQUET = b"PAR1"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Row(NamedTuple):
    line: int
    cells: dict[str, Any]  # by lower-case column name; empty cells are left out


def read_bytes(path: str | Path, encoding: str | None = None) -> bytes:
    """Text in a named encoding comes as UTF-8."""
    try:
        data = Path(path).expanduser().read_bytes()
    except OSError as error:
        raise UsageError(f"{path}: cannot be read: {error.strerror}") from None
    if encoding and not data.startswith((_PARQUET, *_WORKBOOKS)):
        return to_utf8(data, check_encoding(encoding))
    return data


def text_of(data: bytes, path: str | Path) -> str:
    if data.startswith(_WORKBOOKS):
        raise UsageError(f"{path}: is a workbook or an archive; save the sheet as CSV")
    text = decode_text(data)
    if "\0" in text.rstrip("\0") or data.startswith(b"\x1f\x8b"):
        raise UsageError(f"{path}: is a binary file, or UTF-16 without its mark; save it as UTF-8")
    # Text copied from a web page may bring its code fence along.
    return re.sub(r"\A\s*```\w*(?=\n)|(?<=\n)```\s*\Z", "", text.rstrip("\0"))


def refuse(path: str | Path, what: str, faults: Sequence[tuple[int, str]]) -> None:
    """Raises one error for all (line, cause) pairs, if there are any."""
    if faults:
        lines = [f"\n  line {line}: {cause}" for line, cause in sorted(faults)[:_SHOWN_FAULTS]]
        more = f"\n  and {len(faults) - len(lines)} more" if len(faults) > len(lines) else ""
        raise UsageError(f"{path}: {what}; mend or remove these:{''.join(lines)}{more}")


def parse_rows(
    data: bytes, path: str | Path, key: str, synonyms: Mapping[str, str]
) -> list[Row] | None:
    """Parquet, JSONL or delimited text. None if it is text with no column named `key`."""
    if data.startswith(_PARQUET):
        return list(_records(enumerate(_parquet(data, path), 1), synonyms))
    text = text_of(data, path)
    uncommented = re.sub(r"(?m)^[ \t]*(//|#).*", "", text)
    if re.match(r'\s*(\[\s*)?\{\s*["\']', uncommented):
        return list(_records(_json(uncommented, path), synonyms))
    lines = text.split("\n")
    for number, line in enumerate(lines[:_HEADER_WITHIN], 1):
        for delimiter, cells in delimited.header_readings(line):
            if key in (header := [_name(cell, synonyms) for cell in cells]):
                return _delimited("\n".join(lines[number:]), number, header, delimiter, path)
    return None


def _name(cell: str, synonyms: Mapping[str, str]) -> str:
    name = re.sub(r"[\s-]+", "_", cell.strip(" \t\xa0\ufeff\"'#*:").lower())
    return synonyms.get(name, name)


def _filled(value: Any) -> bool:
    return bool(value.strip()) if isinstance(value, str) else value is not None


def _records(records: Iterator[tuple[int, dict]], synonyms: Mapping[str, str]) -> Iterator[Row]:
    for line, record in records:
        named = {_name(name, {}): value for name, value in record.items() if _filled(value)}
        yield Row(line, {synonyms.get(name, name): value for name, value in named.items()} | named)


def _parquet(data: bytes, path: str | Path) -> list[dict]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        return pq.ParquetFile(pa.BufferReader(data)).read().to_pylist()
    except (pa.ArrowException, OSError) as error:
        raise UsageError(f"{path}: damaged Parquet file: {error}") from None


def _json(text: str, path: str | Path) -> Iterator[tuple[int, dict]]:
    """Objects one after another, or one array of them."""
    decoder, between = json.JSONDecoder(strict=False), re.compile(r"[\s,\[\]\ufeff]*")
    records, faults = [], []
    line, position, counted = 1, 0, 0
    while (gap := between.match(text, position)) and (position := gap.end()) < len(text):
        line, counted = line + text.count("\n", counted, position), position
        try:
            record, position = decoder.raw_decode(text, position)
            if not isinstance(record, dict):
                raise ValueError("not an object")
            records.append((line, record))
        except (ValueError, RecursionError) as error:
            faults.append((line, getattr(error, "msg", str(error))))
            position = text.find("\n", counted) + 1 or len(text)
    refuse(path, "is not valid JSON Lines", faults)
    return iter(records)


def _delimited(
    body: str, skipped: int, header: list[str], delimiter: str, path: str | Path
) -> list[Row]:
    rows, faults = [], []
    for record in delimited.records(in_memory(body.encode()), delimiter, len(header)):
        if record.fault:
            faults.append((skipped + record.line, record.fault.partition(": ")[2]))
        cells = (cell.decode() for cell in record.cells)
        filled = [pair for pair in zip(header, cells, strict=False) if _filled(pair[1])]
        repeats_header = all(name == _name(cell, {}) for name, cell in filled)
        if not repeats_header:
            rows.append(Row(skipped + record.line, dict(reversed(filled))))
    refuse(path, f"a cell that holds {delimiter!r} or a quote needs quotes", faults)
    return rows
