"""Scans a block of documents, and gives its hits as arrays: their places, texts and tokens."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from idiomspark.corpus.offsets import Tracer
from idiomspark.matching.excerpts import Excerpts, Strings, cut
from idiomspark.matching.matcher import MARGIN, Finder
from idiomspark.matching.matches import without_overlaps
from idiomspark.matching.windows import Boundaries
from idiomspark.records import DOCUMENT_BREAK, OMISSION, SENTENCE_BREAK, Document
from idiomspark.text.normalise import OMITTED, SENTENCE, SPACE, Indices
from idiomspark.text.ragged import starts_of
from idiomspark.text.tokens import tokenize
from idiomspark.text.uses import TokenRun, UseArrays, Windows

BLOCK_BYTES = 1 << 20
# Windows overlap, so together they may be far larger than their block. They come in batches.
_BATCH_BYTES = 4 << 20
_ROW_BYTES = 1000  # a row's fields besides its texts


class Hits(NamedTuple):
    """Item i of each field is about hit i, but for `documents`. They are in text order."""

    documents: list[Document]  # without their texts, so that holding hits holds no corpus
    document: Indices
    offset: Indices  # of the match in the document's text, in bytes
    size: Indices  # in bytes
    paragraph: Indices
    sentence_id: list[str | None]
    changes: Indices  # the bits of `variation`
    match_text: Strings
    sentence: Excerpts  # marked where the match starts
    context: Strings
    source_span: list[tuple[int, int] | None]  # in code points of the user's own text
    uses: UseArrays


class _Places(NamedTuple):
    """Tokens and byte offsets count from the start of the block."""

    entry: Indices
    changes: Indices
    document: Indices
    first: Indices
    last: Indices
    start: Indices
    end: Indices
    window_start: Indices
    window_end: Indices

    def take(self, some: Indices | slice) -> "_Places":
        return _Places(*(column[some] for column in self))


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


def header_of(document: Document) -> Document:
    return document._replace(text=b"", sentence_ids=None, origin=None)


class Block:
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
        self._tracers: dict[int, Tracer] = {}

    def words(self) -> list[int]:
        counts = self.boundaries.words_before(np.searchsorted(self.tokens.start, self.owned))
        counts -= np.searchsorted(self.tokens.joins, self.owned)
        return np.maximum(counts[1] - counts[0], 0).tolist()

    def hits(self, matcher: Finder) -> Iterator[Hits]:
        places = self._places(matcher)
        metadata = np.array([sum(map(len, (d.metadata or {}).values())) for d in self.documents])
        sizes = places.window_end - places.window_start + metadata[places.document] + _ROW_BYTES
        firsts = np.flatnonzero(np.diff(starts_of(sizes) // _BATCH_BYTES, prepend=-1))
        for first, end in pairwise([*firsts.tolist(), len(sizes)]):
            yield self._hits(places.take(slice(first, end)), matcher.idioms)

    def _places(self, matcher: Finder) -> _Places:
        tokens = self.tokens
        matches = without_overlaps(matcher.find(self.data, tokens))
        first, last = matches.first.copy(), matches.last
        is_clitic = tokens.lead[first] - np.uint8(ord("A")) < 26
        first -= is_clitic & (tokens.lead[first - 1] > SPACE)  # "n't" brings the word that bears it
        start, end = tokens.start[first], tokens.end[last]
        document = np.searchsorted(self.begins, start, side="right") - 1
        window = self.boundaries.windows(first, last)
        places = _Places(matches.entry, matches.changes, document, first, last, start, end, *window)
        is_owned = (self.owned[0, document] <= start) & (start < self.owned[1, document])
        order = np.lexsort((matches.entry, matches.last, matches.first))
        return places.take(order[is_owned[order]])

    def _hits(self, places: _Places, idioms: Sequence[str]) -> Hits:
        boundaries, first, start, end = self.boundaries, places.first, places.start, places.end
        numbers, document = np.unique(places.document, return_inverse=True)
        documents = [self.documents[number] for number in numbers.tolist()]
        has_ids = np.array([each.sentence_ids is not None for each in documents])
        opening = np.searchsorted(self.tokens.start, self.begins[places.document] - 1)
        paragraph = boundaries.paragraphs_before(first) - boundaries.paragraphs_before(opening)
        earlier = np.array([d.piece.paragraphs_before if d.piece else 0 for d in documents])

        raw = np.frombuffer(self.data, np.uint8)
        sentence = boundaries.sentences(first, has_ids[document])
        sentence_start = np.maximum(sentence.start, places.window_start)
        sentences = cut(raw, sentence_start, start, np.clip(sentence.end, end, places.window_end))
        contexts = cut(raw, places.window_start, start, places.window_end)
        matched = cut(raw, start, end, end)
        entries, idiom = np.unique(places.entry, return_inverse=True)
        uses = UseArrays(
            [idioms[entry] for entry in entries.tolist()],
            idiom,
            contexts.texts,
            np.arange(len(idiom)),
            contexts.marks,
            contexts.marks + matched.marks,
            self._visible_tokens,
            self._windows(places),
        )
        offset = start - self.begins[places.document]
        return Hits(
            [header_of(each) for each in documents],
            document,
            offset,
            end - start,
            paragraph + earlier[document],
            self._sentence_ids(places, opening) if has_ids.any() else [None] * len(first),
            places.changes,
            matched.texts,
            sentences,
            contexts.texts,
            self._source_spans(places, offset),
            uses,
        )

    @cached_property
    def _visible_tokens(self) -> TokenRun:
        """Those of the texts as rows show them, where a sentence mark or omission is a space."""
        tokens = self.tokens
        run = TokenRun(tokens.key, tokens.lead, tokens.start, np.frombuffer(self.data, np.uint8))
        if SENTENCE_BREAK in self.data or OMISSION in self.data:
            return run.take(np.flatnonzero((tokens.lead != SENTENCE) & (tokens.lead != OMITTED)))
        return run

    def _windows(self, places: _Places) -> Windows:
        edges = (places.window_start, places.start, places.end, places.window_end)
        return Windows(*np.searchsorted(self._visible_tokens.start, edges))

    def _sentence_ids(self, places: _Places, opening: Indices) -> list[str | None]:
        before, own = np.searchsorted(self.boundaries.sentence_breaks, [opening, places.first])
        pairs = zip(places.document.tolist(), (own - before - 1).tolist(), strict=True)
        return [ids[at] if (ids := self.documents[n].sentence_ids) else None for n, at in pairs]

    def _source_spans(self, places: _Places, offset: Indices) -> list[tuple[int, int] | None]:
        tracers, numbers = self._tracers, places.document.tolist()
        for number in set(numbers).difference(tracers):
            if self.documents[number].origin:
                tracers[number] = Tracer(self.documents[number])
        if not tracers:
            return [None] * len(numbers)
        spans = zip(
            numbers, offset.tolist(), (offset + places.end - places.start).tolist(), strict=True
        )
        return [tracers[n].span(start, end) if n in tracers else None for n, start, end in spans]
