"""What the encoder reads of a use: the word pieces of the span and of its sentence nearby."""

import re
from typing import NamedTuple

import numpy as np

from idiomspark.encoder.tokenizer import Tokenizer
from idiomspark.records import Use

BEFORE, SPAN, AFTER = range(3)
CONTEXT_PIECES = 32  # on both sides together
SPAN_PIECES = 24
_REACH = 160  # characters on each side that are tokenised
_SENTENCE_END = re.compile(
    r"[.!?](?<!\b[A-Z]\.)(?<!\b(?:Dr|Mr|Ms|St)\.)(?<!\bMrs\.)[\"')]*\s(?=[\"'( ]*[A-Z])|\n"
)
_PLAIN = str.maketrans("‘’“”`—–\x1e\x1f", "''\"\"'--  ")
_SPLIT_NEGATION = re.compile(r" (?=n't\b)")


class Pieces(NamedTuple):
    ids: np.ndarray
    marks: np.ndarray  # BEFORE, SPAN or AFTER for each piece


class PieceCutter:
    def __init__(self, tokenizer: str) -> None:
        self._tokenizer = Tokenizer(tokenizer)
        special = ("[CLS]", "[SEP]", "[UNK]", "[MASK]")
        self._first, self._last, self._unknown, self.mask = map(self._tokenizer.id_of, special)

    def cut(self, use: Use) -> Pieces:
        before, span, after = map(self._ids, _stretches(use))
        if len(span) > SPAN_PIECES:
            span = span[: SPAN_PIECES // 2] + span[-SPAN_PIECES // 2 :]
        # A short side leaves its share to the other.
        left = min(len(before), max(CONTEXT_PIECES // 2, CONTEXT_PIECES - len(after)))
        before = [self._first, *before[len(before) - left :]]
        after = [*after[: CONTEXT_PIECES - left], self._last]
        span = span or [self._unknown]
        marks = [BEFORE] * len(before) + [SPAN] * len(span) + [AFTER] * len(after)
        return Pieces(np.array(before + span + after, np.int64), np.array(marks, np.int64))

    def _ids(self, text: str) -> list[int]:
        text = _SPLIT_NEGATION.sub("", text).encode(errors="replace").decode()  # lone surrogates
        return self._tokenizer.ids(text)


def pooling(marks: np.ndarray) -> np.ndarray:
    """Two rows of weights over the pieces: the mean of the span, and the mean of the rest."""
    rows = np.array([marks == SPAN, marks != SPAN], np.float32)
    return rows / rows.sum(axis=1, keepdims=True)


def _stretches(use: Use) -> tuple[str, str, str]:
    """Stops at the sentence: an unrelated neighbour misleads more than a related one helps."""
    first, last = max(0, use.start - _REACH), use.end + _REACH
    text = use.text[first:last].translate(_PLAIN)
    start, end = use.start - first, use.end - first
    left = text.find(" ", 0, start) + 1 if first else 0  # no half words at the edges
    right = max(text.rfind(" "), end) if last < len(use.text) else len(text)
    for stop in _SENTENCE_END.finditer(text):
        if stop.end() <= start:
            left = stop.end()
        elif stop.start() >= end:
            right = stop.end()
            break
    return text[left:start], text[start:end], text[end:right]
