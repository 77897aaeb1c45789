"""`tf_idf`, `p_idf` and `p_tf_idf`: the nearest training text, by cosine in a latent space."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from zlib import crc32

import numpy as np

from idiomspark.classifiers.contexts import Contexts
from idiomspark.classifiers.learner import Floats, Labels
from idiomspark.kernels import kernel, subroutine
from idiomspark.storage.manifests import Arrays
from idiomspark.text.normalise import Indices
from idiomspark.text.ragged import ranges, row_dots, starts_of
from idiomspark.text.tokens import Keys, encode
from idiomspark.text.vocabulary import KeyIndex

VARIANCE_KEPT = 0.8
MAX_TEXTS = 300  # of each class; beyond that a fixed sample is kept, and idf still counts all
_ROUNDING_ERROR = 1e-6
_SPREAD = np.uint64(0x9E3779B97F4A7C15)  # odd, so that different pairs keep different keys
_PER_TEXT = ("idiomatic", "draw", "sizes")


class _Spaces(NamedTuple):
    """The latent spaces of several states, end to end."""

    basis: np.ndarray  # for each term, its direction times its idf
    term_start: Indices
    places: np.ndarray  # for each state, its texts at unit length, axis by axis
    place_start: Indices
    idiomatic: Labels  # of each text
    text_start: Indices
    rank: Indices
    texts: Indices


class _Joined(NamedTuple):
    terms: KeyIndex  # by state and word
    spaces: _Spaces


@dataclass(frozen=True)
class Latent:
    """A term's weight is idf, times its count if `tf`, times its projection on σ if `p`.

    The statistics are the document frequencies (`terms`, `frequency`, `texts`) and the sparse
    term-by-text matrix before idf (`sizes`, `columns`, `values`). `fit` adds the left singular
    vectors that span the latent space, with their singular values.
    """

    tf: bool
    p: bool

    def statistics(self, contexts: Contexts, idiomatic: Labels) -> Arrays:
        bags, width = contexts.bags, len(contexts.vectors.classes)
        cells, counts = np.unique(bags.owners * width + bags.rows, return_counts=True)
        owners, rows = np.divmod(cells, width)
        terms, columns, frequency = np.unique(rows, return_inverse=True, return_counts=True)
        values = counts if self.tf else np.ones(len(cells))
        if self.p:
            sigma = contexts.sigma[contexts.idiom[owners]]
            values = values * np.vecdot(contexts.vectors.matrix[rows], sigma)
        statistics = {
            "terms": terms,
            "frequency": frequency,
            "texts": np.array([len(contexts)]),
            "idiomatic": idiomatic,
            "draw": np.array([crc32(encode(use.text)) for use in contexts.uses]),
            "sizes": np.bincount(owners, minlength=len(contexts)),
            "columns": columns,
            "values": values.astype(np.float32),
        }
        return self.merge([statistics])

    def merge(self, parts: Sequence[Arrays]) -> Arrays:
        def joined(field: str) -> np.ndarray:
            return np.concatenate([part[field] for part in parts])

        terms, places = np.unique(joined("terms"), return_inverse=True)
        rows = np.concatenate([part["terms"][part["columns"]] for part in parts])
        idiomatic, draw, sizes = (joined(field).astype(np.intp) for field in _PER_TEXT)
        order = np.argsort(draw, kind="stable")
        kept = np.concatenate([order[idiomatic[order] == label][:MAX_TEXTS] for label in (0, 1)])
        cells = ranges(starts_of(sizes)[kept], sizes[kept])
        return {
            "terms": terms,
            "frequency": np.bincount(places, joined("frequency"), len(terms)).astype(np.intp),
            "texts": joined("texts").sum(keepdims=True, dtype=np.intp),
            "idiomatic": idiomatic[kept] > 0,
            "draw": draw[kept],
            "sizes": sizes[kept],
            "columns": np.searchsorted(terms, rows[cells]),
            "values": joined("values")[cells].astype(np.float32),
        }

    def fit(self, statistics: Arrays) -> Arrays:
        _, matrix = _weighted(statistics)
        variances, directions = np.linalg.eigh(matrix @ matrix.T)
        variances, directions = np.maximum(variances[::-1], 0), directions[:, ::-1]
        before = np.cumsum(variances) - variances
        rank = np.count_nonzero(before < VARIANCE_KEPT * variances.sum() * (1 - 1e-9))
        return statistics | {
            "directions": directions[:, :rank].astype(np.float32),
            "singular": np.sqrt(variances[:rank]),
        }

    def margins(self, state: Arrays, contexts: Contexts) -> Floats:
        """The cosine to the nearest idiomatic training text less that to the nearest literal."""
        return self.joint_margins(self.join([state]), np.zeros(len(contexts), np.intp), contexts)

    def join(self, states: Iterable[Arrays]) -> _Joined:
        keys, bases, places, labels = [], [], [], []
        for number, state in enumerate(states):
            used, matrix = _weighted(state)
            basis = matrix.T @ (state["directions"] / state["singular"])
            keys.append(_term_keys(np.array([number]), state["terms"][used]))
            bases.append((basis * _idf(state)[used, None]).astype(np.float32))
            places.append(_unit(matrix @ basis).T.astype(np.float32))
            labels.append(state["idiomatic"] > 0)
        terms, rank = np.array([basis.shape for basis in bases], np.intp).T
        texts = np.array([len(own) for own in labels], np.intp)
        spaces = _Spaces(
            np.concatenate([basis.ravel() for basis in bases]),
            starts_of(np.repeat(rank, terms)),
            np.concatenate([own.ravel() for own in places]),
            starts_of(rank * texts),
            np.concatenate(labels),
            starts_of(texts),
            rank,
            texts,
        )
        return _Joined(KeyIndex(np.concatenate(keys)), spaces)

    def joint_margins(self, joined: _Joined, state: Indices, contexts: Contexts) -> Floats:
        bags, absent = contexts.bags, joined.terms.absent
        owners = bags.owners
        terms = joined.terms.rows(_term_keys(state.take(owners), bags.rows))
        known = np.flatnonzero(terms != absent)
        _, first, counts = np.unique(
            owners[known] * absent + terms[known], return_index=True, return_counts=True
        )
        cells = known[first]
        weights = (counts if self.tf else np.ones(len(cells))).astype(np.float32)
        if self.p:
            idiom = contexts.idiom[owners[cells]]
            weights *= row_dots(bags.rows[cells], contexts.vectors.matrix, idiom, contexts.sigma)
        bounds = np.searchsorted(owners[cells], np.arange(len(contexts) + 1))
        return _nearest_texts(state, bounds, terms[cells], weights, joined.spaces)


def _idf(state: Arrays) -> Floats:
    return np.log(state["texts"].astype(np.float64) / state["frequency"])


def _weighted(state: Arrays) -> tuple[Indices, Floats]:
    """The terms that the kept texts use, and the text-by-term matrix over those."""
    used, columns = np.unique(state["columns"], return_inverse=True)
    matrix = np.zeros((len(state["sizes"]), len(used)))
    matrix[np.repeat(np.arange(len(matrix)), state["sizes"]), columns] = state["values"]
    return used, matrix * _idf(state)[used]


def _term_keys(state: Indices, row: Indices) -> Keys:
    return ((state << 32) + row + 1).view(np.uint64) * _SPREAD


@subroutine
def _add_scaled(total: np.ndarray, values: np.ndarray, weight: np.float32) -> None:
    for place in range(len(total)):
        total[place] += weight * values[place]


@kernel(compile_after=60)
def _nearest_texts(
    states: Indices, bounds: Indices, terms: Indices, weights: np.ndarray, spaces: _Spaces
) -> Floats:
    """Use i has the terms and weights `bounds[i]:bounds[i + 1]`."""
    basis, term_start, places, place_start, idiomatic, text_start, ranks, text_counts = spaces
    margins = np.zeros(len(states))
    for use, state in enumerate(states):
        rank, texts = ranks[state], text_counts[state]
        point, cosines, square = np.zeros(rank, np.float32), np.zeros(texts, np.float32), 0.0
        for cell in range(bounds[use], bounds[use + 1]):
            _add_scaled(point, basis[term_start[terms[cell]] :], weights[cell])
        for axis in range(rank):
            square += np.float64(point[axis]) ** 2
            _add_scaled(cosines, places[place_start[state] + axis * texts :], point[axis])
        to_idiomatic = to_literal = -np.inf
        for text in range(texts):
            if idiomatic[text_start[state] + text]:
                to_idiomatic = max(to_idiomatic, np.float64(cosines[text]))
            else:
                to_literal = max(to_literal, np.float64(cosines[text]))
        if np.sqrt(square) > _ROUNDING_ERROR:
            margins[use] = (to_idiomatic - to_literal) / np.sqrt(square)
    return margins


def _unit(rows: Floats) -> Floats:
    """Rows of length one; a row with nothing but rounding error in it becomes zero."""
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return np.divide(rows, lengths, out=np.zeros_like(rows), where=lengths > _ROUNDING_ERROR)
