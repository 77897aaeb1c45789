"""Byte streams that can be stacked: a file, a stretch of one, a conversion of one.

Unlike a file object, a stream never raises on bad data: it ends where its good bytes end, and
`damage` says why. That is how a damaged file keeps its whole records.
"""

import codecs
import io
import os
import re
import shutil
import tempfile
import weakref
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import Any
from zipfile import ZipFile

from idiomspark.storage.decoding import marked_encoding
from idiomspark.storage.filesystems import StorageOptions, is_remote, open_binary
from idiomspark.storage.limits import MIB

HEAD_BYTES = 1 << 16  # all that is looked at to tell a file's encoding and format
_CR_ENDS_LINE = re.compile(rb"[^\r\n]*+\r++[^\n]")
_BARE_CR = re.compile(rb"\r(?!\n)")
_UTF8_MARKS = re.compile(rb"(?:\xef\xbb\xbf)+")

Chunks = Generator[bytes, None, str | None]  # returns a reject reason, if there is one


class FileChangedError(OSError):
    pass


class _BadOffset(ValueError, OSError):
    """Bad data, though zipfile expects an OSError when it probes before a short file's start."""


class Stream:
    """Reads fall short only at the end. Without a `size`, seeks go forward only."""

    closed = False  # with `tell` and `seekable`, what zipfile and Arrow ask of a file

    def __init__(self, size: int | None, root: "FileStream") -> None:
        self.size = size
        self.root = root
        self.damage: str | None = None
        self.zip_index: ZipFile | None = None  # kept, so that all members share one reading of it
        self._position = 0
        self._ahead = b""

    def _fetch(self, offset: int, count: int) -> bytes:
        """Some bytes from `offset` on; none at the end."""
        raise NotImplementedError

    def peek(self, count: int) -> bytes:
        have = len(self._ahead)
        if have < count:
            if self.size is not None and 16 * have < min(count, self.size - self._position):
                have = 0  # reading a little again is cheaper than copying the rest
            parts = [self._ahead] if have else []
            while have < count and (part := self._fetch(self._position + have, count - have)):
                parts.append(part)
                have += len(part)
            self._ahead = b"".join(parts)
        return self._ahead[:count]

    def read(self, count: int = -1) -> bytes:
        data = self.peek(count if count >= 0 else 1 << 62)
        self._ahead = self._ahead[len(data) :]
        self._position += len(data)
        return data

    def seek(self, offset: int, whence: int = 0) -> int:
        offset += (0, self._position, self.size or 0)[whence]
        if offset < (0 if self.seekable() else self._position):
            raise _BadOffset("an offset points before the start of the data")
        step = offset - self._position
        self._ahead = self._ahead[step:] if step >= 0 else b""
        self._position = offset
        return offset

    def tell(self) -> int:
        return self._position

    def seekable(self) -> bool:
        return self.size is not None

    def close(self) -> None:
        """Arrow calls this. The file is closed by whoever opened it."""

    def raise_failure(self) -> None:
        """Libraries report bad data and a failed read alike; this raises if it was the read."""
        if self.root.failure:
            raise self.root.failure


class FileStream(Stream):
    def __init__(self, file: Any, size: int) -> None:
        super().__init__(size, self)
        self._file = file
        self._end = size
        self._file_position = 0
        self.bytes_read = 0
        self.failure: OSError | None = None

    def _fetch(self, offset: int, count: int) -> bytes:
        if offset >= self._end:
            return b""
        try:
            if offset != self._file_position:
                self._file.seek(offset)
            data: bytes = self._file.read(min(count, self._end - offset))
        except OSError as error:
            self.failure = error
            raise
        if not data:
            self.damage = "truncated: the file shrank while it was read"
        self._file_position = offset + len(data)
        self.bytes_read += len(data)
        return data


class Window(Stream):
    """`length` bytes of another stream, or the rest of it."""

    def __init__(self, parent: Stream, offset: int, length: int | None = None) -> None:
        size = None if parent.size is None else max(parent.size - offset, 0)
        if size is not None and length is not None:
            size = min(size, length)
        super().__init__(size, parent.root)
        self._parent, self._offset, self._length = parent, offset, length

    def _fetch(self, offset: int, count: int) -> bytes:
        if self._length is not None:
            count = min(count, self._length - offset)
        if count <= 0:
            return b""
        self._parent.seek(self._offset + offset)
        data = self._parent.read(count)
        if not data:
            cut = None if self._length is None else "truncated: the archive ends inside this file"
            self.damage = self._parent.damage or cut
        return data


class Converted(Stream):
    """The output of a decompressor or decoder that reads `parent`."""

    def __init__(self, parent: Stream, chunks: Chunks) -> None:
        super().__init__(None, parent.root)
        self._parent, self._chunks = parent, chunks
        self._produced = 0

    def _fetch(self, offset: int, count: int) -> bytes:
        try:
            while True:
                chunk = next(self._chunks)
                self._produced += len(chunk)
                if self._produced > offset:
                    return chunk[offset - self._produced :]
        except StopIteration as stop:
            self.damage = self.damage or self._parent.damage or stop.value
            return b""


@contextmanager
def open_file(path: str, size: int, mtime: float, storage: StorageOptions) -> Iterator[FileStream]:
    """`size` and `mtime` are as listed. A file that has others is not the one that was planned."""

    def check() -> None:
        is_newer = not is_remote(path) and os.fstat(file.fileno()).st_mtime != mtime
        if is_newer or file.seek(0, os.SEEK_END) != size:
            raise FileChangedError("the file changed during the run; run again")
        file.seek(0)

    with open_binary(path, storage) as file:
        check()
        yield FileStream(file, size)
        check()


def in_memory(data: bytes) -> Stream:
    return FileStream(io.BytesIO(data), len(data))


def random_access(stream: Stream) -> Stream:
    """The stream itself if it can seek, else a temporary copy: zip and Parquet start at the end."""
    if stream.seekable():
        return stream
    file = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the copy)
    shutil.copyfileobj(stream, file, MIB)
    copy = FileStream(file, file.tell())
    file.seek(0)
    weakref.finalize(copy, file.close)
    return copy


def as_text(stream: Stream, encoding: str | None = None) -> Stream:
    """The same text without a byte-order mark or bare-CR line ends.

    It is UTF-8 if the encoding is named or marked. Otherwise each record is decoded when it is
    read, so that the file can be split anywhere.
    """
    marked = marked_encoding(stream.peek(HEAD_BYTES))
    if encoding or marked not in (None, "utf-8"):
        stream = Converted(stream, _transcoded(stream, encoding or str(marked)))
    head = stream.peek(HEAD_BYTES)
    if marks := _UTF8_MARKS.match(head):
        stream = Window(stream, marks.end())
    if b"\r" in head and (_CR_ENDS_LINE.match(head) or head.count(b"\r") > 2 * head.count(b"\n")):
        stream = Converted(stream, _line_feeds(stream))
    return stream


def _transcoded(stream: Stream, encoding: str) -> Chunks:
    decoder = codecs.getincrementaldecoder(encoding)("replace")
    try:
        while data := stream.read(MIB):
            yield decoder.decode(data).encode(errors="replace")
    except UnicodeError as error:
        return f"malformed: not {encoding} text ({error}); check --encoding"
    if decoder.getstate()[0].strip(b"\x1a\n"):
        return f"truncated: {encoding} text ends in the middle of a character"
    return None


def _line_feeds(stream: Stream) -> Chunks:
    while data := stream.read(MIB):
        yield with_line_feeds(data + stream.peek(1))[: len(data)]
    return None


def with_line_feeds(data: bytes) -> bytes:
    """LF for each bare CR. CRLF stays, so that offsets do."""
    return _BARE_CR.sub(b"\n", data) if b"\r" in data else data
