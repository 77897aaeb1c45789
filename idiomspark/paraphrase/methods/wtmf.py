"""WTMF (Guo and Diab 2012): weighted matrix factorisation, in which absent words count a little.

The original learns from WordNet, Wiktionary and the Brown corpus. This one learns from the
definitions that it compares and from the built-in lexicon.
"""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from idiomspark.lexicon.files import load_lexicon
from idiomspark.paraphrase.definitions import count, words_of
from idiomspark.paraphrase.similarity import Cosines, MethodContext
from idiomspark.records import Definition

if TYPE_CHECKING:
    from scipy.sparse import csr_array

DIMENSIONS, ABSENT_WEIGHT, PENALTY, ITERATIONS = 100, 0.01, 20.0, 20
_CELLS_AT_ONCE = 20_000


def features(definitions: Sequence[Definition], context: MethodContext) -> Cosines:
    from gensim.parsing.porter import PorterStemmer

    known = [f"{entry.idiom} {entry.definition}" for entry in load_lexicon()]
    training = sorted({*known, *(f"{d.idiom} {d.text}" for d in definitions)})
    stem = cache(PorterStemmer().stem)
    texts = words_of([*training, *(d.text for d in definitions)])
    counts = count([[stem(word) for word in words] for words in texts]).matrix
    counts = counts[:, np.flatnonzero(counts[: len(training)].sum(axis=0) > 1)]
    frequencies = np.bincount(counts[: len(training)].indices)
    counts.data *= np.log(len(training) / (frequencies + 1))[counts.indices]
    return Cosines(solve(counts[len(training) :], factorise(counts[: len(training)])))


def factorise(texts: "csr_array") -> np.ndarray:
    """The word vectors, by alternating least squares."""
    words = texts.T.tocsr()
    vectors = np.random.default_rng(0).standard_normal((words.shape[0], DIMENSIONS))
    for _ in range(ITERATIONS):
        vectors = solve(words, solve(texts, vectors))
    return vectors


def solve(values: "csr_array", fixed: np.ndarray) -> np.ndarray:
    """For each row x: (w·FᵀF + λI + (1 − w)·SᵀS)⁻¹ Sᵀx, where S is F at the row's own columns."""
    width = fixed.shape[1]
    shared = ABSENT_WEIGHT * fixed.T @ fixed + PENALTY * np.eye(width)
    whitening = np.linalg.inv(np.linalg.cholesky(shared))
    whitened = fixed @ whitening.T
    sizes = np.diff(values.indptr)
    solved = np.zeros((len(sizes), width))
    for size in np.unique(sizes[sizes > 0]):
        same = np.flatnonzero(sizes == size)
        for rows in np.array_split(same, len(same) * size // _CELLS_AT_ONCE + 1):
            cells = values.indptr[rows, None] + np.arange(size)
            solved[rows] = _ridge(whitened[values.indices[cells]], values.data[cells, None])
    return solved @ whitening


def _ridge(own: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """(I + c·SᵀS)⁻¹Sᵀx equals Sᵀ(I + c·SSᵀ)⁻¹x, so the smaller system is solved."""
    size, width = own.shape[1:]
    turned, scale = own.transpose(0, 2, 1), 1 - ABSENT_WEIGHT
    if size < width:
        return (turned @ np.linalg.solve(np.eye(size) + scale * own @ turned, targets))[..., 0]
    return np.linalg.solve(np.eye(width) + scale * turned @ own, turned @ targets)[..., 0]
