"""Cut a stream into blocks of whole records.

A format says where a record may start, judging by the nearby bytes alone. A split owns the records
that start in its range, so tasks agree on who reads what without seeing each other's data.
"""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise, takewhile

from idiomspark.corpus.reader import Reading
from idiomspark.records import Document, Reject
from idiomspark.storage import limits
from idiomspark.storage.streams import Stream

BLOCK_BYTES = limits.MIB
GRID_BYTES = 16 * limits.MIB  # a file that marks no texts is cut into documents of about this size
_LONG_BYTES = 4 * limits.MIB
REACH = 8192  # a boundary pattern sees no further than this to either side

BlockParser = Callable[[bytes, int], Iterator[Document | Reject]]  # given the bytes and offset


def read_blocks(
    stream: Stream, reading: Reading, boundary: re.Pattern[bytes], parse: BlockParser
) -> Iterator[Document | Reject]:
    """Parse the part's records, which start where a match of `boundary` ends."""
    part = reading.part
    limit = 1 << 62 if part.end is None else part.end
    grid = reading.shape.grid or 1
    step = grid if grid > 1 else BLOCK_BYTES
    buffer = _Buffer(stream, boundary, max(part.start - REACH, 0))
    start = buffer.next_boundary(part.start, limit, keep=0) if part.start else 0
    while start < limit and buffer.has(start):
        target = min((start // step + 1) * step, limit)
        end = buffer.next_boundary(target, 1 << 62, keep=limits.RECORD_BYTES)
        stop, oversize = end, False
        cut_short = stream.damage and not buffer.has(end)
        if cut_short or end - start > limits.RECORD_BYTES:
            last = buffer.last_boundary(start, min(target, end + 1))
            oversize = end - last > limits.RECORD_BYTES
            stop = last if oversize or cut_short else end
        if stop > start:
            items = parse(buffer.slice(start, stop), start)
            # A long record's parser frees its arrays before the scan needs its own.
            yield from list(items) if stop - start > _LONG_BYTES else items
        if oversize:
            yield reading.reject(stop, limits.record_reason())
        buffer.release(end)
        start = end


def records_in(data: bytes, boundary: re.Pattern[bytes]) -> Iterator[tuple[int, bytes]]:
    """Each record of a block that is not blank, with its offset there."""
    for start, end in pairwise([0, *(found.end() for found in boundary.finditer(data)), len(data)]):
        if (record := data[start:end]) and not record.isspace():
            yield start, record


class _Buffer:
    """A stretch of a stream, addressed by stream offsets."""

    def __init__(self, stream: Stream, boundary: re.Pattern[bytes], offset: int) -> None:
        stream.seek(offset)
        self._stream, self._boundary = stream, boundary
        self._data, self._base = b"", offset
        self._ended = False
        self._set_aside = (b"", 0)  # the bytes before a record too long to keep

    @property
    def _end(self) -> int:
        return self._base + len(self._data)

    def _fill(self, offset: int) -> None:
        if offset > self._end and not self._ended:
            wanted = offset - self._end
            more = self._stream.read(wanted)
            self._ended = len(more) < wanted
            self._data += more

    def has(self, offset: int) -> bool:
        return offset < self._end or bool(self._stream.peek(1))

    def release(self, offset: int) -> None:
        drop = max(offset - REACH - self._base, 0)
        self._data, self._base = self._data[drop:], self._base + drop

    def _holding(self, offset: int) -> tuple[bytes, int]:
        return (self._data, self._base) if offset >= self._base else self._set_aside

    def slice(self, start: int, end: int) -> bytes:
        data, base = self._holding(start)
        return data[start - base : end - base]

    def next_boundary(self, target: int, limit: int, keep: int) -> int:
        """The first boundary from `target` on; else the stream's end, or an offset past `limit`.

        What has been searched is let go once it is longer than `keep`.
        """
        position, ahead, keeping = target, 1 << 15, True
        while position < limit:
            self._fill(position + ahead + REACH)
            sure = self._end if self._ended else self._end - REACH
            found = next(self._boundaries(self._data, self._base, position), None)
            if found is not None and found <= sure:
                return found
            if self._ended:
                return self._end
            position, ahead = sure, min(2 * ahead, 16 * limits.MIB)
            if position - target > keep + REACH:
                if keeping:
                    self._set_aside = (self._data[: target + REACH - self._base], self._base)
                    keeping = False
                self.release(position)
        return position

    def last_boundary(self, start: int, before: int) -> int:
        """The last boundary between the two offsets, else `start`."""
        data, base = self._holding(start)
        found = self._boundaries(data[: before + REACH - base], base, start + 1)
        return max(takewhile(before.__gt__, found), default=start)

    def _boundaries(self, data: bytes, base: int, offset: int) -> Iterator[int]:
        position = max(offset - base - REACH, 0)
        while match := self._boundary.search(data, position):
            if base + match.end() >= offset:
                yield base + match.end()
            position = match.start() + 1  # matches may overlap
