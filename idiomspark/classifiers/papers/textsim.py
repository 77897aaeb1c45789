"""`textsim`: Sporleder and Li's word-overlap classifier (2009), by the Dice coefficient."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from idiomspark.classifiers.contexts import Contexts
from idiomspark.classifiers.learner import Floats, Labels
from idiomspark.classifiers.papers import overlap
from idiomspark.storage.manifests import Arrays


@dataclass(frozen=True)
class TextSim:
    """The state is the training texts' words."""

    function_words: bool = False

    def statistics(self, contexts: Contexts, idiomatic: Labels) -> Arrays:
        return overlap.store(self._sets(contexts), contexts, idiomatic)

    def merge(self, parts: Sequence[Arrays]) -> Arrays:
        return overlap.sample(parts)

    def fit(self, statistics: Arrays) -> Arrays:
        return statistics

    def margins(self, state: Arrays, contexts: Contexts) -> Floats:
        """The mean Dice coefficient with the idiomatic texts, less that with the literal."""
        sets = self._sets(contexts)
        lengths = np.maximum(sets.sizes[:, None] + state["sizes"], 1)
        dice = 2 * overlap.shared_words(state, sets) / lengths
        return dice[:, state["idiomatic"]].mean(axis=1) - dice[:, ~state["idiomatic"]].mean(axis=1)

    def _sets(self, contexts: Contexts) -> overlap.WordSets:
        return overlap.word_sets(
            contexts, window=None, function_words=self.function_words, repeats=True
        )
