"""What the methods share: each measures a few features of a pair, and weighs them."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from idiomspark.records import ParallelMap, serial_map
from idiomspark.vectors.table import Vectors

DECIMALS = 6  # so that equal definitions tie, whatever the order of the arithmetic


class MethodContext(NamedTuple):
    """What a method may draw on. Vectors and encoder default to the built-in ones."""

    vectors: Vectors | None = None
    encoder: str | None = None
    parallel_map: ParallelMap = serial_map


@dataclass(frozen=True)
class Settings:
    """What is chosen on development pairs."""

    weights: tuple[float, ...] = (1.0,)
    intercept: float = 0.0
    logistic: bool = False
    threshold: float = 0.0

    def scores(self, features: np.ndarray) -> np.ndarray:
        total = (features * self.weights).sum(axis=1) + self.intercept
        return np.round(0.5 + 0.5 * np.tanh(total / 2) if self.logistic else total, DECIMALS)


class Features(Protocol):
    """Of a fixed list of definitions, which are named by their positions."""

    def pairs(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """A row of features for each pair."""

    def block(self, rows: slice, weights: tuple[float, ...]) -> np.ndarray:
        """For each of `rows`, a number for every definition: the highest are worth scoring."""


class Cosines:
    """The features are cosines, one in each of several dense or sparse matrices."""

    def __init__(self, *matrices: Any) -> None:
        self.matrices = [unit_rows(matrix) for matrix in matrices]

    def pairs(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return np.column_stack(
            [(m[left] * m[right]).sum(axis=1, dtype=float) for m in self.matrices]
        )

    def block(self, rows: slice | np.ndarray, weights: tuple[float, ...]) -> np.ndarray:
        first, *others = (
            w * products(m, rows) for w, m in zip(weights, self.matrices, strict=True)
        )
        return sum(others, first)


def products(matrix: Any, rows: slice | np.ndarray) -> np.ndarray:
    """The dot products of some rows with all rows."""
    if isinstance(matrix, np.ndarray):
        return matrix[rows] @ matrix.T
    return (matrix @ matrix[rows].T).toarray().T


def unit_rows(matrix: Any) -> Any:
    """A row of zeros stays so, which makes its cosines 0."""
    scales = 1 / np.maximum(np.sqrt((matrix * matrix).sum(axis=1)), 1e-30)[:, None]
    return matrix * scales if isinstance(matrix, np.ndarray) else (matrix * scales).tocsr()


def unstandardised(
    learner: Any, pairs: np.ndarray, labels: np.ndarray
) -> tuple[tuple[float, ...], float]:
    """Fits a linear model on standardised features; returns weights and intercept for raw ones."""
    mean, spread = pairs.mean(axis=0), pairs.std(axis=0)
    spread[spread < 1e-9] = 1
    learner.fit((pairs - mean) / spread, labels)
    weights = learner.coef_[0] / spread
    return tuple(weights.round(8).tolist()), round(float(learner.intercept_[0] - weights @ mean), 8)
