"""Reads the small tables that people keep, lexicons and labels, as a spreadsheet saves them."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from idiomspark.errors import UsageError
from idiomspark.storage.decoding import decode_text

_DELIMITERS = "\t,;|"
_HEADER_WITHIN = 30  # lines; titles and notes may stand above the header
_SHOWN_FAULTS = 200


class Row(NamedTuple):
    line: int
    cells: dict[str, Any]  # by lower-case column name; empty cells are left out


def read_bytes(path: str | Path) -> bytes:
    try:
        return Path(path).expanduser().read_bytes()
    except OSError as error:
        raise UsageError(f"{path}: cannot be read: {error.strerror}") from None


def text_of(data: bytes, path: str | Path) -> str:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UsageError(f"{path}: is a workbook or an archive; save the sheet as CSV")
    text = decode_text(data)
    if "\0" in text.rstrip("\0") or data.startswith(b"\x1f\x8b"):
        raise UsageError(f"{path}: is a binary file, not text")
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
    if data.startswith(b"PAR1"):
        return list(_records(enumerate(_parquet(data, path), 1), synonyms))
    text = text_of(data, path)
    uncommented = re.sub(r"(?m)^[ \t]*(//|#).*", "", text)
    if re.match(r'\s*(\[\s*)?\{\s*["\']', uncommented):
        return list(_records(_json(uncommented, path), synonyms))
    lines = text.split("\n")
    for number, line in enumerate(lines[:_HEADER_WITHIN]):
        for delimiter in sorted(_DELIMITERS, key=line.count, reverse=True):
            header = [_name(cell, synonyms) for cell in next(_reader(line, delimiter), [])]
            if header == [key]:
                delimiter = "\t"  # in a single column, commas are text
            if key in header:
                return _delimited(lines, number + 1, header, delimiter, path)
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


def _reader(text: str, delimiter: str, **dialect: Any) -> Any:
    csv.field_size_limit(1 << 28)
    return csv.reader(io.StringIO(text), delimiter=delimiter, **dialect)


def _delimited(
    lines: list[str], skipped: int, header: list[str], delimiter: str, path: str | Path
) -> list[Row]:
    body = "\n".join(lines[skipped:])
    padded = f"{delimiter} " in lines[skipped - 1]
    try:
        records = list(_numbered(_reader(body, delimiter, strict=True, skipinitialspace=padded)))
    except csv.Error:
        # Tab-separated files often leave quotes unescaped; in CSV that would swallow rows.
        quoting = csv.QUOTE_NONE if delimiter == "\t" else csv.QUOTE_MINIMAL
        records = list(_numbered(_reader(body, delimiter, quoting=quoting, skipinitialspace=True)))
        unclosed = [line for line, cells in records if any("\n" in cell for cell in cells)]
        refuse(path, "has broken quoting", [(skipped + n, "unclosed quote") for n in unclosed])
    rows, faults = [], []
    for line, cells in records:
        if any(map(_filled, cells[len(header) :])):
            faults.append((skipped + line, f"more cells than the header's {len(header)}"))
        filled = [pair for pair in zip(header, cells, strict=False) if _filled(pair[1])]
        repeats_header = all(name == _name(cell, {}) for name, cell in filled)
        if not repeats_header:
            rows.append(Row(skipped + line, dict(reversed(filled))))
    refuse(path, f"a cell that holds {delimiter!r} needs quotes", faults)
    return rows


def _numbered(reader: Any) -> Iterator[tuple[int, list[str]]]:
    line = 1
    for cells in reader:
        yield line, cells
        line = reader.line_num + 1
