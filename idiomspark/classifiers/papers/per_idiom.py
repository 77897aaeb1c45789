"""A fitted method: one state for each idiom with enough labels, and one pooled over all."""

from collections.abc import Mapping
from functools import cache, cached_property, lru_cache
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from idiomspark.classifiers.calibration import sigmoid
from idiomspark.classifiers.contexts import Contexts
from idiomspark.classifiers.learner import Floats, JointLearner, Learner
from idiomspark.storage.manifests import Arrays, pack_strings, unpack_strings
from idiomspark.text.normalise import Indices

POOLED = "*"
_FEW_STATES = 32  # a short text should not wait for all the states to be made ready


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
        self._names = list(self.groups)
        self._state = cache(lambda number: self.stored(self._names[number]))
        self._few_joined = lru_cache(maxsize=4)(self._join)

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
        groups = np.array([self.groups.get(name, -1) for name in contexts.names], np.intp)
        group = groups[contexts.idiom]
        result.own[:] = group >= 0
        if len(own := np.flatnonzero(result.own)):
            self._decide(group[own], contexts, own, result)
        if pooled and len(rest := np.flatnonzero(~result.own)):
            self._decide(np.full(len(rest), self.groups[POOLED]), contexts, rest, result)
        return result

    def _decide(self, group: Indices, contexts: Contexts, indices: Indices, into: Margins) -> None:
        distinct, place = np.unique(group, return_inverse=True)
        margins = np.empty(len(indices))
        if not isinstance(self.learner, JointLearner):
            for number in distinct.tolist():
                some = contexts.take(indices[group == number])
                margins[group == number] = self.learner.margins(self._state(number), some)
        elif len(distinct) <= _FEW_STATES:
            joined = self._few_joined(*distinct.tolist())
            margins = self.learner.joint_margins(joined, place, contexts.take(indices))
        else:
            margins = self.learner.joint_margins(self._all_joined, group, contexts.take(indices))
        into.fill(indices, margins, self.arrays["curve"].reshape(-1, 2)[group].T)

    def _join(self, *numbers: int) -> Any:
        assert isinstance(self.learner, JointLearner)
        return self.learner.join(self.stored(self._names[number]) for number in numbers)

    @cached_property
    def _all_joined(self) -> Any:
        return self._join(*range(len(self._names)))


def _narrow(values: np.ndarray) -> np.ndarray:
    """Counts and indices in the smallest type that holds them."""
    if values.dtype.kind == "i" and len(values) and 0 <= values.min() <= values.max() < 1 << 32:
        return values.astype(np.min_scalar_type(values.max()))
    return values
