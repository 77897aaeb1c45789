"""Logistic regression over hashed cues, numbers weighed per idiom, and numbers weighed alike."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from idiomspark.classifiers.calibration import sigmoid
from idiomspark.classifiers.learner import Floats, Labels
from idiomspark.storage.manifests import Arrays
from idiomspark.text.tokens import Keys
from idiomspark.text.vocabulary import KeyIndex

_ITERATIONS = 80
_FIELDS = ("cues", "cue_weights", "idioms", "idiom_weights", "shared_weights")


class Design(NamedTuple):
    """One row for each use, but for `cue_values`, which has one value for each column of `cues`."""

    cues: Keys  # 0 is no cue
    cue_values: Floats
    idiom: Keys
    local: np.ndarray  # weighed by the idiom's own weights
    shared: np.ndarray

    def take(self, rows: np.ndarray) -> "Design":
        per_use = ("cues", "idiom", "local", "shared")
        return self._replace(**{field: getattr(self, field)[rows] for field in per_use})


class Linear:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = {field: arrays[field] for field in _FIELDS}

    @cached_property
    def _tables(self) -> tuple[KeyIndex, Floats, KeyIndex, np.ndarray]:
        """Both tables end in zeros, for a cue or an idiom without weights."""
        cues, cue_weights, idioms, idiom_weights, _ = self.arrays.values()
        padded = np.pad(idiom_weights.astype(np.float32), ((0, 1), (0, 0)))
        return KeyIndex(cues), np.append(cue_weights.astype(float), 0), KeyIndex(idioms), padded

    def logits(self, design: Design) -> Floats:
        """Every sum runs along one row, so a logit does not depend on the rest of the batch."""
        cues, cue_weights, idioms, idiom_weights = self._tables
        weights = cue_weights.take(cues.rows(design.cues.ravel())).reshape(design.cues.shape)
        return (
            np.vecdot(weights, design.cue_values)
            + np.vecdot(design.local, idiom_weights[idioms.rows(design.idiom)])
            + np.vecdot(design.shared, self.arrays["shared_weights"])
        )

    def scaled(self, factor: float) -> "Linear":
        weights = {f: a * float(factor) for f, a in self.arrays.items() if f.endswith("weights")}
        return Linear(self.arrays | weights)

    def plus(self, other: "Linear") -> "Linear":
        ours, theirs = self.arrays, other.arrays
        arrays = {"shared_weights": ours["shared_weights"] + theirs["shared_weights"]}
        for keys, weights in (("cues", "cue_weights"), ("idioms", "idiom_weights")):
            arrays[keys], places = np.unique(np.r_[ours[keys], theirs[keys]], return_inverse=True)
            arrays[weights] = np.zeros((len(arrays[keys]), *ours[weights].shape[1:]), np.float32)
            np.add.at(arrays[weights], places, np.concatenate([ours[weights], theirs[weights]]))
        return Linear(arrays)


def fit_linear(
    design: Design, idiomatic: Labels, offset: Floats | float, strength: float, least_count: int = 1
) -> Linear:
    """Minimises `strength` times the log loss of `offset + logits`, plus half the squared weights.

    A cue gets a weight if it occurs `least_count` times.
    """
    from scipy import sparse
    from scipy.optimize import minimize

    cues, counts = np.unique(design.cues, return_counts=True)
    cues = cues[(cues != 0) & (counts >= least_count)]
    columns = KeyIndex(cues).rows(design.cues.ravel()).reshape(design.cues.shape)
    rows, places = np.nonzero(columns < len(cues))
    size, width = design.local.shape
    idioms, which = np.unique(design.idiom, return_inverse=True)
    own_columns = (which[:, None] * width + np.arange(width)).ravel()
    blocks = [
        sparse.csr_array(
            (design.cue_values[places], (rows, columns[rows, places])), (size, len(cues))
        ),
        sparse.csr_array(
            (design.local.ravel(), own_columns, np.arange(size + 1) * width),
            (size, len(idioms) * width),
        ),
        sparse.csr_array(design.shared),
    ]
    matrix = sparse.hstack(blocks, format="csr", dtype=np.float32)

    def objective(weights: Floats) -> tuple[float, Floats]:
        logits = (matrix @ weights.astype(np.float32)).astype(float) + offset
        loss = np.logaddexp(0, np.where(idiomatic, -logits, logits)).sum()
        errors = (sigmoid(logits) - idiomatic).astype(np.float32)
        return strength * loss + weights @ weights / 2, strength * (matrix.T @ errors) + weights

    options = {"maxiter": _ITERATIONS, "maxcor": 5}
    fitted = minimize(objective, np.zeros(matrix.shape[1]), (), "L-BFGS-B", True, options=options)
    ends = np.cumsum([len(cues), len(idioms) * width])
    cue_weights, idiom_weights, shared_weights = np.split(fitted.x.astype(np.float32), ends)
    values = (cues, cue_weights, idioms, idiom_weights.reshape(len(idioms), width), shared_weights)
    return Linear(dict(zip(_FIELDS, values, strict=True)))
