"""CSV and TSV rows, parsed by Arrow.

What is added here is each row's place in the file, and a check on quotes: a parser takes a stray
one for the start of a cell, and swallows the rows that follow without a word.
"""

import csv
from collections.abc import Generator, Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from idiomspark.storage import limits
from idiomspark.storage.decoding import to_utf8
from idiomspark.storage.streams import Stream, with_line_feeds

_DELIMITERS = ",\t;|"
_TAB = "\t"
_QUOTE, _LINE_END = b'"\n'
_CHECKED_BYTES = 32
_SMALLEST_BLOCK = 1 << 12
_BLANK = b' \t\r\n,;|"\x1a\0'


class Record(NamedTuple):
    offset: int
    line: int  # from 1, where reading began
    cells: Sequence[bytes]  # a row may stop short of the header's width
    fault: str | None = None  # a reject reason
    is_utf8: bool = False  # if so, its cells need no conversion


def header_readings(line: str) -> Iterator[tuple[str, list[str]]]:
    """The line's cells under each delimiter, likeliest first."""
    for delimiter in sorted(_DELIMITERS, key=line.count, reverse=True):
        if cells := _lone_row(line, delimiter, strict=False):
            # In a single column, commas are text.
            yield (delimiter if len(cells) > 1 else _TAB), cells


def records(stream: Stream, delimiter: str, width: int) -> Iterator[Record]:
    """The rows that are not blank, from the stream's position on."""
    size, line = limits.MIB, 1
    while data := stream.peek(size):
        at_end = len(data) < size
        if not at_end or stream.damage:
            data = data[: data.rfind(b"\n") + 1]
        block = _Block(data, delimiter, width, stream.tell(), line)
        used = yield from block.records(at_end, is_longest=size > limits.CSV_ROW_BYTES)
        if at_end and used >= len(data):
            return
        if not data and size > limits.CSV_ROW_BYTES:
            reason = f"too large: a row of more than {limits.CSV_ROW_BYTES // limits.MIB} MiB"
            yield Record(stream.tell(), line, (), reason)
            while (data := stream.peek(limits.MIB)) and not (used := data.find(b"\n") + 1):
                stream.read(limits.MIB)
        line += stream.read(used).count(b"\n")
        # Small after a stray quote, since the rest of a block is then parsed again.
        size = min(max(2 * used, _SMALLEST_BLOCK), limits.MIB) if used else 4 * size
        size = min(size, limits.CSV_ROW_BYTES + 1)


class _Block:
    """Whole lines, of which the first starts a row."""

    def __init__(self, data: bytes, delimiter: str, width: int, offset: int, line: int) -> None:
        self.data = with_line_feeds(data if data.endswith(b"\n") or not data else data + b"\n")
        self.delimiter, self.width, self.offset, self.line = delimiter, width, offset, line
        self.is_utf8 = to_utf8(data) == data

    def records(self, at_end: bool, is_longest: bool) -> Generator[Record, None, int]:
        """Returns the bytes used: up to a row that may go on, or past a stray quote's line."""
        data, lines = self.data, self.data.splitlines(keepends=True)
        starts = [0, *accumulate(map(len, lines))]
        rows = self._parsed() if data else []
        may_stray = _QUOTE in data and (
            self.delimiter == _TAB or f'{self.delimiter} "'.encode() in data
        )
        is_simple = len(rows) == len(lines) and not may_stray  # a row to a line, as Arrow has it
        number = 0
        for row in rows:
            start, raw, line = starts[number], lines[number], self.line + number
            cells: Sequence[bytes] | None = None
            if is_simple and not isinstance(row, str) and number < len(lines) - 1:
                cells, number = row, number + 1
            else:
                breaks = row.count("\n") if isinstance(row, str) else b"".join(row).count(b"\n")
                first_line, number = raw, min(number + breaks + 1, len(lines))
                if number == len(lines) and not (at_end or (is_longest and start == 0)):
                    return start
                raw = data[start : starts[number]]
                if (cells := self._checked(row, raw)) is None:
                    yield self._stray_quote(
                        first_line, start, line, line == self.line + len(lines) - 1
                    )
                    if len(raw) > len(first_line):
                        return start + len(first_line)
                    continue
            if len(cells) > self.width and b"".join(cells[self.width :]).strip(_BLANK):
                fault = f"malformed: more cells than the header's {self.width}"
                yield Record(self.offset + start, line, (), fault)
            elif raw[0] not in _BLANK or raw.strip(_BLANK):
                yield Record(self.offset + start, line, cells, None, self.is_utf8)
        return starts[number]

    def _parsed(self) -> list[Sequence[bytes] | str]:
        """Each row's cells; or its text, if Arrow leaves it out for having another width."""
        import pyarrow as pa
        import pyarrow.csv as arrow_csv

        uneven: dict[int, str] = {}

        def set_aside(row: Any) -> str:
            uneven[row.number] = row.text
            return "skip"

        # Arrow takes only UTF-8. Latin-1 carries any other bytes there and back.
        data = self.data if self.is_utf8 else self.data.decode("latin-1").encode()
        names = list(map(str, range(self.width)))
        table = arrow_csv.read_csv(
            pa.BufferReader(data),
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
            arrow_csv.ParseOptions(
                delimiter=self.delimiter,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.binary())),
        )
        columns = [column.to_pylist() for column in table.columns]
        if not self.is_utf8:
            columns = [[cell.decode().encode("latin-1") for cell in cells] for cells in columns]
        even = zip(*columns, strict=True)
        return [uneven.get(n) or next(even) for n in range(1, len(table) + len(uneven) + 1)]

    def _checked(self, row: Sequence[bytes] | str, raw: bytes) -> Sequence[bytes] | None:
        """The row's cells, or None if it has a stray quote."""
        is_tsv = self.delimiter == _TAB
        if is_tsv and self.width > 1 and raw.count(b"\n") > 1:
            first, *_, last = raw.splitlines()
            if first.count(b"\t") == last.count(b"\t") == self.width - 1:
                return None  # both are whole rows, so two stray quotes have paired up
        for cell in () if isinstance(row, str) or _QUOTE not in raw else row:
            if not is_tsv and cell[:2] == b' "':
                row = raw.decode("latin-1")
                break
            if (is_tsv or _LINE_END in cell) and not _stands_in(raw, cell):
                return None
        if isinstance(row, str) and self.width == 1:
            return [raw.rstrip(b"\r\n")] if raw.count(b"\n") == 1 else None
        if isinstance(row, str):
            cells = _lone_row(raw.decode("latin-1"), self.delimiter, strict=True)
            return None if cells is None else [cell.encode("latin-1") for cell in cells]
        return row

    def _stray_quote(self, text: bytes, start: int, line: int, is_last: bool) -> Record:
        cells = text.rstrip(b"\r\n").split(b"\t")
        if self.delimiter == _TAB and len(cells) <= self.width:
            return Record(self.offset + start, line, cells)  # TSV is often written unquoted
        kind = "truncated" if is_last else "malformed"
        return Record(self.offset + start, line, (), f"{kind}: unclosed quote, or a stray one")


def _stands_in(raw: bytes, cell: bytes) -> bool:
    """Whether the row has the cell with a quote at its very end, or as it is."""
    quoted_end = cell[-_CHECKED_BYTES:].replace(b'"', b'""') + b'"'
    return raw.rfind(quoted_end) >= 0 or (_LINE_END not in cell and cell in raw)


def _lone_row(text: str, delimiter: str, strict: bool) -> list[str] | None:
    """For what Arrow does not take: a header, a row of another width, a space before a quote."""
    csv.field_size_limit(limits.RECORD_BYTES)
    try:
        return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True, strict=strict))
    except csv.Error:
        return None
