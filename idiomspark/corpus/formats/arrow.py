"""Arrow IPC: the streams of Hugging Face's datasets, and Feather files."""

from collections.abc import Iterator

import pyarrow as pa

from idiomspark.corpus.options import ReadOptions
from idiomspark.corpus.parsing.batches import BAD_DATA, damaged, documents, text_fault
from idiomspark.corpus.reader import Format, Head, Items, Reading
from idiomspark.corpus.splits import COMPRESSED_SHARES, Shape, Share
from idiomspark.records import Reject
from idiomspark.storage.streams import Stream, random_access

_FILE_SIGNATURE, _MESSAGE_START = b"ARROW1\0\0", b"\xff\xff\xff\xff"
_ROWS_AT_ONCE = 1024
_ONE_THREAD = pa.ipc.IpcReadOptions(use_threads=False)


def sniff(head: Head) -> Shape | None:
    if head.data.startswith(_FILE_SIGNATURE):
        return Shape("arrow", "file")
    # The schema's length follows, and is small.
    is_stream = head.data.startswith(_MESSAGE_START) and head.data[7:8] == b"\0"
    return Shape("arrow", "stream") if is_stream else None


def divide(stream: Stream, shape: Shape, step: int, options: ReadOptions) -> list[Share]:
    """Each task reads from the top, and takes the batches that start in its share."""
    size = stream.size or 0
    step = max(step, -(-size // COMPRESSED_SHARES))
    return [Share(start, min(step, size - start)) for start in range(0, size, step)]


def read(stream: Stream, reading: Reading) -> Items:
    part, rows, offset = reading.part, 0, 0
    source = random_access(stream) if reading.shape.variant == "file" else stream
    try:
        for batch in _batches(source, reading.shape):
            if fault := text_fault(batch.schema, reading.options):
                yield from [Reject(part.source, None, fault)] if part.start == 0 else []
                return
            if offset >= part.start:
                batch.validate(full=True)  # a reader trusts the file's offsets
                for first in range(0, len(batch), _ROWS_AT_ONCE):
                    yield from documents(batch.slice(first, _ROWS_AT_ONCE), rows + first, reading)
            rows, offset = rows + len(batch), source.tell()
            if part.end is not None and offset >= part.end:
                return
    except BAD_DATA as error:
        source.raise_failure()
        if offset >= part.start and not stream.damage:
            yield Reject(part.source, f"rows from {rows + 1}", damaged("Arrow file", error))


def _batches(stream: Stream, shape: Shape) -> Iterator[pa.RecordBatch]:
    file = pa.PythonFile(stream, mode="r")
    if shape.variant == "stream":
        return iter(pa.ipc.open_stream(file, options=_ONE_THREAD))
    reader = pa.ipc.open_file(file, options=_ONE_THREAD)
    return map(reader.get_batch, range(reader.num_record_batches))


FORMAT = Format(
    sniff,
    read,
    lambda _: "malformed: does not start as an Arrow file does",
    endings=(".arrow", ".feather"),
    is_binary=True,
    divide=divide,
)
