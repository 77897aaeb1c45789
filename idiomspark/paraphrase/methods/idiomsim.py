"""IdiomSim: (1 − α) · LexicalSim + α · the cosine of tf·idf-weighted word vectors (equation 5)."""

from collections.abc import Collection, Sequence

import numpy as np

from idiomspark.paraphrase.definitions import Counts, tf_idf, word_weights, words_of
from idiomspark.paraphrase.pair_metrics import average_precision, highest_f
from idiomspark.paraphrase.similarity import Cosines, MethodContext, Settings
from idiomspark.records import Definition
from idiomspark.vectors.files import load_vectors

_ALPHAS = [0.02, 0.05, *(step / 10 for step in range(1, 10))]


def features(
    definitions: Sequence[Definition], context: MethodContext, dropped: Collection[str] = ()
) -> Cosines:
    words = words_of((d.text for d in definitions), dropped)
    weights = tf_idf(words)
    return Cosines(weights.matrix, summed_vectors(word_weights(words, weights), context))


def summed_vectors(weights: Counts, context: MethodContext) -> np.ndarray:
    """A cosine ignores length, so the sum serves for the paper's mean."""
    vectors = context.vectors or load_vectors()
    return weights.matrix @ vectors.matrix[vectors.rows(weights.terms)]


def with_alpha(alpha: float) -> Settings:
    return Settings((round(1 - alpha, 12), alpha))


def fit(pairs: np.ndarray, labels: np.ndarray) -> Settings:
    """The α with the highest F; of equals, the one with the highest average precision."""

    def merit(settings: Settings) -> tuple[float, float]:
        scores = settings.scores(pairs)
        return highest_f(scores, labels).f, average_precision(scores, labels)

    return max(map(with_alpha, _ALPHAS), key=merit)
