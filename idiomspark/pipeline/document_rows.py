"""Documents as the rows of `read_corpus`, and back.

A row's `text` is for the user. The scan needs more: sentence marks, omissions, the place in the
file. That travels beside it in one opaque column, so that the rows come out as the main job's.
"""

import json
import zlib
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import pyarrow as pa

from idiomspark.corpus import text_document
from idiomspark.records import OMISSION, SENTENCE_BREAK, Document, Edit, Origin, Piece

AS_READ = "_idiomspark"
ROW_BYTES = 16 << 20  # a plain text file beyond this goes on in a further row
CORPUS = pa.schema(
    [
        ("doc_id", pa.string()),
        ("source", pa.string()),
        ("genre", pa.string()),
        ("year", pa.int32()),
        ("metadata", pa.map_(pa.string(), pa.string())),
        ("text", pa.string()),
        (AS_READ, pa.binary()),
    ]
)
_MARKS_TO_SPACES = bytes.maketrans(SENTENCE_BREAK + OMISSION, b"  ")


class CorpusRow(NamedTuple):
    doc_id: str
    source: str
    genre: str | None
    year: int | None
    metadata: dict[str, str] | None
    text: bytes
    as_read: bytes


def corpus_rows(documents: Iterable[Document]) -> Iterator[CorpusRow]:
    """The pieces of a long text are joined again."""
    pieces: list[Document] = []
    size = 0
    for document in documents:
        if pieces and (size >= ROW_BYTES or not _continues(pieces[-1], document)):
            yield _row(pieces)
            pieces, size = [], 0
        pieces.append(document)
        size += len(document.text)
    if pieces:
        yield _row(pieces)


def _continues(first: Document, second: Document) -> bool:
    if not (first.piece and second.piece and first.source == second.source):
        return False
    return first.piece.document_position == second.piece.document_position


def _row(pieces: list[Document]) -> CorpusRow:
    first, shown = pieces[0], [_shown(piece) for piece in pieces]
    text = b"".join(shown)
    as_read = {
        "checksum": zlib.crc32(text),
        "source": first.source,
        "pieces": [_packed(piece, own) for piece, own in zip(pieces, shown, strict=True)],
    }
    fields = (first.doc_id, first.source, first.genre, first.year, first.metadata)
    return CorpusRow(*fields, text, json.dumps(as_read, ensure_ascii=False).encode())


def _shown(document: Document) -> bytes:
    """The user's own text where there is one, since `doc_start` and `doc_end` count in that."""
    if origin := document.origin:
        return origin.data[: len(origin.data) - origin.margin]
    own = slice(document.piece.start, document.piece.end) if document.piece else slice(None)
    return document.text[own].translate(_MARKS_TO_SPACES)


def _packed(document: Document, shown: bytes) -> dict[str, Any]:
    """Latin-1 carries bytes that may be cut inside a character."""
    packed = {
        "bytes": len(shown),
        "position": document.position,
        "text": None if document.text == shown else document.text.decode(),
        "sentence_ids": None if document.sentence_ids is None else list(document.sentence_ids),
        "piece": document.piece and document.piece._asdict(),
    }
    if origin := document.origin:
        packed["origin"] = {
            "margin": origin.data[len(shown) :].decode("latin-1"),
            "edits": [(e.start, e.end, e.replacement.decode("latin-1")) for e in origin.edits],
            "characters_before": origin.characters_before,
        }
    return packed


def documents_of(text: bytes, as_read: bytes | None, doc_id: str) -> Iterator[Document]:
    """A row's text as it was read; or as plain text, if the user has changed or added it."""
    stored, checksum = json.loads(as_read) if as_read else None, zlib.crc32(text)
    if stored is None:
        yield text_document(text, doc_id)._replace(source=f"{checksum} {len(text)}")
    elif stored["checksum"] != checksum:
        position = stored["pieces"][0]["position"]
        yield text_document(text, doc_id)._replace(source=stored["source"], position=position)
    else:
        start = 0
        for packed in stored["pieces"]:
            yield _unpacked(packed, text[start : start + packed["bytes"]], doc_id, stored["source"])
            start += packed["bytes"]


def _unpacked(packed: dict[str, Any], shown: bytes, doc_id: str, source: str) -> Document:
    origin = None
    if stored := packed.get("origin"):
        margin = stored["margin"].encode("latin-1")
        edits = [Edit(start, end, new.encode("latin-1")) for start, end, new in stored["edits"]]
        origin = Origin(shown + margin, edits, stored["characters_before"], len(margin))
    return Document(
        doc_id,
        source,
        packed["position"],
        shown if packed["text"] is None else packed["text"].encode(),
        sentence_ids=packed["sentence_ids"],
        piece=packed["piece"] and Piece(**packed["piece"]),
        origin=origin,
    )
