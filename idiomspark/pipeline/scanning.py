"""Scans documents in bounded memory, however long one is and however many uses it has."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, pairwise
from sys import getsizeof

from idiomspark.corpus.formats.text import Tally
from idiomspark.corpus.offsets import Tracer
from idiomspark.matching.matcher import Finder
from idiomspark.matching.occurrences import Occurrence, blocks, scan_lazily
from idiomspark.records import OMISSION, PARAGRAPH_BREAK, SENTENCE_BREAK, Document, Piece

# A scan's arrays take some forty times the text's size, so a longer record is scanned in pieces.
_LONG_BYTES, _PIECE_BYTES = 2 << 20, 1 << 20
_MARGIN_BYTES = 1 << 16  # a window depends on the length of the paragraphs around it
_MARKS_TO_SPACES = bytes.maketrans(SENTENCE_BREAK + OMISSION, b"  ")

_ROW_BYTES = 1000  # an occurrence's fields besides its texts
_DECIDED_BYTES = 8 << 20  # deciding takes many times the memory of the occurrences

OnScanned = Callable[[Document, int], object]


def find_uses(
    documents: Iterable[Document], matcher: Finder, on_scanned: OnScanned = lambda *_: None
) -> Iterator[Occurrence]:
    """In text order. `on_scanned` is given each document with its number of words."""
    for is_long, run in groupby(documents, key=lambda document: len(document.text) > _LONG_BYTES):
        if is_long:
            for document in run:
                yield from _in_pieces(document, matcher, on_scanned)
            continue
        for block in blocks(run):
            occurrences, words = scan_lazily(block, matcher)
            yield from occurrences
            for document, count in zip(block, words, strict=True):
                on_scanned(document, count)


def batches(
    occurrences: Iterable[Occurrence], size: int = _DECIDED_BYTES
) -> Iterator[list[Occurrence]]:
    """Runs that take about `size` bytes of memory."""
    batch, filled = [], 0
    for occurrence in occurrences:
        batch.append(occurrence)
        filled += getsizeof(occurrence.use.text) + getsizeof(occurrence.sentence) + _ROW_BYTES
        if metadata := occurrence.document.metadata:  # each row gets a copy
            filled += sum(map(len, metadata.values()))
        if filled >= size:
            yield batch
            batch, filled = [], 0
    if batch:
        yield batch


def _in_pieces(document: Document, matcher: Finder, on_scanned: OnScanned) -> Iterator[Occurrence]:
    """Gives what one scan of the whole document would."""
    header, words = document._replace(text=b"", sentence_ids=None, origin=None), 0
    tracer = Tracer(document) if document.origin else None
    for offset, piece in _pieces(document):
        occurrences, [count] = scan_lazily([piece], matcher)
        words += count
        for occurrence in occurrences:
            use, start = occurrence.use, offset + occurrence.offset
            end = start + len(use.text[use.start : use.end].encode())
            span = tracer.span(start, end) if tracer else None
            yield occurrence._replace(document=header, offset=start, source_span=span)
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
