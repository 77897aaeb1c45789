"""`tf_idf`, `p_idf` and `p_tf_idf`: the nearest training text, by cosine in a latent space."""

from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from idiomspark.classifiers.contexts import Contexts
from idiomspark.classifiers.learner import Floats, Labels
from idiomspark.storage.manifests import Arrays
from idiomspark.text.normalise import Indices
from idiomspark.text.ragged import ranges, starts_of
from idiomspark.text.tokens import encode

VARIANCE_KEPT = 0.8
MAX_TEXTS = 300  # of each class; beyond that a fixed sample is kept, and idf still counts all
_CELLS_AT_ONCE = 1 << 20
_PER_TEXT = ("idiomatic", "draw", "sizes")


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
        margins = np.zeros(len(contexts))
        if not len(state["singular"]):
            return margins
        if "basis" not in state:  # kept in the state for the next batch
            state.update(_working_form(state))
        step = max(1, _CELLS_AT_ONCE // len(state["basis"]))
        for first in range(0, len(contexts), step):
            part = np.arange(first, min(first + step, len(contexts)))
            weights = self._weights(state["vocabulary"], contexts.take(part))
            cosines = _unit(weights @ state["basis"]) @ state["places"].T
            nearest = (cosines[:, state["idiomatic"] == label].max(axis=1) for label in (1, 0))
            margins[part] = np.subtract(*nearest)
        return margins

    def _weights(self, terms: Indices, contexts: Contexts) -> Floats:
        bags = contexts.bags
        column_of = np.full(len(contexts.vectors.classes), len(terms), np.int32)
        column_of[terms] = np.arange(len(terms))
        cells = bags.owners * (len(terms) + 1) + column_of.take(bags.rows)
        counts = np.bincount(cells, minlength=len(contexts) * (len(terms) + 1))
        counts = counts.reshape(len(contexts), -1)[:, :-1]
        weights = (counts if self.tf else counts > 0).astype(np.float64)
        if self.p:
            idioms, which = np.unique(contexts.idiom, return_inverse=True)
            weights *= (contexts.sigma[idioms] @ contexts.vectors.matrix[terms].T)[which]
        return weights


def _idf(state: Arrays) -> Floats:
    return np.log(state["texts"].astype(np.float64) / state["frequency"])


def _weighted(state: Arrays) -> tuple[Indices, Floats]:
    """The terms that the kept texts use, and the text-by-term matrix over those."""
    used, columns = np.unique(state["columns"], return_inverse=True)
    matrix = np.zeros((len(state["sizes"]), len(used)))
    matrix[np.repeat(np.arange(len(matrix)), state["sizes"]), columns] = state["values"]
    return used, matrix * _idf(state)[used]


def _working_form(state: Arrays) -> Arrays:
    used, matrix = _weighted(state)
    basis = matrix.T @ (state["directions"] / state["singular"])
    return {
        "vocabulary": state["terms"][used].astype(np.intp),
        "basis": (basis * _idf(state)[used, None]).astype(np.float32),
        "places": _unit(matrix @ basis),
    }


def _unit(rows: Floats) -> Floats:
    """Rows of length one; a row with nothing but rounding error in it becomes zero."""
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return np.divide(rows, lengths, out=np.zeros_like(rows), where=lengths > 1e-6)
