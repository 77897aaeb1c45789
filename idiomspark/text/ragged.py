"""Index arithmetic for lists of lists that are laid end to end in one array."""

import numpy as np

from idiomspark.kernels import kernel
from idiomspark.text.normalise import Indices


def starts_of(sizes: Indices) -> Indices:
    return np.cumsum(sizes) - sizes


def ranges(starts: Indices, sizes: Indices) -> Indices:
    """`range(start, start + size)` for each pair, end to end."""
    return np.repeat(starts - starts_of(sizes), sizes) + np.arange(sizes.sum())


def weighted_sums(
    table: np.ndarray, rows: np.ndarray, weights: np.ndarray, sizes: Indices
) -> np.ndarray:
    """For each run of `rows`, the weighted sum of those rows of `table`."""
    from scipy.sparse import csr_array

    bounds = np.r_[0, np.cumsum(sizes)]
    return csr_array((weights.astype(table.dtype), rows, bounds), (len(sizes), len(table))) @ table


@kernel(compile_after=3000, any_order=True)
def row_dots(rows: Indices, table: np.ndarray, others: Indices, other: np.ndarray) -> np.ndarray:
    """`vecdot(table[rows], other[others])` for float32 tables, without copying the rows."""
    dots = np.empty(len(rows), np.float32)
    for item in range(len(rows)):
        row, other_row, total = rows[item], others[item], 0.0
        for column in range(table.shape[1]):
            total += np.float64(table[row, column]) * np.float64(other[other_row, column])
        dots[item] = total
    return dots
