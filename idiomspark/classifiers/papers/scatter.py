"""`covar_fro` and `covar_sp`: which class's scatter matrix is nearer to the context's?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from math import isqrt

import numpy as np

from idiomspark.classifiers.contexts import Contexts
from idiomspark.classifiers.learner import Floats, Labels
from idiomspark.storage.manifests import Arrays

_FLOATS_AT_ONCE = 1 << 17  # of scatter matrices, so that they stay in the processor's cache


@dataclass(frozen=True)
class Scatter:
    """The state is each class's scatter per word, literal first, as upper triangles."""

    spectral: bool = False
    dimensions: int | None = None  # use only the vectors' leading dimensions

    def statistics(self, contexts: Contexts, idiomatic: Labels) -> Arrays:
        size = min(self.dimensions or contexts.vectors.dimensions, contexts.vectors.dimensions)
        sums = np.zeros((2, size * size))
        sizes = contexts.bags.sizes
        for part, matrices in _scatters(contexts, size):
            sums += (np.stack([~idiomatic[part], idiomatic[part]]) * sizes[part]) @ matrices
        words = np.bincount(idiomatic, sizes, minlength=2)
        means = sums.reshape(2, size, size) / np.maximum(words, 1)[:, None, None]
        return {"scatter": means[:, *np.triu_indices(size)].astype(np.float32), "words": words}

    def merge(self, parts: Sequence[Arrays]) -> Arrays:
        words = np.sum([part["words"] for part in parts], axis=0)
        sums = sum(part["scatter"] * part["words"][:, None] for part in parts)
        return {
            "scatter": (sums / np.maximum(words, 1)[:, None]).astype(np.float32),
            "words": words,
        }

    def fit(self, statistics: Arrays) -> Arrays:
        return statistics

    def margins(self, state: Arrays, contexts: Contexts) -> Floats:
        """The distance to the literal matrix less that to the idiomatic one."""
        size = dimensions_of(state["scatter"].shape[1])
        classes = state["scatter"].astype(np.float32).take(_unfolding(size), axis=1)
        distances = np.zeros((len(contexts), 2))
        for part, matrices in _scatters(contexts, size):
            if self.spectral:
                differences = (matrices[:, None] - classes).reshape(-1, 2, size, size)
                distances[part] = np.abs(np.linalg.eigvalsh(differences)).max(axis=-1)
            else:
                # vecdot works row by row, so a margin does not depend on the rest of the batch.
                own = np.vecdot(matrices, matrices)[:, None].astype(np.float64)
                squares = own - 2 * np.vecdot(matrices[:, None], classes)
                distances[part] = np.sqrt(np.maximum(squares + np.vecdot(classes, classes), 0))
        # A centred context of one word has no scatter at all.
        return np.where(contexts.bags.sizes > 1, distances[:, 0] - distances[:, 1], 0.0)


def dimensions_of(triangle_cells: int) -> int:
    return isqrt(2 * triangle_cells)


@cache
def _unfolding(size: int) -> np.ndarray:
    """For each cell of a symmetric matrix, its place in the upper triangle."""
    places = np.zeros((size, size), np.intp)
    places[np.triu_indices(size)] = np.arange(size * (size + 1) // 2)
    return np.maximum(places, places.T).ravel()


def _scatters(contexts: Contexts, size: int) -> Iterator[tuple[slice, np.ndarray]]:
    """Each context's scatter per word about its own mean, flattened, a few at a time."""
    table = contexts.vectors.leading(size)
    rows, sizes = contexts.bags
    bounds = [0, *np.cumsum(sizes).tolist()]
    step = max(1, _FLOATS_AT_ONCE // size**2)
    ones = np.ones(sizes.max(initial=0), np.float32)
    for first in range(0, len(sizes), step):
        part = slice(first, min(first + step, len(sizes)))
        matrices = np.empty((part.stop - first, size, size), np.float32)
        for matrix, index in zip(matrices, range(first, part.stop), strict=True):
            words = table.take(rows[bounds[index] : bounds[index + 1]], axis=0)
            share = np.float32(1 / (len(words) or 1))
            words -= ones[: len(words)] @ words * share
            np.matmul(words.T, words * share, out=matrix)
        yield part, matrices.reshape(len(matrices), -1)
