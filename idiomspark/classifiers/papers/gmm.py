"""`gmm`: Li and Sporleder's two Gaussians (2010) over how well an idiom's words fit the context."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from idiomspark.classifiers.contexts import Contexts
from idiomspark.classifiers.learner import Floats, Labels
from idiomspark.storage.manifests import Arrays

VARIANCE_FLOOR = 0.1  # the share of a feature's overall variance that is added to each class's
_SCALARS = 4


@dataclass(frozen=True)
class Gaussians:
    """The state is each class's count, feature sums and sums of squares, literal first."""

    strongest: int = 10  # how many of the highest relatedness values are features

    def statistics(self, contexts: Contexts, idiomatic: Labels) -> Arrays:
        features, usable = self.features(contexts)
        members = np.stack([~idiomatic & usable, idiomatic & usable]).astype(np.float64)
        return {
            "count": members.sum(axis=1, keepdims=True),
            "sums": members @ features,
            "squares": members @ features**2,
        }

    def merge(self, parts: Sequence[Arrays]) -> Arrays:
        fields = ("count", "sums", "squares")
        return {field: np.sum([part[field] for part in parts], axis=0) for field in fields}

    def fit(self, statistics: Arrays) -> Arrays:
        return statistics

    def margins(self, state: Arrays, contexts: Contexts) -> Floats:
        """The log of weight times density for the idiomatic Gaussian, less the literal one's.

        asinh keeps its sign and tames its tails, which would otherwise rule the calibration.
        """
        count, sums, squares = state["count"], state["sums"], state["squares"]
        if not count.all():
            return np.zeros(len(contexts))
        mean = sums / count
        overall = squares.sum(axis=0) / count.sum() - (sums.sum(axis=0) / count.sum()) ** 2
        # A feature that never varied tells nothing, and its variance is rounding error.
        varies = overall > 1e-9 * squares.sum(axis=0) / count.sum()
        variance = (squares / count - mean**2 + VARIANCE_FLOOR * overall)[:, varies]
        features, usable = self.features(contexts)
        deviations = (features[:, None] - mean)[:, :, varies]
        logs = np.log(count[:, 0]) - 0.5 * (deviations**2 / variance + np.log(variance)).sum(axis=2)
        return np.where(usable, np.arcsinh(logs[:, 1] - logs[:, 0]), 0.0)

    def features(self, contexts: Contexts) -> tuple[Floats, Labels]:
        """Also says which uses have them: those with a known word in both idiom and context."""
        features = np.zeros((len(contexts), _SCALARS + self.strongest))
        usable = np.zeros(len(contexts), bool)
        idioms = contexts.idiom.tolist()
        own = {idiom: _own_vectors(contexts, idiom) for idiom in set(idioms)}
        bags = np.split(contexts.bags.rows, np.cumsum(contexts.bags.sizes)[:-1])
        for index, (idiom, rows) in enumerate(zip(idioms, bags, strict=False)):
            if len(rows) and len(own[idiom]):
                around = contexts.vectors.matrix[rows].astype(np.float64)
                features[index], usable[index] = self._describe(own[idiom], around), True
        return features, usable

    def _describe(self, own: Floats, around: Floats) -> Floats:
        related = np.sort(own @ around.T, axis=None)[::-1]
        total, pairs = around.sum(axis=0), len(around) * (len(around) - 1)
        fit = related.mean()
        cohesion = (total @ total - np.vdot(around, around)) / pairs if pairs else 0.0
        strongest = related.take(np.arange(self.strongest), mode="clip")  # padded with the last
        return np.concatenate([[fit, cohesion, fit - cohesion, fit > cohesion], strongest])


def _own_vectors(contexts: Contexts, idiom: int) -> Floats:
    """Of the idiom's content words, or of all its words if it has none."""
    vectors, (rows, sizes) = contexts.vectors, contexts.name_words
    rows = rows[sizes[:idiom].sum() :][: sizes[idiom]]
    chosen = vectors.is_content if vectors.is_content[rows].any() else vectors.has_vector
    return vectors.matrix[rows[chosen[rows]]].astype(np.float64)
