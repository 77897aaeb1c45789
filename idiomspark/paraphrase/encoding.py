"""Texts through the encoder: a vector for each text, and one for each content word in context."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from idiomspark.encoder.base import DEFAULT_ENCODER, EncoderFiles, load_encoder_files
from idiomspark.encoder.tokenizer import Tokenizer
from idiomspark.errors import IdiomsparkError
from idiomspark.paraphrase.similarity import MethodContext, unit_rows
from idiomspark.text.english.wordlists import is_light

_TEXTS_A_TASK, _TEXTS_AT_ONCE = 1000, 16
_MOST_PIECES, _MOST_WORDS = 128, 24
_MOST_KEPT = 50_000


class Encoded(NamedTuple):
    texts: np.ndarray  # at unit length
    words: np.ndarray  # as bytes, to keep the broadcast small
    spans: np.ndarray  # each text's start and end in `words`


def encode(texts: Sequence[Sequence[str]], context: MethodContext) -> Encoded:
    """`texts` are lists of words. Equal texts get equal vectors."""
    files = load_encoder_files(context.encoder)
    _open(files)  # a damaged encoder is reported from here, not from a task
    distinct = sorted({tuple(text) for text in texts}, key=lambda text: (len(text), text))
    tasks = [distinct[at : at + _TEXTS_A_TASK] for at in range(0, len(distinct), _TEXTS_A_TASK)]
    done = context.parallel_map(partial(_encode_all, files), tasks)
    wholes, words = zip(*(result for results in done for result in results), strict=True)
    ends = np.cumsum([0, *map(len, words)])
    position = {text: index for index, text in enumerate(distinct)}
    rows = np.array([position[tuple(text)] for text in texts])
    spans = np.column_stack([ends[rows], ends[rows + 1]])
    return Encoded(unit_rows(np.array(wholes))[rows], np.concatenate(words), spans)


class SentenceEncoder:
    """For searches, which meet the same texts again and again: it keeps their vectors."""

    def __init__(self, name: str | None = None) -> None:
        self._opened = _open(load_encoder_files(name))
        self._known: dict[tuple[str, ...], np.ndarray] = {}

    def __call__(self, texts: Sequence[Sequence[str]]) -> np.ndarray:
        if len(self._known) > _MOST_KEPT:
            self._known.clear()
        if new := sorted(set(map(tuple, texts)).difference(self._known)):
            wholes = (whole for whole, _ in _encode_with(*self._opened, new))
            self._known.update(zip(new, wholes, strict=True))
        return unit_rows(np.array([self._known[tuple(text)] for text in texts]))


def _open(files: EncoderFiles) -> tuple[Any, Tokenizer]:
    from onnxruntime import InferenceSession, SessionOptions

    options = SessionOptions()
    options.intra_op_num_threads = 1  # Spark gives each task one core
    try:
        session, tokenizer = InferenceSession(files.graph, options), Tokenizer(files.tokenizer)
        if _run(session, [tokenizer.framed(tokenizer.ids("word"), _MOST_PIECES)]).ndim != 3:
            raise ValueError("its first output is not a vector for each token")
    except Exception as error:  # both libraries raise their own kinds
        raise IdiomsparkError(
            f"the encoder's files cannot be used ({error}). Use those of {DEFAULT_ENCODER}"
        ) from None
    return session, tokenizer


def _run(session: Any, pieces: list[list[int]]) -> np.ndarray:
    ids = np.array(pieces, np.int64)
    feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
    return session.run(None, {given.name: feed[given.name] for given in session.get_inputs()})[0]


def _encode_all(
    files: EncoderFiles, texts: list[tuple[str, ...]]
) -> list[tuple[np.ndarray, np.ndarray]]:
    return _encode_with(*_open(files), texts)


def _encode_with(
    session: Any, tokenizer: Tokenizer, texts: list[tuple[str, ...]]
) -> list[tuple[np.ndarray, np.ndarray]]:
    pieces, owners = zip(*(tokenizer.word_pieces(t, _MOST_PIECES) for t in texts), strict=True)
    results = {}
    by_length = sorted(range(len(texts)), key=lambda index: len(pieces[index]))
    for _, group in groupby(by_length, key=lambda index: len(pieces[index])):  # no padding
        same = list(group)
        for at in range(0, len(same), _TEXTS_AT_ONCE):
            batch = same[at : at + _TEXTS_AT_ONCE]
            states = _run(session, [pieces[index] for index in batch])
            for index, state in zip(batch, states, strict=True):
                words = _word_vectors(texts[index], owners[index], state)
                results[index] = state.mean(axis=0), words
    return [results[index] for index in range(len(texts))]


def _word_vectors(words: Sequence[str], owners: list[int], state: np.ndarray) -> np.ndarray:
    """`owners` gives the word of each piece. A text without content words keeps them all."""
    present = sorted({owner for owner in owners if owner >= 0})
    kept = [index for index in present if not is_light(words[index])] or present
    members = [[owner == index for owner in owners] for index in kept[:_MOST_WORDS]]
    sums = np.array(members or [[True] * len(owners)], np.float32) @ state
    return np.rint(127 * sums / np.abs(sums).max(axis=1, keepdims=True)).astype(np.int8)
