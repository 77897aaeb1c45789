"""`covar_fro` and `covar_sp`: which class's scatter matrix is nearer to the context's?"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from math import isqrt

import numpy as np

from idiomspark.classifiers.contexts import Contexts
from idiomspark.classifiers.learner import Floats, Labels
from idiomspark.kernels import kernel
from idiomspark.storage.manifests import Arrays
from idiomspark.text.normalise import Indices
from idiomspark.text.ragged import starts_of

_FLOATS_AT_ONCE = 1 << 17  # of scatter matrices, so that they stay in the processor's cache
_PADDING = 8  # words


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
        return self.joint_margins(self.join([state]), np.zeros(len(contexts), np.intp), contexts)

    def join(self, states: Iterable[Arrays]) -> np.ndarray:
        return np.stack([state["scatter"] for state in states], dtype=np.float32)

    def joint_margins(self, joined: np.ndarray, state: Indices, contexts: Contexts) -> Floats:
        size = dimensions_of(joined.shape[-1])
        distances = np.zeros((len(contexts), 2))
        for part, matrices in _scatters(contexts, size):
            if self.spectral:
                classes = joined[state[part]].take(_unfolding(size), axis=-1)
                differences = (matrices[:, None] - classes).reshape(-1, 2, size, size)
                distances[part] = np.abs(np.linalg.eigvalsh(differences)).max(axis=-1)
            else:
                squares = _squared_distances(matrices.reshape(-1, size, size), joined, state[part])
                distances[part] = np.sqrt(squares, dtype=np.float64)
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


def _scatters(contexts: Contexts, size: int) -> Iterator[tuple[Indices, np.ndarray]]:
    """Each context's scatter per word about its own mean, flattened, a few at a time.

    Contexts are padded by their own length alone, so a matrix does not depend on its batch.
    """
    table, (rows, sizes) = contexts.vectors.leading(size), contexts.bags
    starts, padded = starts_of(sizes), (sizes // _PADDING + 1) * _PADDING
    for length in np.unique(padded).tolist():
        alike = np.flatnonzero(padded == length)
        step = max(1, _FLOATS_AT_ONCE // (size * max(size, length)))
        for part in (alike[first : first + step] for first in range(0, len(alike), step)):
            words = np.zeros((len(part), length, size), np.float32)
            _centre(words, table, rows, starts[part], sizes[part])
            yield part, (words.mT @ words).reshape(len(part), -1)


@kernel(compile_after=60)
def _centre(
    words: np.ndarray, table: np.ndarray, rows: Indices, starts: Indices, sizes: Indices
) -> None:
    """Fills `words` with each context's vectors, less their mean, over the root of their number."""
    for use in range(len(words)):
        mean, count = np.zeros(table.shape[1], np.float32), max(sizes[use], 1)
        share, scale = np.float32(1 / count), np.float32(1 / np.sqrt(count))
        for word in range(sizes[use]):
            row = rows[starts[use] + word]
            for axis in range(len(mean)):
                mean[axis] += table[row, axis] * share
        for word in range(sizes[use]):
            row = rows[starts[use] + word]
            for axis in range(len(mean)):
                words[use, word, axis] = (table[row, axis] - mean[axis]) * scale


@kernel(compile_after=60, any_order=True)
def _squared_distances(matrices: np.ndarray, classes: np.ndarray, state: Indices) -> np.ndarray:
    """In the Frobenius norm, from each symmetric matrix to its state's two upper triangles."""
    size, squares = matrices.shape[1], np.empty((len(matrices), 2), np.float32)
    triangle, weights = np.empty(classes.shape[2], np.float32), np.full(classes.shape[2], 2.0)
    for use in range(len(matrices)):
        cell = 0
        for row in range(size):
            weights[cell] = 1.0  # a cell off the diagonal stands for two
            for column in range(row, size):
                triangle[cell] = matrices[use, row, column]
                cell += 1
        for label in range(2):
            stored, total = classes[state[use], label], 0.0
            for cell in range(len(triangle)):
                total += weights[cell] * np.float64(triangle[cell] - stored[cell]) ** 2
            squares[use, label] = total
    return squares
