"""Documents joined into one text, with a row of `Words` and a class for each token."""

from collections.abc import Sequence
from functools import cached_property
from zlib import crc32

import numpy as np

from idiomspark.discovery.words import NUMBER, Words, among
from idiomspark.records import DOCUMENT_BREAK, Document
from idiomspark.text import normalise as marks
from idiomspark.text.english import wordclasses as wc
from idiomspark.text.normalise import Indices
from idiomspark.text.ragged import starts_of
from idiomspark.text.tokens import encode, tokenize

_MARGIN = 16  # document breaks at both ends, so that looking ahead and back needs no bounds
_ENDS_SENTENCE = np.isin(
    np.arange(256),
    (
        marks.STOP,
        marks.EXCLAMATION,
        marks.QUESTION,
        marks.PARAGRAPH,
        marks.DOCUMENT,
        marks.SENTENCE,
    ),
)
_BEFORE_A_NOUN = among(wc.ARTICLES + wc.POSSESSIVE)
_ODD = np.uint64(0xD6E8FEB86659FD93)


def document_number(document: Document) -> int:
    """32 bits, the same in all pieces of one text."""
    position = document.piece.document_position if document.piece else document.position
    return crc32(encode(f"{document.source}\0{position}"))


def scrambled(keys: np.ndarray) -> np.ndarray:
    keys = (keys ^ keys >> np.uint64(32)) * _ODD
    return keys ^ keys >> np.uint64(29)


class TaggedBlock:
    def __init__(self, documents: Sequence[Document], words: Words) -> None:
        margin = [b""] * _MARGIN
        self.documents, self.words = documents, words
        self.data = DOCUMENT_BREAK.join([*margin, *(d.text for d in documents), *margin])
        self.raw = np.frombuffer(self.data, np.uint8)
        self.tokens = tokenize(self.data)
        self.rows = words.index.rows(self.tokens.key)
        self.classes = words.classes.take(self.rows)
        self.classes[self.tokens.lead - np.uint8(ord("0")) < 10] = ord(NUMBER)
        backs = np.flatnonzero(self.rows == words.back)
        self.classes[backs[_BEFORE_A_NOUN[self.classes[backs - 1]]]] = ord(wc.NOUN)
        sizes = np.array([len(document.text) for document in documents], np.intp)
        begins = starts_of(sizes + 1) + _MARGIN
        own = [d.piece[:2] if d.piece else (0, len(d.text)) for d in documents]
        self._owned = (np.array(own, np.intp) + begins[:, None]).ravel()  # start, end, start...
        self._numbers = np.array([*map(document_number, documents)], np.uint32)

    def is_owned(self, tokens: Indices) -> np.ndarray:
        """False in a piece's margins, which its neighbours count."""
        return np.searchsorted(self._owned, self.tokens.start[tokens], "right") % 2 == 1

    def documents_of(self, tokens: Indices) -> np.ndarray:
        return self._numbers[self.places_of(tokens)]

    def places_of(self, tokens: Indices) -> Indices:
        """The place of each token's document in `documents`."""
        return np.searchsorted(self._owned, self.tokens.start[tokens], "right") // 2

    def word_counts(self) -> list[int]:
        """Each document's written words, as the main job counts them."""
        starts = self.tokens.start[self.tokens.lead > marks.SPACE]
        before = np.searchsorted(starts, self._owned)
        before -= np.searchsorted(self.tokens.joins, self._owned)
        return np.maximum(before[1::2] - before[::2], 0).tolist()

    @cached_property
    def _stops(self) -> Indices:
        return np.flatnonzero(_ENDS_SENTENCE.take(self.tokens.lead))

    def sentence_edges(self, tokens: Indices) -> tuple[Indices, Indices]:
        """The marks before and after each token's sentence."""
        after = np.searchsorted(self._stops, tokens)
        return self._stops[after - 1], self._stops[after]

    def sentences_of(self, tokens: Indices) -> np.ndarray:
        """A 32-bit hash of each token's sentence: its words in order, without case or marks."""
        words = np.flatnonzero(self.tokens.lead > marks.SPACE)
        firsts = np.searchsorted(words, self._stops)
        sizes = np.diff(firsts)
        places = (np.arange(len(words)) - np.repeat(firsts[:-1], sizes)).view(np.uint64)
        sums = np.r_[np.uint64(0), np.cumsum(scrambled(self.tokens.key[words] + places * _ODD))]
        hashes = (np.diff(sums[firsts]) >> np.uint64(32)).astype(np.uint32)
        return np.repeat(hashes, np.diff(self._stops))[tokens - self._stops[0]]

    def is_hyphenated(self, tokens: Indices) -> np.ndarray:
        before, after = self.raw[self.tokens.start[tokens] - 1], self.raw[self.tokens.end[tokens]]
        return (before == ord("-")) | (after == ord("-"))

    def is_capitalised(self, tokens: Indices) -> np.ndarray:
        """As a name is. A word in capitals throughout is not."""
        start = self.tokens.start[tokens]
        first, second = (self.raw[start + place] - np.uint8(ord("A")) < 26 for place in (0, 1))
        return first & ~second
