"""IdiomSim with the plain mean of the word vectors (equation 2)."""

from collections.abc import Sequence

from idiomspark.paraphrase.definitions import count, tf_idf, words_of
from idiomspark.paraphrase.methods.idiomsim import fit, summed_vectors
from idiomspark.paraphrase.similarity import Cosines, MethodContext
from idiomspark.records import Definition

__all__ = ["features", "fit"]


def features(definitions: Sequence[Definition], context: MethodContext) -> Cosines:
    words = words_of(d.text for d in definitions)
    return Cosines(tf_idf(words).matrix, summed_vectors(count(words), context))
