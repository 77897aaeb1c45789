"""Scans documents in bounded memory, however long one is and however many uses it has."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, pairwise

from idiomspark.corpus.formats.text import Tally
from idiomspark.corpus.offsets import Tracer
from idiomspark.matching.hits import Block, Hits, blocks, header_of
from idiomspark.matching.matcher import Finder
from idiomspark.records import OMISSION, PARAGRAPH_BREAK, SENTENCE_BREAK, Document, Piece

# A scan's arrays take some forty times the text's size, so a longer record is scanned in pieces.
_LONG_BYTES, _PIECE_BYTES = 2 << 20, 1 << 20
_MARGIN_BYTES = 1 << 16  # a window depends on the length of the paragraphs around it
_MARKS_TO_SPACES = bytes.maketrans(SENTENCE_BREAK + OMISSION, b"  ")

OnScanned = Callable[[Document, int], object]


def find_hits(
    documents: Iterable[Document], matcher: Finder, on_scanned: OnScanned = lambda *_: None
) -> Iterator[Hits]:
    """In text order. `on_scanned` is given each document with its number of words."""
    for is_long, run in groupby(documents, key=lambda document: len(document.text) > _LONG_BYTES):
        if is_long:
            for document in run:
                yield from _in_pieces(document, matcher, on_scanned)
            continue
        for block in map(Block, blocks(run)):
            yield from block.hits(matcher)
            for document, count in zip(block.documents, block.words(), strict=True):
                on_scanned(document, count)


def in_short_pieces(documents: Iterable[Document]) -> Iterator[Document]:
    for document in documents:
        if len(document.text) > _LONG_BYTES:
            yield from (piece for _, piece in _pieces(document))
        else:
            yield document


def _in_pieces(document: Document, matcher: Finder, on_scanned: OnScanned) -> Iterator[Hits]:
    """Gives what one scan of the whole document would."""
    tracer, words = Tracer(document) if document.origin else None, 0
    for shift, piece in _pieces(document):
        block = Block([piece])
        words += sum(block.words())
        for hits in block.hits(matcher):
            offset = hits.offset + shift
            edges = zip(offset.tolist(), (offset + hits.size).tolist(), strict=True)
            spans = [tracer.span(start, end) if tracer else None for start, end in edges]
            yield hits._replace(documents=[header_of(document)], offset=offset, source_span=spans)
    on_scanned(document, words)


def _pieces(document: Document) -> Iterator[tuple[int, Document]]:
    """Each piece, with the offset of its text in the document's."""
    text, ids = document.text, document.sentence_ids
    cuts = [_whole_character(text, cut) for cut in range(0, len(text), _PIECE_BYTES)]
    paragraphs, breaks = Tally(), 0  # of the text before `start`
    for start, end in pairwise([*cuts, len(text)]):
        left = _whole_character(text, max(start - _MARGIN_BYTES, 0))
        right = _whole_character(text, end + _MARGIN_BYTES)
        before, own, whole = text[left:start], text[start:end], text[left:right]
        first = breaks - _breaks(before)
        yield (
            left,
            document._replace(
                text=whole,
                sentence_ids=ids and ids[first : first + _breaks(whole) + 1],
                piece=Piece(
                    start - left,
                    end - left,
                    paragraphs.begun - _tally(before).begun,
                    document.position,
                ),
                origin=None,
            ),
        )
        paragraphs, breaks = paragraphs.then(_tally(own)), breaks + _breaks(own)


def _whole_character(text: bytes, offset: int) -> int:
    while offset < len(text) and text[offset] & 0xC0 == 0x80:
        offset += 1
    return offset


def _tally(text: bytes) -> Tally:
    return Tally.of(text.translate(_MARKS_TO_SPACES))


def _breaks(text: bytes) -> int:
    return text.count(PARAGRAPH_BREAK) + text.count(SENTENCE_BREAK)
