"""Look into one stored file: go through its layers and find what is to be read."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from idiomspark.corpus import archives, compression, limits
from idiomspark.corpus.detection import detect, housekeeping
from idiomspark.corpus.listing import InputFile
from idiomspark.corpus.options import ReadOptions
from idiomspark.corpus.ranges import Range, byte_ranges
from idiomspark.corpus.splits import Layout, Part, Step
from idiomspark.corpus.streams import (
    HEAD_BYTES,
    Stream,
    as_text,
    is_remote,
    open_file,
    random_access,
)
from idiomspark.records import Reject
from idiomspark.storage.decoding import printable

# Errors that a retry does not cure.
LASTING_ERRORS = (PermissionError, FileNotFoundError, IsADirectoryError, NotADirectoryError)

_USUAL_RATIO = 3  # of text to its compressed size
_GLANCE_BYTES = 512
# How containers, wide encodings and markup that may be BNC2014 start; tables have tabs.
_OF_NOTE = re.compile(rb"PK|PAR1|\xff\xfe|\xfe\xff|(?:\xef\xbb\xbf)?\s*+(?:<(?!bncDoc)|$)")


class Found(NamedTuple):
    part: Part
    weight: int
    shared: bool = False  # reached only by decompressing the members before it


def survey(file: InputFile, options: ReadOptions, split_bytes: int) -> list[Found | Reject]:
    source = printable(file.path)
    if reason := housekeeping(source):
        return [Reject(source, None, reason)]
    try:
        if file.size <= min(split_bytes, limits.MIB) and _is_ordinary(file.path):
            return [Found(Part(source), file.size)]
        with open_file(file.path, file.size, options.storage) as stream:
            explorer = _Explorer(options, split_bytes, file.size)
            return list(explorer.visit(stream, Part(source), file.size, shared=False))
    except LASTING_ERRORS as error:
        return [Reject(source, None, f"unreadable: {error.strerror or error}")]


def _is_ordinary(path: str) -> bool:
    """Whether a glance shows that a small file can be left to the task that reads it."""
    if is_remote(path):
        return False
    descriptor = os.open(path, os.O_RDONLY)
    try:
        head = os.read(descriptor, _GLANCE_BYTES)
    finally:
        os.close(descriptor)
    return not (
        b"\t" in head or b"\0" in head or _OF_NOTE.match(head) or compression.codec_of(head)
    )


class _Explorer:
    """Keeps the counts by which an archive of archives is held to the limits."""

    def __init__(self, options: ReadOptions, split_bytes: int, stored_bytes: int) -> None:
        self._options, self._split_bytes, self._stored_bytes = options, split_bytes, stored_bytes
        self._members = self._unpacked_bytes = 0

    def visit(
        self, stream: Stream, part: Part, size: int, shared: bool
    ) -> Iterator[Found | Reject]:
        head = stream.peek(_GLANCE_BYTES)
        codec = compression.codec_of(head)
        if not (codec or head.startswith(archives.ZIP_MAGIC) or archives.is_tar(head)):
            yield from self._leaf(stream, part, size, shared)
        elif len(part.steps) >= limits.ARCHIVE_DEPTH:
            reason = f"too large: over {limits.ARCHIVE_DEPTH} layers of archives and compression"
            yield Reject(part.source, None, reason)
        elif codec:
            inner = part._replace(steps=(*part.steps, Step(codec)))
            unpacked = archives.enter(stream, Step(codec))
            yield from self.visit(unpacked, inner, size * _USUAL_RATIO, shared)
        elif archives.is_tar(head):
            members = archives.tar_members(stream)
            yield from self._archive(stream, members, part, shared or not stream.seekable())
        else:
            with random_access(stream) as copy:
                if stream.damage:
                    yield Reject(part.source, None, stream.damage)
                    return
                members = archives.zip_members(copy)
                yield from self._archive(copy, members, part, shared or copy is not stream)

    def _archive(
        self, stream: Stream, members: Iterator[archives.Member], part: Part, shared: bool
    ) -> Iterator[Found | Reject]:
        taken: set[str] = set()
        for name, step in members:
            source = part.source if name is None else f"{part.source}!/{printable(name)}"
            if source in taken:  # tar and zip both allow a name twice
                source = f"{source} ({len(taken) + 1})"
            taken.add(source)
            if excess := self._count(step):
                yield Reject(part.source, None, excess)
                return
            step = housekeeping(source) or step
            if isinstance(step, str):
                yield Reject(source, None, step)
            else:
                member = Part(source, (*part.steps, step))
                yield from self.visit(archives.enter(stream, step), member, step.size, shared)
        if not taken:
            yield Reject(part.source, None, "empty: the archive holds no file")

    def _count(self, step: Step | str) -> str | None:
        self._members += 1
        if self._members > limits.ARCHIVE_MEMBERS:
            return f"too large: over {limits.ARCHIVE_MEMBERS:,} members"
        if isinstance(step, Step) and step.codec:
            self._unpacked_bytes += step.size
            if limits.expands_too_far(self._unpacked_bytes, self._stored_bytes):
                return limits.expansion_reason()
        return None

    def _leaf(
        self, stream: Stream, part: Part, size: int, shared: bool
    ) -> Iterator[Found | Reject]:
        layout: Layout | str = Layout("parquet")
        if not _is_parquet(stream.peek(_GLANCE_BYTES)):
            stream = as_text(stream)
            layout = detect(stream.peek(HEAD_BYTES), part.source, self._options)
        if isinstance(layout, str):
            yield Reject(part.source, None, stream.damage or layout)
            return
        part = part._replace(layout=layout)
        slow = any({step.kind, step.codec} & {"bzip2", "xz", "lzma"} for step in part.steps)
        ranges = [Range(0, None, size)]
        if not (shared or slow):
            ranges = byte_ranges(stream, layout, size, self._split_bytes, self._options)
        for start, end, weight, before in ranges:
            yield Found(part._replace(start=start, end=end, before=before), weight, shared)


def _is_parquet(head: bytes) -> bool:
    return head.startswith(b"PAR1") and not head[4:5].isalnum() and head[4:5] not in (b" ", b"\t")
