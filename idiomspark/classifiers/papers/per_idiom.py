"""A fitted method: one state for each idiom with enough labels, and one pooled over all."""

from collections.abc import Mapping
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from idiomspark.classifiers.calibration import sigmoid
from idiomspark.classifiers.contexts import Contexts
from idiomspark.classifiers.learner import Floats, Learner
from idiomspark.storage.manifests import Arrays, pack_strings, unpack_strings

POOLED = "*"


class Margins(NamedTuple):
    margin: Floats  # NaN where no state was asked
    evidence: Floats  # the margin in log odds
    prior: Floats  # the log odds at a margin of zero
    own: NDArray[np.bool_]  # decided by the idiom's own state

    @classmethod
    def blank(cls, size: int) -> "Margins":
        margin, evidence, prior = np.full((3, size), np.nan)
        return cls(margin, evidence, prior, np.zeros(size, bool))

    @property
    def score(self) -> Floats:
        return sigmoid(self.evidence + self.prior)

    def fill(self, indices: np.ndarray | list[int], margins: Floats, curve: Floats) -> None:
        self.margin[indices] = margins
        self.evidence[indices], self.prior[indices] = curve[0] * margins, curve[1]


class PerIdiom:
    """Holds the states packed: each field's values end to end, and their shapes beside them.

    Besides the learner's fields, a state has `curve` and `examples` (literal, idiomatic).
    """

    def __init__(self, learner: Learner, arrays: Arrays) -> None:
        self.learner, self.arrays = learner, arrays
        self.groups = {name: i for i, name in enumerate(unpack_strings(arrays["idioms"]))}
        self._starts = {
            name.removesuffix(".shape"): np.cumsum([0, *shapes.prod(axis=1)])
            for name, shapes in arrays.items()
            if name.endswith(".shape")
        }
        self._states: dict[str, Arrays] = {}

    def __reduce__(self) -> tuple[type, tuple[Learner, Arrays]]:
        return PerIdiom, (self.learner, self.arrays)

    @classmethod
    def of(cls, learner: Learner, states: Mapping[str, Arrays]) -> "PerIdiom":
        arrays = {"idioms": pack_strings(list(states))}
        for field in set.intersection(*map(set, states.values())):
            values = [state[field] for state in states.values()]
            arrays[field] = _narrow(np.concatenate([value.ravel() for value in values]))
            arrays[f"{field}.shape"] = np.array([value.shape for value in values])
        return cls(learner, dict(sorted(arrays.items())))

    def stored(self, group: str) -> Arrays:
        index = self.groups[group]
        state = {}
        for field, starts in self._starts.items():
            shape = self.arrays[f"{field}.shape"][index].tolist()
            values = self.arrays[field][starts[index] : starts[index] + prod(shape)]
            is_narrowed = values.dtype.kind == "u" and values.itemsize < 8
            state[field] = (values.astype(np.intp) if is_narrowed else values).reshape(shape)
        return state

    def margins(self, contexts: Contexts, *, pooled: bool = True) -> Margins:
        """`pooled=False` skips the idioms that have no state of their own."""
        result = Margins.blank(len(contexts))
        for name, indices in contexts.by_idiom():
            if name in self.groups:
                self._decide(name, contexts, indices, result)
                result.own[indices] = True
        if pooled and not result.own.all():
            self._decide(POOLED, contexts, np.flatnonzero(~result.own), result)
        return result

    def _decide(self, group: str, contexts: Contexts, indices: np.ndarray, into: Margins) -> None:
        if group not in self._states:
            self._states[group] = self.stored(group)
        state = self._states[group]
        into.fill(indices, self.learner.margins(state, contexts.take(indices)), state["curve"])


def _narrow(values: np.ndarray) -> np.ndarray:
    """Counts and indices in the smallest type that holds them."""
    if values.dtype.kind == "i" and len(values) and 0 <= values.min() <= values.max() < 1 << 32:
        return values.astype(np.min_scalar_type(values.max()))
    return values
