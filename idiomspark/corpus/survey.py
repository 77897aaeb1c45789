"""Look into one stored file: go through its layers and find what is to be read."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from idiomspark.corpus.detection import detect, housekeeping
from idiomspark.corpus.exclusion import Exclusion
from idiomspark.corpus.formats import format_named
from idiomspark.corpus.listing import InputFile
from idiomspark.corpus.options import ReadOptions
from idiomspark.corpus.splits import COMPRESSED_SHARES, Before, Part, Shape, Share
from idiomspark.corpus.tables.detection import ID_COLUMN
from idiomspark.records import Reject
from idiomspark.storage import archives, compression, limits
from idiomspark.storage.archives import Step
from idiomspark.storage.decoding import printable
from idiomspark.storage.filesystems import is_remote
from idiomspark.storage.streams import FileChangedError, Stream, open_file

# Errors that a retry does not cure.
LASTING_ERRORS = (
    PermissionError,
    FileNotFoundError,
    IsADirectoryError,
    NotADirectoryError,
    FileChangedError,
)

_USUAL_RATIO = 3  # of text to its compressed size
_GLANCE_BYTES = 512
# How containers, wide encodings and markup that may be BNC2014 start.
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
        with open_file(file.path, file.size, file.mtime, options.storage) as stream:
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
    may_be_table = b"\t" in head or ID_COLUMN.encode() in head.lower()
    return not (may_be_table or b"\0" in head or _OF_NOTE.match(head) or compression.codec_of(head))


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
        if not (codec or head.startswith(archives.ZIP_SIGNATURES) or archives.is_tar(head)):
            yield from self._leaf(stream, part, size, shared)
        elif len(part.steps) >= limits.ARCHIVE_DEPTH:
            reason = f"too large: over {limits.ARCHIVE_DEPTH} layers of archives and compression"
            yield Reject(part.source, None, reason)
        elif codec:
            inner = part._replace(steps=(*part.steps, Step(codec)))
            unpacked = archives.enter(stream, Step(codec))
            yield from self.visit(unpacked, inner, size * _USUAL_RATIO, shared)
        else:
            list_members = archives.tar_members if archives.is_tar(head) else archives.zip_members
            shared = shared or not stream.seekable()
            yield from self._archive(stream, list_members(stream), part, shared)

    def _archive(
        self, stream: Stream, members: Iterator[archives.Member], part: Part, shared: bool
    ) -> Iterator[Found | Reject]:
        taken: set[str] = set()
        left_out: set[Reject] = set()
        exclusion = Exclusion.of(self._options.exclude)
        for name, step in members:
            source = part.source if name is None else f"{part.source}!/{printable(name)}"
            if source in taken:  # tar and zip both allow a name twice
                source = f"{source} ({len(taken) + 1})"
            taken.add(source)
            if excess := self._count(step):
                yield Reject(part.source, None, excess)
                return
            step = housekeeping(source) or step
            if unwanted := exclusion.reject(source, part.source):
                if unwanted not in left_out:  # a folder is named once
                    yield unwanted
                left_out.add(unwanted)
            elif isinstance(step, str):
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
        stream, shape = detect(stream, part.source, self._options)
        if isinstance(shape, str):
            yield Reject(part.source, None, stream.damage or shape)
            return
        slow = any({step.kind, step.codec} & {"bzip2", "xz", "lzma"} for step in part.steps)
        shares = [] if shared or slow else self._shares(stream, shape, size)
        shares = shares or [Share(0, size)]
        ends = [*(share.start for share in shares[1:]), None]
        for (start, weight, rows), end in zip(shares, ends, strict=True):
            own = part._replace(shape=shape, start=start, end=end, before=Before(rows))
            yield Found(own, weight, shared)

    def _shares(self, stream: Stream, shape: Shape, size: int) -> list[Share]:
        """How the file is divided among tasks; none if it is not."""
        if shape.grid is None:
            return []
        step = self._split_bytes
        if not stream.seekable():
            step = max(2 * step, -(-size // COMPRESSED_SHARES))
        step = -(-step // shape.grid) * shape.grid
        known = format_named(shape.format)
        if known.divide and (size > step or known.is_binary):
            return known.divide(stream, shape, step, self._options)
        return [Share(start, min(step, size - start)) for start in range(0, size, step)]
