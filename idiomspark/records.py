"""The records that pass between reading, matching and classifying."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

IDIOMATIC = "idiomatic"
LITERAL = "literal"

# Structure travels inside `Document.text` as single bytes, each standing where a space
# would, so that the scan finds it with array operations.
PARAGRAPH_BREAK = b"\n"
SENTENCE_BREAK = b"\x1f"
OMISSION = b"\x1e"  # words were removed or inaudible here; no match crosses it
DOCUMENT_BREAK = b"\x1d"  # joins the documents of one block; never inside a document

# A piece carries at least this much of its neighbours, which is more than a window uses.
PIECE_MARGIN_BYTES = 8192


class Piece(NamedTuple):
    """Marks a `Document` as one stretch of a text too long to hold at once.

    Only `text[start:end]` belongs to this piece. The rest is its neighbours' text, there so
    that matches and windows at the edges are whole.
    """

    start: int
    end: int
    paragraphs_before: int  # non-blank paragraphs of the whole text that end before `text[0]`
    document_position: int  # the same for all pieces of one text


class Edit(NamedTuple):
    """The bytes `start:end` give way to `replacement`."""

    start: int
    end: int
    replacement: bytes


class Origin(NamedTuple):
    """The user's own text, from which a `Document`'s was made by `edits` and by changing spaces."""

    data: bytes  # UTF-8
    edits: Sequence[Edit] = ()  # in order
    # For a piece: `data` starts at this code point of the whole, and at `Piece.start` in the text.
    characters_before: int = 0
    margin: int = 0  # so many bytes at the end of `data` belong to the next piece


class Document(NamedTuple):
    """One text of a corpus, as valid UTF-8 without markup.

    Its only control bytes are `PARAGRAPH_BREAK`, `SENTENCE_BREAK` and `OMISSION`. Blank
    paragraphs may occur and are not counted.
    """

    doc_id: str
    source: str
    position: int  # unique within `source`, and the same however the file is split
    text: bytes
    genre: str | None = None
    year: int | None = None
    # Where the corpus marks sentences: one id for each stretch between sentence or
    # paragraph breaks, blank stretches included.
    sentence_ids: Sequence[str | None] | None = None
    piece: Piece | None = None
    format: str = "text"
    metadata: dict[str, str] | None = None
    origin: Origin | None = None  # None where the source is marked up


class Reject(NamedTuple):
    """A file or record that was not read."""

    source: str
    position: str | None  # such as "byte 1042" or "row 7"; None for a whole file
    reason: str  # a kind, a colon and the detail: "truncated: gzip stream ends early"


@dataclass(frozen=True, slots=True)
class Use:
    """An idiom at `text[start:end]`, in code points: what a classifier decides on."""

    idiom: str
    text: str
    start: int
    end: int


class Example(NamedTuple):
    """A labelled use."""

    use: Use
    idiomatic: bool


class Definition(NamedTuple):
    """What the paraphrase methods compare."""

    idiom: str
    text: str


# How work is spread: applies a picklable function to each item, and keeps their order.
ParallelMap = Callable[[Callable[[Any], Any], Sequence[Any]], list[Any]]


def serial_map(function: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
    return [function(item) for item in items]
