"""LexicalSim: the cosine of tf·idf weights (equation 1 of the paper)."""

from collections.abc import Sequence

from idiomspark.paraphrase.definitions import tf_idf, words_of
from idiomspark.paraphrase.similarity import Cosines, MethodContext
from idiomspark.records import Definition


def features(definitions: Sequence[Definition], context: MethodContext) -> Cosines:
    return Cosines(tf_idf(words_of(d.text for d in definitions)).matrix)
