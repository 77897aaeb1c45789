"""CSV and TSV rows, parsed by Arrow.

What is added here is each row's place in the file, and a check on quotes: a parser takes a stray
one for the start of a cell, and swallows the rows that follow without a word.
"""

import csv
from collections.abc import Generator, Iterator, Sequence
from typing import Any, NamedTuple

from idiomspark.storage import limits
from idiomspark.storage.streams import Stream, with_line_feeds

_DELIMITERS = ",\t;|"
_TAB = "\t"
_SMALLEST_BLOCK = 1 << 12
_BLANK = b' \t\r\n,;|"\x1a\0'


class Record(NamedTuple):
    offset: int
    line: int  # from 1, where reading began
    cells: Sequence[bytes]  # a row may stop short of the header's width
    fault: str | None = None  # a reject reason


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

    def records(self, at_end: bool, is_longest: bool) -> Generator[Record, None, int]:
        """Returns the bytes used: up to a row that may go on, or past a stray quote's line."""
        data, start, line = self.data, 0, self.line
        for row in self._parsed() if data else ():
            breaks = row.count("\n") if isinstance(row, str) else b"".join(row).count(b"\n")
            end = first_end = data.find(b"\n", start) + 1
            for _ in range(breaks):
                end = data.find(b"\n", end) + 1 or end
            if end == len(data) and not (at_end or (is_longest and start == 0)):
                return start
            raw = data[start:end]
            cells = self._checked(row, raw)
            if cells is None:
                yield self._stray_quote(data[start:first_end], start, line, first_end == len(data))
                if end > first_end:
                    return first_end
            elif len(cells) > self.width and b"".join(cells[self.width :]).strip(_BLANK):
                fault = f"malformed: more cells than the header's {self.width}"
                yield Record(self.offset + start, line, (), fault)
            elif raw[0] not in _BLANK or raw.strip(_BLANK):
                yield Record(self.offset + start, line, cells)
            start, line = end, line + breaks + 1
        return start

    def _parsed(self) -> Iterator[Sequence[bytes] | str]:
        """Each row's cells; or its text, if Arrow leaves it out for having another width."""
        import pyarrow as pa
        import pyarrow.csv as arrow_csv

        uneven: dict[int, str] = {}

        def set_aside(row: Any) -> str:
            uneven[row.number] = row.text
            return "skip"

        names = list(map(str, range(self.width)))
        # Latin-1 carries any bytes there and back; the caller decodes each cell.
        table = arrow_csv.read_csv(
            pa.BufferReader(self.data.decode("latin-1").encode()),
            arrow_csv.ReadOptions(
                column_names=names, use_threads=False, block_size=2 * len(self.data) + 1
            ),
            arrow_csv.ParseOptions(
                delimiter=self.delimiter,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
        rows = zip(*([c.encode("latin-1") for c in col.to_pylist()] for col in table), strict=True)
        for number in range(1, len(table) + len(uneven) + 1):
            yield uneven[number] if number in uneven else next(rows)

    def _checked(self, row: Sequence[bytes] | str, raw: bytes) -> Sequence[bytes] | None:
        """The row's cells, or None if it has a stray quote."""
        is_tsv = self.delimiter == _TAB
        if is_tsv and self.width > 1 and raw.count(b"\n") > 1:
            widths = {line.count(b"\t") + 1 for line in raw.splitlines() if line}
            if widths == {self.width}:
                return None  # each line is a whole row, so two stray quotes have paired up
        if b'"' in raw and not isinstance(row, str):
            if not is_tsv and any(cell.startswith(b' "') for cell in row):
                row = raw.decode("latin-1")
            elif not all(_stands_in(raw, cell) for cell in row if is_tsv or b"\n" in cell):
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
    """Whether the row has the cell properly quoted, or as it is."""
    return b'"%b"' % cell.replace(b'"', b'""') in raw or (b"\n" not in cell and cell in raw)


def _lone_row(text: str, delimiter: str, strict: bool) -> list[str] | None:
    """For what Arrow does not take: a header, a row of another width, a space before a quote."""
    csv.field_size_limit(limits.RECORD_BYTES)
    try:
        return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True, strict=strict))
    except csv.Error:
        return None
