"""Parquet with a text column. Offsets and ranges here count rows."""

from collections.abc import Iterator
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from idiomspark.corpus.options import ReadOptions
from idiomspark.corpus.parsing.batches import BAD_DATA, column_of, damaged, documents, text_fault
from idiomspark.corpus.reader import Format, Head, Items, Reading
from idiomspark.corpus.splits import Shape, Share
from idiomspark.records import Reject
from idiomspark.storage import limits
from idiomspark.storage.streams import Stream, random_access

_SIGNATURE = b"PAR1"
# Writers often put a whole file in one row group. Tasks share one by decoding up to their rows.
_GROUP_SHARES = 4


class _Group(NamedTuple):
    number: int
    first_row: int
    rows: int
    size: int


def sniff(head: Head) -> Shape | None:
    following = head.data[4:5]
    starts_a_text = following.isalnum() or following in (b" ", b"\t")
    return Shape("parquet") if head.data.startswith(_SIGNATURE) and not starts_a_text else None


def divide(stream: Stream, shape: Shape, step: int, options: ReadOptions) -> list[Share]:
    shares: list[Share] = []
    try:
        if not stream.seekable() or text_fault((file := _open(stream)).schema_arrow, options):
            return []
        for _, first, rows, size in _groups(file):
            if shares and shares[-1].weight + size <= step:
                shares[-1] = shares[-1]._replace(weight=shares[-1].weight + size)
            elif rows > 0:
                count = max(min(size // (4 * step), _GROUP_SHARES, rows), 1)
                shares.extend(Share(first + rows * n // count, size // count) for n in range(count))
    except BAD_DATA:
        stream.raise_failure()
        return []
    return shares


def read(stream: Stream, reading: Reading) -> Items:
    copy = random_access(stream)
    if stream.damage:
        return
    try:
        file = _open(copy)
        fault, groups = text_fault(file.schema_arrow, reading.options), list(_groups(file))
    except BAD_DATA as error:
        copy.raise_failure()
        copy.seek(max((copy.size or 0) - len(_SIGNATURE), 0))
        is_whole = copy.read() == _SIGNATURE
        fault = (
            damaged("Parquet", error) if is_whole else "truncated: the Parquet file has no footer"
        )
    if fault:
        yield Reject(reading.part.source, None, fault)
        return
    for group in groups:
        yield from _read_group(file, group, copy, reading)


def _open(stream: Stream) -> pq.ParquetFile:
    return pq.ParquetFile(pa.PythonFile(stream, mode="r"), buffer_size=limits.MIB, pre_buffer=False)


def _groups(file: pq.ParquetFile) -> Iterator[_Group]:
    first, metadata = 0, file.metadata
    for number in range(metadata.num_row_groups):
        group = metadata.row_group(number)
        yield _Group(number, first, group.num_rows, max(group.total_byte_size, 1))
        first += group.num_rows


def _read_group(file: pq.ParquetFile, group: _Group, stream: Stream, reading: Reading) -> Items:
    part, row, after = reading.part, group.first_row, group.first_row + group.rows
    start, end = max(part.start, row), min(after, part.end or after)
    if start >= end:
        return
    batch_rows = min(max(group.rows * limits.MIB // group.size, 1), 1024)
    try:
        names = file.schema_arrow.names
        wanted = sorted({name for f in reading.options.fields if (name := column_of(names, f))})
        for batch in file.iter_batches(batch_rows, [group.number], wanted, use_threads=False):
            first = max(start, row)
            if first < row + len(batch):
                yield from documents(batch.slice(first - row, end - first), first, reading)
            row += len(batch)
            if row >= end:
                return
        raise ValueError("a row group has fewer rows than it says")
    except BAD_DATA as error:
        stream.raise_failure()
        rows = f"rows {max(start, row) + 1} to {end}"
        yield Reject(part.source, rows, damaged("Parquet", error))


FORMAT = Format(
    sniff,
    read,
    lambda _: "malformed: does not start as Parquet does",
    endings=(".parquet",),
    is_binary=True,
    divide=divide,
)
