"""`cform`: Fazly, Cook and Stevenson's canonical forms (2009). Labels play no part."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from idiomspark.classifiers.contexts import Contexts
from idiomspark.classifiers.learner import Floats, Labels
from idiomspark.classifiers.papers.syntax import PATTERNS, dictionary_pattern, patterns_of
from idiomspark.storage.manifests import Arrays, checksum
from idiomspark.text.tokens import Keys, encode

LEAST_USES = 5  # with fewer, the dictionary form's pattern is the canonical one


@dataclass(frozen=True)
class CanonicalForm:
    """The state counts each idiom's patterns. A pooled state too keeps the idioms apart."""

    def statistics(self, contexts: Contexts, idiomatic: Labels) -> Arrays:
        counts = np.eye(PATTERNS, dtype=np.intp)[patterns_of(contexts) - 1]
        return self.merge([{"names": _name_keys(contexts), "counts": counts}])

    def merge(self, parts: Sequence[Arrays]) -> Arrays:
        names, rows = np.unique(np.concatenate([p["names"] for p in parts]), return_inverse=True)
        counts = np.zeros((len(names), PATTERNS), np.intp)
        np.add.at(counts, rows, np.concatenate([part["counts"] for part in parts]))
        return {"names": names, "counts": counts}

    def fit(self, statistics: Arrays) -> Arrays:
        return statistics

    def margins(self, state: Arrays, contexts: Contexts) -> Floats:
        """1 for a use in a canonical pattern, -1 for any other."""
        names, patterns = _name_keys(contexts), patterns_of(contexts)
        rows = np.searchsorted(state["names"], names).clip(max=len(state["names"]) - 1)
        counts = state["counts"][rows] * (state["names"][rows] == names)[:, None]
        counted = canonical(counts)[np.arange(len(contexts)), patterns - 1]
        listed = patterns == [dictionary_pattern(use.idiom) for use in contexts.uses]
        return np.where(np.where(counts.sum(axis=1) >= LEAST_USES, counted, listed), 1.0, -1.0)


def canonical(counts: np.ndarray) -> Labels:
    """In each row, the patterns whose count has a z-score above 1."""
    return counts - counts.mean(axis=-1, keepdims=True) > counts.std(axis=-1, keepdims=True)


def _name_keys(contexts: Contexts) -> Keys:
    idioms, which = np.unique(contexts.idiom, return_inverse=True)
    keys = [int(checksum(encode(contexts.names[idiom])), 16) for idiom in idioms]
    return np.array(keys, np.uint64)[which]
