"""What an encoder reads of a use: the word pieces of the match and of its sentence nearby."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from idiomspark.encoder.tokenizer import Tokenizer
from idiomspark.records import Use
from idiomspark.text.english.sentences import sentence_around

CONTEXT_PIECES = 32  # on both sides together
MATCH_PIECES = 20
_REACH = 200  # characters on each side that are looked at
_LEAST_CONTEXT_WORDS = 4  # a shorter sentence is read with its neighbours
_PLAIN = str.maketrans("‘’“”`—–\x1e\x1f", "''\"\"'--  ")
# Corpora differ in spacing, and the encoder must not learn a label from that.
_LOOSE_SPACE = re.compile(r" (?=[,.;:!?)]|n't\b|'(?:s|re|ve|ll|d|m)\b)|(?<=\() ")


class Pieces(NamedTuple):
    """The match is `ids[first:after]`."""

    ids: list[int]
    first: int
    after: int


class Batch(NamedTuple):
    ids: np.ndarray  # (uses, pieces)
    attention_mask: np.ndarray
    pooling: np.ndarray  # (uses, 2, pieces): weights for the mean of the match, and of the rest


def cut(use: Use, tokenizer: Tokenizer) -> Pieces:
    before, match, after = map(tokenizer.ids, _stretches(use))
    if len(match) > MATCH_PIECES:
        match = match[: MATCH_PIECES // 2] + match[-MATCH_PIECES // 2 :]
    # A short side leaves its share to the other.
    left = min(len(before), max(CONTEXT_PIECES // 2, CONTEXT_PIECES - len(after)))
    ids = [*before[len(before) - left :], *match, *after[: CONTEXT_PIECES - left]]
    return Pieces(tokenizer.framed(ids, len(ids) + 2), 1 + left, 1 + left + max(len(match), 1))


def padded(rows: Sequence[Pieces], pad_id: int = 0) -> Batch:
    longest = max(len(row.ids) for row in rows)
    ids = np.array([row.ids + [pad_id] * (longest - len(row.ids)) for row in rows], np.int64)
    lengths, first, after = np.array([(len(r.ids), r.first, r.after) for r in rows]).T[..., None]
    places = np.arange(longest)
    present, in_match = places < lengths, (first <= places) & (places < after)
    pooling = np.stack([in_match, present & ~in_match], axis=1).astype(np.float32)
    return Batch(ids, present.astype(np.int64), pooling / pooling.sum(axis=2, keepdims=True))


def by_length(rows: Sequence[Pieces], batch_pieces: int) -> list[np.ndarray]:
    """Row numbers in batches of like length, so that little is padding."""
    lengths = np.array([len(row.ids) for row in rows], np.intp)
    order = np.argsort(lengths, kind="stable")
    numbers = np.cumsum(lengths[order]) // batch_pieces
    return np.split(order, np.flatnonzero(np.diff(numbers)) + 1) if len(rows) else []


def _stretches(use: Use) -> tuple[str, str, str]:
    """Stops at the sentence: an unrelated neighbour misleads more than a related one helps."""
    first = max(0, use.start - _REACH)
    text = use.text[first : use.end + _REACH].translate(_PLAIN)
    text = text.encode(errors="replace").decode()  # lone surrogates
    start, end = use.start - first, use.end - first
    left, right = sentence_around(text, start, end)
    if len(f"{text[left:start]} {text[end:right]}".split()) < _LEAST_CONTEXT_WORDS:
        left, right = sentence_around(text, max(left - 1, 0), right)
    # A byte-pair vocabulary keeps a word's space at its front.
    before, match, after = (
        _LOOSE_SPACE.sub("", " " + " ".join(part.split())).rstrip()
        for part in (text[left:start], text[start:end], text[end:right])
    )
    return before, match, after
