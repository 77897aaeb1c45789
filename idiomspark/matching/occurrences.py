"""Documents in, occurrences with their windows out, a block of documents at a time."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from idiomspark.corpus.offsets import Tracer
from idiomspark.matching.matcher import MARGIN, Finder
from idiomspark.matching.matches import Matches, without_overlaps
from idiomspark.matching.variation import describe
from idiomspark.matching.windows import Boundaries
from idiomspark.records import DOCUMENT_BREAK, OMISSION, SENTENCE_BREAK, Document, Use
from idiomspark.text.normalise import SPACE
from idiomspark.text.ragged import starts_of
from idiomspark.text.tokens import tokenize

BLOCK_BYTES = 1 << 20
_MARKS_TO_SPACES = bytes.maketrans(SENTENCE_BREAK + OMISSION, b"  ")


class Occurrence(NamedTuple):
    document: Document  # without its text, so that holding occurrences holds no corpus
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


def blocks(documents: Iterable[Document], size: int = BLOCK_BYTES) -> Iterator[list[Document]]:
    block: list[Document] = []
    filled = 0
    for document in documents:
        block.append(document)
        filled += len(document.text) + 1
        if filled >= size:
            yield block
            block, filled = [], 0
    if block:
        yield block


def scan(documents: Sequence[Document], matcher: Finder) -> Scanned:
    occurrences, words = scan_lazily(documents, matcher)
    return Scanned(list(occurrences), words)


def scan_lazily(
    documents: Sequence[Document], matcher: Finder
) -> tuple[Iterator[Occurrence], list[int]]:
    """Cuts each window only when it is asked for: together they may be far larger than the text."""
    block = _Block(documents)
    matches = without_overlaps(matcher.find(block.data, block.tokens))
    found = block.occurrences(matches, matcher.idioms) if len(matches.first) else iter(())
    return found, block.words()


class _Block:
    """Documents joined into one text, so that each array operation serves them all."""

    def __init__(self, documents: Sequence[Document]) -> None:
        margin = [b""] * MARGIN
        self.documents = documents
        self.data = DOCUMENT_BREAK.join([*margin, *(d.text for d in documents), *margin])
        self.tokens = tokenize(self.data)
        self.boundaries = Boundaries(self.tokens)
        sizes = np.array([len(document.text) for document in documents], np.intp)
        self.begins = starts_of(sizes + 1) + MARGIN
        self.owned = np.stack([self.begins, self.begins + sizes])  # less than all of a piece
        for index, document in enumerate(documents):
            if document.piece:
                self.owned[:, index] = self.begins[index] + np.array(document.piece[:2])

    def words(self) -> list[int]:
        counts = self.boundaries.words_before(np.searchsorted(self.tokens.start, self.owned))
        counts -= np.searchsorted(self.tokens.joins, self.owned)
        return np.maximum(counts[1] - counts[0], 0).tolist()

    def occurrences(self, matches: Matches, idioms: list[str]) -> Iterator[Occurrence]:
        shown, headers, tracers = self.data, {}, {}
        if SENTENCE_BREAK in shown or OMISSION in shown:
            shown = shown.translate(_MARKS_TO_SPACES)
        order = np.lexsort((matches.entry, matches.last, matches.first))
        columns = (matches.entry, matches.changes, *self._places(matches))
        for place in zip(*(column[order].tolist() for column in columns), strict=True):
            entry, changes, is_owned, index, offset, paragraph, stretch, has_blanks, *edges = place
            if not is_owned:
                continue
            left, opening, start, end, closing, right = edges
            document = self.documents[index]
            if index not in headers:
                headers[index] = document._replace(text=b"", sentence_ids=None, origin=None)
                tracers[index] = Tracer(document) if document.origin else None
            before, after = shown[left:start].decode(), shown[end:right].decode()
            if has_blanks:
                before, after = _without_blanks(before), _without_blanks(after)
            before, words = before.lstrip(), shown[start:end].decode()
            context = f"{before}{words}{after.rstrip()}"
            yield Occurrence(
                headers[index],
                offset,
                paragraph + (document.piece.paragraphs_before if document.piece else 0),
                document.sentence_ids[stretch] if document.sentence_ids else None,
                describe(changes),
                shown[opening:closing].decode().strip(),
                Use(idioms[entry], context, len(before), len(before) + len(words)),
                tracer.span(offset, offset + end - start) if (tracer := tracers[index]) else None,
            )

    def _places(self, matches: Matches) -> tuple[np.ndarray, ...]:
        """Each match's place in its document, and its window's, sentence's and own edges."""
        tokens, boundaries = self.tokens, self.boundaries
        first, last = matches.first.copy(), matches.last
        is_clitic = tokens.lead[first] - np.uint8(ord("A")) < 26
        first -= is_clitic & (tokens.lead[first - 1] > SPACE)  # "n't" brings the word that bears it
        start, end = tokens.start[first], tokens.end[last]
        index = np.searchsorted(self.begins, start, side="right") - 1
        opening = np.searchsorted(tokens.start, self.begins[index] - 1)
        breaks = np.searchsorted(boundaries.sentence_breaks, [opening, first])
        marked = np.array([self.documents[i].sentence_ids is not None for i in index.tolist()])
        window, sentence = boundaries.windows(first, last), boundaries.sentences(first, marked)
        return (
            (self.owned[0, index] <= start) & (start < self.owned[1, index]),
            index,
            start - self.begins[index],
            boundaries.paragraphs_before(first) - boundaries.paragraphs_before(opening),
            breaks[1] - breaks[0] - 1,
            boundaries.has_blanks(window),
            window.start,
            np.maximum(sentence.start, window.start),
            start,
            end,
            np.clip(sentence.end, end, window.end),
            window.end,
        )


def _without_blanks(text: str) -> str:
    """One line end between paragraphs, whatever white space the corpus had there."""
    if "\n" not in text:
        return text
    first, *middle, last = text.split("\n")
    return "\n".join([first.rstrip(), *filter(None, map(str.strip, middle)), last.lstrip()])
