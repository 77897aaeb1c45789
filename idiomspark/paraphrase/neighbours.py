"""Scores all pairs of senses, a block of rows at a time, and keeps the best."""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np

from idiomspark.paraphrase.similarity import DECIMALS
from idiomspark.records import ParallelMap, serial_map

_CELLS_A_BLOCK, _MOST_ROWS, _PAIRS_AT_ONCE = 2_000_000, 256, 8192
_SPARE_CANDIDATES = 30

# `left` is the lower position. `misfit` marks phrases that cannot stand in the same place.
PAIR = np.dtype([("left", np.int32), ("right", np.int32), ("score", float), ("misfit", bool)])


class Scorer(Protocol):
    """Of a fixed list of senses, which are named by their positions."""

    def __len__(self) -> int: ...

    def block(self, rows: slice) -> np.ndarray:
        """For each of `rows`, a number for every sense: the highest are worth scoring."""

    def pairs(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """A `PAIR` for each."""


class Neighbours(NamedTuple):
    pairs: np.ndarray  # best first
    crowded_out: int  # pairs among one sense's best, left out for want of room in a list


def candidates(
    scorer: Scorer, threshold: float, top: int, parallel_map: ParallelMap = serial_map
) -> np.ndarray:
    """Each sense's `top` pairs that reach the threshold. A pair is listed once."""
    size = len(scorer)
    if size < 2:
        return np.zeros(0, PAIR)
    # Blocks depend on the lexicon alone, so the arithmetic is the same on every cluster.
    step = min(max(1, _CELLS_A_BLOCK // size), _MOST_ROWS)
    blocks = [slice(start, min(start + step, size)) for start in range(0, size, step)]
    found = np.concatenate(parallel_map(partial(_block, scorer, threshold, top), blocks))
    return found[np.unique(found[["left", "right"]], return_index=True)[1]]


def with_room(pairs: np.ndarray, idioms: Sequence[Hashable], top: int) -> Neighbours:
    """Takes pairs best first, while both senses list fewer than `top` idioms, and each once.

    `idioms` has each sense's idiom.
    """
    pairs = pairs[_best_first(pairs)]
    listed: list[set[Hashable]] = [set() for _ in idioms]
    kept = []
    for index, (left, right) in enumerate(pairs[["left", "right"]].tolist()):
        is_new = idioms[right] not in listed[left] and idioms[left] not in listed[right]
        if is_new and len(listed[left]) < top and len(listed[right]) < top:
            listed[left].add(idioms[right])
            listed[right].add(idioms[left])
            kept.append(index)
    return Neighbours(pairs[kept], len(pairs) - len(kept))


def _block(scorer: Scorer, threshold: float, top: int, rows: slice) -> np.ndarray:
    size = len(scorer)
    own = np.arange(size)[rows, None]
    rough = np.round(scorer.block(rows).astype(float), DECIMALS)
    rough -= np.abs(own - np.arange(size)) * (0.1**DECIMALS / size)  # ties, as in `_best_first`
    np.put_along_axis(rough, own, -np.inf, axis=1)
    wanted = min(top + _SPARE_CANDIDATES, size - 1)
    others = np.argpartition(-rough, wanted - 1, axis=1)[:, :wanted]
    left, right = np.minimum(own, others).ravel(), np.maximum(own, others).ravel()
    batches = (slice(at, at + _PAIRS_AT_ONCE) for at in range(0, len(left), _PAIRS_AT_ONCE))
    pairs = np.concatenate([scorer.pairs(left[batch], right[batch]) for batch in batches])
    reached = (row[row["score"] >= threshold] for row in pairs.reshape(others.shape))
    return np.concatenate([row[_best_first(row)[:top]] for row in reached])


def _best_first(pairs: np.ndarray) -> np.ndarray:
    """Ties go to near positions, so that many equal definitions do not all pick the same few."""
    distance = pairs["right"] - pairs["left"]
    return np.lexsort((pairs["left"], distance, -pairs["score"], pairs["misfit"]))
