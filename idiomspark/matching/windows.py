"""Where each match's sentence and three-paragraph window begin and end in a block."""

from typing import NamedTuple

import numpy as np

from idiomspark.text import normalise as marks
from idiomspark.text.normalise import Indices
from idiomspark.text.tokens import Tokens

LONGEST_PARAGRAPH = 500  # words; anything longer is running text without paragraph marks
RUNNING_TEXT_WORDS = 100  # the most that such text gives to one side of a window
SIDE_BYTES = 6000  # the most on one side in any case; less than a piece's margin
_CLOSING = np.isin(np.arange(256), (marks.APOSTROPHE, marks.QUOTE, marks.BRACKET))


class Spans(NamedTuple):
    """Byte ranges, one for each match."""

    start: Indices
    end: Indices


class Boundaries:
    """The documents, paragraphs and sentences of a block, as sorted token numbers."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._marks = np.flatnonzero(tokens.lead < marks.SPACE)
        codes = tokens.lead[self._marks]
        self._documents = self._marks[codes == marks.DOCUMENT]
        is_break = (codes == marks.DOCUMENT) | (codes == marks.PARAGRAPH)
        breaks = self._marks[is_break]
        self.sentence_breaks = self._marks[is_break | (codes == marks.SENTENCE)]
        unseen = np.searchsorted(self._marks[codes >= marks.OMITTED], breaks)
        filled = np.diff(breaks - unseen) > 1
        self._opens, self._closes = breaks[:-1][filled], breaks[1:][filled]
        stops = np.concatenate([self._sentence_ends(codes), self.sentence_breaks])
        self._stops = np.sort(stops, kind="stable")  # a merge, since both are in order
        # How many words precede each mark, for going from a word's number to its token.
        self._words_before_mark = self._marks - np.arange(len(self._marks))

    def _sentence_ends(self, codes: marks.Bytes) -> Indices:
        """The last token of each "." or "?!" with the closing quotes and brackets attached."""
        tokens = self._tokens
        ends = self._marks[codes <= marks.QUESTION]
        moving = np.flatnonzero(tokens.lead[ends + 1] <= marks.BRACKET)
        for _ in range(3):
            following = ends[moving] + 1
            width = tokens.start[following] - tokens.end[following - 1]  # 2 before a curly quote
            after = tokens.normalised[tokens.end[following]]
            closes = _CLOSING[tokens.lead[following]] & (width % 2 == 0) & (width <= 2)
            moving = moving[
                (tokens.lead[following] <= marks.QUESTION) | closes & (after <= marks.SPACE)
            ]
            ends[moving] += 1
        return ends

    def words_before(self, token: Indices) -> Indices:
        return token - np.searchsorted(self._marks, token)

    def paragraphs_before(self, token: Indices) -> Indices:
        """The non-blank paragraphs that end at or before each token."""
        return np.searchsorted(self._closes, token, side="right")

    def _token_of_word(self, word: Indices) -> Indices:
        token = word + np.searchsorted(self._words_before_mark, word, side="right")
        return token.clip(0, len(self._tokens) - 1)

    def windows(self, first: Indices, last: Indices) -> Spans:
        """The previous, own and next paragraph, within the document and the caps."""
        document = np.searchsorted(self._documents, first)
        own = self.paragraphs_before(first)
        previous = np.maximum(own - 1, 0)
        previous = np.where(self._opens[previous] < self._documents[document - 1], own, previous)
        following = np.minimum(own + 1, len(self._opens) - 1)
        following = np.where(self._closes[following] > self._documents[document], own, following)
        sizes = self.words_before(self._closes) - self.words_before(self._opens)
        endless = sizes > LONGEST_PARAGRAPH
        start = self._cut_left(first, self._opens[previous], endless[own] | endless[previous])
        end = self._cut_right(last, self._closes[following], endless[own] | endless[following])
        return Spans(start, end)

    def _cut_left(self, first: Indices, opening: Indices, endless: np.ndarray) -> Indices:
        tokens = self._tokens
        by_words = self._token_of_word(self.words_before(first) - RUNNING_TEXT_WORDS) - 1
        by_bytes = np.searchsorted(tokens.end, tokens.start[first] - SIDE_BYTES)
        limit = np.maximum(np.where(endless, by_words, 0), by_bytes)
        stop = self._stops[np.searchsorted(self._stops, limit)]
        cut = np.where(limit <= opening, opening, np.where(stop < first, stop, limit))
        return tokens.end[np.minimum(cut, first - 1)]

    def _cut_right(self, last: Indices, closing: Indices, endless: np.ndarray) -> Indices:
        tokens = self._tokens
        by_words = self._token_of_word(self.words_before(last) + RUNNING_TEXT_WORDS + 1) - 1
        by_bytes = np.searchsorted(tokens.end, tokens.end[last] + SIDE_BYTES) - 1
        limit = np.minimum(np.where(endless, by_words, len(tokens)), by_bytes)
        stop = self._stops[np.searchsorted(self._stops, limit, side="right") - 1]
        cut = np.where(limit >= closing, closing - 1, np.where(stop > last, stop, limit))
        return tokens.end[np.maximum(cut, last)]

    def sentences(self, first: Indices, marked: np.ndarray) -> Spans:
        """By the corpus's own sentence breaks where `marked`, else by punctuation too."""
        spans = []
        for stops in (self.sentence_breaks, self._stops):
            after = np.searchsorted(stops, first)
            spans.append(self._tokens.end[stops[[after - 1, after]]])
        return Spans(*np.where(marked, *spans))
