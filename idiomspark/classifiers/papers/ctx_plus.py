"""`ctx_plus`: Fazly, Cook and Stevenson's CONTEXT (2009), with gold labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from idiomspark.classifiers.contexts import Contexts
from idiomspark.classifiers.learner import Floats, Labels
from idiomspark.classifiers.papers import overlap
from idiomspark.storage.manifests import Arrays


@dataclass(frozen=True)
class ContextPlus:
    """The state is the training texts' sets of words."""

    neighbours: int = 5
    window: int | None = None  # words on each side; None is the whole context
    function_words: bool = True

    def statistics(self, contexts: Contexts, idiomatic: Labels) -> Arrays:
        return overlap.store(self._sets(contexts), contexts, idiomatic)

    def merge(self, parts: Sequence[Arrays]) -> Arrays:
        return overlap.sample(parts)

    def fit(self, statistics: Arrays) -> Arrays:
        return statistics

    def margins(self, state: Arrays, contexts: Contexts) -> Floats:
        """The mean Jaccard similarity to the nearest idiomatic texts, less that to the literal."""
        sets = self._sets(contexts)
        shared = overlap.shared_words(state, sets)
        jaccard = shared / np.maximum(sets.sizes[:, None] + state["sizes"] - shared, 1)
        idiomatic, literal = (
            np.sort(jaccard[:, state["idiomatic"] == label])[:, -self.neighbours :].mean(axis=1)
            for label in (True, False)
        )
        return idiomatic - literal

    def _sets(self, contexts: Contexts) -> overlap.WordSets:
        return overlap.word_sets(
            contexts, window=self.window, function_words=self.function_words, repeats=False
        )
