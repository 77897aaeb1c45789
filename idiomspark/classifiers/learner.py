"""What a method that is fitted idiom by idiom has to provide."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from idiomspark.classifiers.contexts import Contexts
from idiomspark.storage.manifests import Arrays
from idiomspark.text.normalise import Indices

Labels = NDArray[np.bool_]  # True is idiomatic
Floats = NDArray[np.float64]


class Learner(Protocol):
    """Fitting goes through statistics that add up, so that it can be spread over partitions.

    A fitted state holds its statistics, so `merge` also adds new labels to a saved model.
    A field has the same type and number of axes in every state.
    """

    def statistics(self, contexts: Contexts, idiomatic: Labels) -> Arrays:
        """Summarises some examples, which may all be of one class."""

    def merge(self, parts: Sequence[Arrays]) -> Arrays:
        """The statistics of all the parts' examples together."""

    def fit(self, statistics: Arrays) -> Arrays:
        """The state for `margins`, from statistics that cover both classes."""

    def margins(self, state: Arrays, contexts: Contexts) -> Floats:
        """Positive for idiomatic, negative for literal, zero for no evidence."""


@runtime_checkable
class JointLearner(Protocol):
    """A learner that can decide the uses of many idioms in one pass, as the main job needs."""

    def join(self, states: Iterable[Arrays]) -> Any:
        """The states in the form that `joint_margins` works on."""

    def joint_margins(self, joined: Any, state: Indices, contexts: Contexts) -> Floats:
        """`state` is each use's place among the joined states."""
