"""What `fast` sees of a use. Saved weights depend on every detail here."""

from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from idiomspark.classifiers.contexts import Contexts
from idiomspark.text.ragged import row_dots, starts_of, weighted_sums
from idiomspark.text.tokens import Keys, encode

REACH = 16  # tokens on each side, within the sentence
SPAN = 8  # tokens of the match itself
NUMBERS = 15  # the last columns of `dense`, which are not word vectors
_MIX = np.uint64(0xD6E8FEB86659FD93)
_BARRIER = ord("X")
_DECAY = (1 / (1 + np.arange(REACH) / 8)).astype(np.float32)
_NEIGHBOUR_DIMENSIONS = 48
# A feature's scale sets how freely its weight may grow.
_BIAS, _SHARED_CUE, _TOPIC, _WIDER_TOPIC = 3.0, 0.5, 7.0, 5.0
_MATCH_WORD, _NEAR_WORD, _CONTENT_WORD, _FUNCTION_WORD = 0.7, 0.6, 0.5, 0.2
_TOPIC_TIMES_IDIOM, _CLOSENESS = 8, 3
_NEAR = 4  # tokens on each side


class Features(NamedTuple):
    cues: Keys  # hashed yes-or-no features: those shared by all idioms, then the same for this one
    cue_values: np.ndarray
    idiom: Keys
    topic: np.ndarray  # the sentence's content, and the rest of the window's
    dense: np.ndarray


class _Side(NamedTuple):
    """Tokens counted outward from the match. Those past the sentence's end are blank."""

    key: Keys
    row: np.ndarray
    letter: np.ndarray
    is_context: np.ndarray


class _SentenceWords(NamedTuple):
    """The content words within reach, use after use."""

    rows: np.ndarray  # in the vector table
    owners: np.ndarray
    places: np.ndarray  # among the left side's, the right side's and the match's, in that order
    sizes: np.ndarray  # for each use


def idiom_keys(names: Sequence[str]) -> Keys:
    return np.frombuffer(b"".join(map(_digest, names)), "<u8")


@lru_cache(maxsize=1 << 16)
def _digest(name: str) -> bytes:
    return blake2b(encode(name), digest_size=8).digest()


def mix(*parts: np.ndarray | int) -> Keys:
    """One key for several."""
    key = np.zeros(1, np.uint64)
    for part in parts:
        key = (key ^ part) * _MIX
        key ^= key >> np.uint64(32)
    return key


def extract(contexts: Contexts, idf: np.ndarray, *, dense: bool = True) -> Features:
    """`dense=False` spares the network's inputs, and leaves only the match's form there."""
    left = _side(contexts, contexts.first[:, None] - 1 - np.arange(REACH))
    right = _side(contexts, contexts.after[:, None] + np.arange(REACH))
    inside = contexts.first[:, None] + np.arange(SPAN)
    span = _side(contexts, inside, inside < contexts.after[:, None])
    form = _form(contexts, inside, span)
    idiom = idiom_keys(contexts.names)[contexts.idiom]
    words = _sentence_words(left, right, span)
    sentence, wider = _topics(contexts, idf, words)
    inputs = _network_inputs(contexts, words, sentence, left, right) if dense else []
    topic = np.hstack([_TOPIC * sentence, _WIDER_TOPIC * wider])
    cues = _cues(idiom, left, right, span, form)
    return Features(*cues, idiom, topic, np.hstack([*inputs, form]))


def _side(contexts: Contexts, tokens: np.ndarray, valid: np.ndarray | None = None) -> _Side:
    row = contexts.row.take(tokens, mode="clip")
    letter = contexts.vectors.classes.take(row)
    if valid is None:
        valid = np.logical_and.accumulate(letter != _BARRIER, axis=1)
    key = contexts.key.take(tokens, mode="clip") * valid
    is_context = contexts.is_context.take(tokens, mode="clip") & valid
    return _Side(key, row, np.where(valid, letter, _BARRIER).astype(np.uint64), is_context)


def _form(contexts: Contexts, inside: np.ndarray, span: _Side) -> np.ndarray:
    """How the match differs from the idiom's name."""
    later = inside.clip(0, len(contexts.key) - 1)[:, 1:]
    valid = span.key[:, 1:] != 0
    names, width = contexts.name_words, len(contexts.vectors.classes)
    named = np.isin(contexts.idiom[:, None] * width + span.row, names.owners * width + names.rows)
    extra = contexts.after - contexts.first - names.sizes[contexts.idiom]
    columns = [
        extra < 0,
        extra > 0,
        extra > 1,
        (~named & (span.key != 0)).any(axis=1),
        span.is_context.any(axis=1),
        (contexts.capital(later) & valid).any(axis=1),
        (contexts.hyphen_before(later) & valid).any(axis=1) | (span.letter == ord("D")).any(axis=1),
        names.sizes[contexts.idiom] > 3,
    ]
    return np.stack(columns, axis=1).astype(np.float32)


def _cues(
    idiom: Keys, left: _Side, right: _Side, span: _Side, form: np.ndarray
) -> tuple[Keys, np.ndarray]:
    single = [np.ones_like(idiom), mix(*span.key.T), mix(*span.letter.T)]
    single += [mix(*form.astype(np.uint64).T), mix(left.letter[:, 0], right.letter[:, 0])]
    for side in (left, right):
        nearest = side.is_context.argmax(axis=1)[:, None]
        single += [*side.key.T[:2], mix(*side.key.T[:2])]
        single += [mix(*side.letter.T[:length]) for length in (1, 2, 3)]
        single += [np.take_along_axis(side.key * side.is_context, nearest, axis=1)[:, 0]]
    around = np.hstack([left.key, right.key])
    is_context = np.hstack([left.is_context, right.is_context])
    groups = [(column[:, None] | np.uint64(1), 1.0) for column in single]  # a blank is a cue too
    groups += [
        (span.key, _MATCH_WORD),
        *((side.key[:, :_NEAR], _NEAR_WORD) for side in (left, right)),
    ]
    groups += [(around * is_context, _CONTENT_WORD), (around * ~is_context, _FUNCTION_WORD)]
    widths = [group.shape[1] for group, _ in groups]
    keys = np.hstack([group for group, _ in groups])
    shared = mix(np.repeat(np.arange(1, len(groups) + 1, dtype=np.uint64), widths), keys)
    values = np.repeat([value for _, value in groups], widths)
    cues = np.hstack([shared, mix(idiom[:, None], shared)]) * np.tile(keys != 0, 2)
    return cues, np.r_[values * _SHARED_CUE, _BIAS, values[1:]]


def _unit(rows: np.ndarray, slack: float = 1e-12) -> np.ndarray:
    return rows / np.sqrt(np.vecdot(rows, rows) + np.float32(slack))[:, None]


def _sentence_words(*sides: _Side) -> _SentenceWords:
    row = np.hstack([side.row for side in sides])
    owners, places = np.nonzero(np.hstack([side.is_context for side in sides]))
    sizes = np.bincount(owners, minlength=len(row))
    return _SentenceWords(row[owners, places], np.ascontiguousarray(owners), places, sizes)


def _topics(
    contexts: Contexts, idf: np.ndarray, words: _SentenceWords
) -> tuple[np.ndarray, np.ndarray]:
    """The sentence's content, and that of the rest of the window."""
    table, bags, (rows, _, places, sizes) = contexts.vectors.unit, contexts.bags, words
    sentence = _unit(weighted_sums(table, rows, idf[rows] * _DECAY[places % REACH], sizes))
    wider = weighted_sums(table, bags.rows, idf[bags.rows], bags.sizes)
    return sentence, _unit(wider - weighted_sums(table, rows, idf[rows], sizes), slack=9)


def _network_inputs(
    contexts: Contexts, words: _SentenceWords, topic: np.ndarray, left: _Side, right: _Side
) -> list[np.ndarray]:
    table, sigma, count = contexts.vectors.unit, contexts.sigma[contexts.idiom], len(contexts)
    rows, owners, places, _ = words
    # On each side and inside: the nearest content word, half the next, and so on.
    on_side = np.bincount(3 * owners + places // REACH, minlength=3 * count)
    rank = np.arange(len(rows)) - np.repeat(starts_of(on_side), on_side)
    nearest = weighted_sums(table, rows, 0.5**rank, on_side).reshape(count, 3, -1)

    cosines = np.zeros((count, 2 * REACH + SPAN), np.float32)
    cosines[owners, places] = row_dots(rows, table, owners, sigma)
    closeness = [
        np.sort(cosines, axis=1)[:, -3:],
        np.vecdot(topic, sigma)[:, None],
        np.vecdot(nearest, sigma[:, None]),
    ]
    neighbours = [
        table[side.row[:, place], :_NEIGHBOUR_DIMENSIONS] * (side.key[:, place, None] != 0)
        for side in (left, right)
        for place in (0, 1)
    ]
    return [
        *neighbours,
        topic,
        nearest.reshape(count, -1),
        sigma,
        _TOPIC_TIMES_IDIOM * topic * sigma,
        _CLOSENESS * np.hstack(closeness),
    ]
