"""Array operations that put a text together from scattered bytes, without a loop over words."""

import numpy as np

from idiomspark.records import OMISSION, PARAGRAPH_BREAK, SENTENCE_BREAK

_EDGES = b" " + OMISSION
_IS_EDGE = np.array([code in _EDGES for code in range(256)])
_BULK_ROUNDS = 8

_STRETCHES_AT_ONCE = 1 << 19


def gather(codes: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The stretches `codes[start:start + length]`, end to end."""
    if len(starts) > _STRETCHES_AT_ONCE:  # the index takes 16 times the memory of the result
        half = len(starts) // 2
        halves = (slice(None, half), slice(half, None))
        return np.concatenate([gather(codes, starts[part], lengths[part]) for part in halves])
    ends = np.cumsum(lengths)
    index_type = np.int32 if len(codes) < 1 << 31 else np.int64
    index = np.repeat((starts - ends + lengths).astype(index_type), lengths)
    index += np.arange(len(index), dtype=index_type)
    return codes.take(index)


def blank_controls(codes: np.ndarray) -> None:
    codes[codes < 32] = 32


def join_sentences(
    text: bytes, opens_paragraph: np.ndarray, ids: np.ndarray
) -> tuple[bytes, list[str | None]]:
    """Drop the blank stretches between sentence breaks, and mark the paragraphs.

    `opens_paragraph` and `ids` have an entry for each stretch, blank or not.
    """
    codes = np.frombuffer(text + SENTENCE_BREAK, np.uint8).copy()
    ends = np.flatnonzero(codes == SENTENCE_BREAK[0])
    starts = np.concatenate(([0], ends[:-1] + 1))
    _trim(codes, starts, ends)
    kept = np.flatnonzero(ends > starts)
    starts, ends = starts[kept], ends[kept]
    paragraph = np.cumsum(opens_paragraph)[kept]
    codes[ends] = SENTENCE_BREAK[0]
    codes[ends[:-1][paragraph[1:] != paragraph[:-1]]] = PARAGRAPH_BREAK[0]
    runs = np.diff(np.column_stack((starts, ends + 1)).ravel(), prepend=0, append=len(codes))
    wanted = np.repeat(np.arange(len(runs)) % 2 == 1, runs)
    return codes[wanted][:-1].tobytes(), ids[kept].tolist() or [None]


def _trim(codes: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> None:
    """Move the edges of stretches past spaces and omissions."""
    for edges, step, look in ((starts, 1, 0), (ends, -1, -1)):
        going = np.arange(len(edges))
        for _ in range(_BULK_ROUNDS):
            going = going[_IS_EDGE[codes[edges[going] + look]] & (starts[going] < ends[going])]
            if not len(going):
                break
            edges[going] += step
        for n in going.tolist():
            stretch = codes[starts[n] : ends[n]].tobytes()
            trimmed = stretch.lstrip(_EDGES) if step > 0 else stretch.rstrip(_EDGES)
            edges[n] += step * (len(stretch) - len(trimmed))


def single_spaced(text: bytes) -> bytes:
    while b"  " in text:
        text = text.replace(b"  ", b" ")
    return text
