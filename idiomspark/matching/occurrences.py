"""Hits one by one, for training and evaluation. The main job keeps them in arrays."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from idiomspark.matching.hits import Block, Hits, blocks
from idiomspark.matching.matcher import Finder
from idiomspark.matching.variation import describe
from idiomspark.records import Document, Use

__all__ = ["Occurrence", "Scanned", "blocks", "occurrences_of", "scan"]


class Occurrence(NamedTuple):
    document: Document  # without its text
    offset: int  # of the match in the document's text, in bytes
    paragraph: int
    sentence_id: str | None
    variation: str
    sentence: str
    use: Use
    source_span: tuple[int, int] | None  # in code points of the user's own text


class Scanned(NamedTuple):
    occurrences: list[Occurrence]
    words: list[int]  # for each document


def scan(documents: Sequence[Document], matcher: Finder) -> Scanned:
    block = Block(documents)
    return Scanned([o for hits in block.hits(matcher) for o in occurrences_of(hits)], block.words())


def occurrences_of(hits: Hits) -> Iterator[Occurrence]:
    return map(
        Occurrence,
        [hits.documents[number] for number in hits.document.tolist()],
        hits.offset.tolist(),
        hits.paragraph.tolist(),
        hits.sentence_id,
        map(describe, hits.changes.tolist()),
        hits.sentence.texts,
        hits.uses,
        hits.source_span,
    )
