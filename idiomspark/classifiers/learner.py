"""What a method that is fitted idiom by idiom has to provide."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from idiomspark.classifiers.contexts import Contexts
from idiomspark.storage.manifests import Arrays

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
