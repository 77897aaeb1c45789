"""What a format's module provides, and what it is given."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote

from idiomspark.corpus import summary
from idiomspark.corpus.options import ReadOptions
from idiomspark.corpus.parsing.fields import find_field, year_of
from idiomspark.corpus.parsing.typography import plain_letters
from idiomspark.corpus.splits import Part, Shape, Share
from idiomspark.corpus.tables.lookup import Tables
from idiomspark.records import Document, Origin, Piece, Reject
from idiomspark.storage.compression import without_compression
from idiomspark.storage.decoding import to_utf8
from idiomspark.storage.streams import HEAD_BYTES, Stream

_ENDING = re.compile(r"(?<=.)\.[A-Za-z]\w{0,7}$")
_PARTITION = re.compile(r"(?<=/)([^/=]+)=([^/]*)(?<!!)(?=/)")
_NULL_PARTITIONS = ("", "__HIVE_DEFAULT_PARTITION__")
_PROLOG = rb"(?:\s++|<\?.*?>|<!--.*?-->|<!(?i:doctype)[^>\[]*+(?:\[.*?\]\s*)?>)*+"
_ROOT = re.compile(_PROLOG + rb"<(?P<name>[A-Za-z][\w:.-]*)(?P<attributes>[^<>]*)>", re.DOTALL)
_HEAD_LINES = 300


class Head:
    """The start of a file, from which its format is told."""

    def __init__(self, data: bytes, source: str, options: ReadOptions) -> None:
        self.data, self.options = data, options
        self.name = without_compression(source[-32:].lower())
        self.root = _ROOT.match(data)  # the first tag, if the file starts as markup

    @cached_property
    def lines(self) -> list[bytes]:
        """The first lines that are whole and not blank."""
        lines = self.data.split(b"\n", _HEAD_LINES)
        if len(lines) > 1 and (len(lines) > _HEAD_LINES or len(self.data) >= HEAD_BYTES):
            lines.pop()
        return [line.rstrip(b"\r") for line in lines if line.strip(b" \t\r\x1a")]


def mostly(test: Callable[[bytes], object], items: Sequence[bytes], share: float) -> bool:
    """Whether more than that share of the items pass. Stops once too many have failed."""
    spare = len(items) - share * len(items)
    for item in items:
        spare -= not test(item)
        if spare <= 0:
            break
    return spare > 0


class Reading:
    """One part being read. `counts` gathers what `summary` reports."""

    def __init__(
        self, part: Part, shape: Shape, options: ReadOptions, tables: Tables, counts: Counter[str]
    ) -> None:
        self.part, self.shape, self.options = part, shape, options
        self.tables, self.counts = tables, counts
        self.is_at_first_record = part.start == 0
        self.name = _ENDING.sub("", without_compression(part.source.rpartition("/")[2]))
        folders = _PARTITION.findall(part.source) if "=" in part.source else []
        self.partitions = {unquote(k): unquote(v) for k, v in folders if v not in _NULL_PARTITIONS}
        # Missing ids are made from this. Spark gives a file the same name in each partition.
        self.stem = "/".join([*map("=".join, folders), self.name])

    def block_id(self, offset: int) -> str:
        """An id for the tokens at `offset` in a file that marks no texts."""
        return f"{self.stem}:{offset}" if offset else self.stem

    def reject(self, offset: int, reason: str) -> Reject:
        return Reject(self.part.source, f"byte {offset}", reason)

    def to_utf8(self, data: bytes) -> bytes:
        converted = to_utf8(data)
        if len(converted) > len(data):
            self.counts[summary.NOT_UTF8] += 1
        return converted

    def year(self, value: object) -> int | None:
        """The year in a date that the user relies on, so that one without a year is reported."""
        year = year_of(value)
        if year is None and value is not None and value == value and str(value).strip():
            self.counts[summary.UNREAD_DATES] += 1
        return year

    def document(
        self,
        doc_id: str,
        position: int,
        text: bytes,
        genre: str | None = None,
        year: int | None = None,
        *,
        sentence_ids: Sequence[str | None] | None = None,
        piece: Piece | None = None,
        metadata: dict[str, str] | None = None,
        origin: Origin | None = None,
    ) -> Document:
        if origin is None:  # otherwise it was done, as edits that can be traced
            text = plain_letters(text)
        if self.partitions:
            metadata = self.partitions | (metadata or {})
        if metadata:
            genre, year = self._from_metadata(metadata, genre, year)
        if genre and not genre.isascii():  # macOS stores an accent apart from its letter
            genre = unicodedata.normalize("NFC", genre)
        source, name = self.part.source, self.shape.format
        return Document(
            doc_id, source, position, text, genre, year, sentence_ids, piece, name, metadata, origin
        )

    def _from_metadata(
        self, metadata: dict[str, str], genre: str | None, year: int | None
    ) -> tuple[str | None, int | None]:
        """The genre and year fields may be partition columns, header fields or attributes."""
        options, keys = self.options, tuple(metadata)
        for name in options.named_fields:
            self.counts[summary.field_key(name)] += find_field(keys, name) is not None
        named = options.named_fields
        if (key := find_field(keys, options.genre_field)) and (key in named or not genre):
            genre = metadata[key]
        if (key := find_field(keys, options.year_field)) and (key in named or not year):
            year = self.year(metadata[key])
        return genre, year


Items = Iterator[Document | Reject]


@dataclass(frozen=True)
class Format:
    sniff: Callable[[Head], Shape | str | None]  # a string is a reject reason
    read: Callable[[Stream, Reading], Items]
    # For a file that `sniff` does not know, but that --format or its ending says is one.
    assume: Callable[[Head], Shape | str]
    endings: tuple[str, ...] = ()
    is_binary: bool = False  # it gets the file's bytes as they are
    has_side_tables: bool = False
    # Shares of about so many bytes, where a reader cannot find a record from any offset.
    divide: Callable[[Stream, Shape, int, ReadOptions], list[Share]] | None = None
