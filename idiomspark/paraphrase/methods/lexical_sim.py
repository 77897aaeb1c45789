"""LexicalSim: the cosine of tf·idf weights (equation 1 of the paper)."""

from collections.abc import Sequence

from idiomspark.paraphrase.definitions import tf_idf, words_of
from idiomspark.paraphrase.similarity import Cosines, Resources
from idiomspark.records import Definition


def features(definitions: Sequence[Definition], resources: Resources) -> Cosines:
    return Cosines(tf_idf(words_of(d.text for d in definitions)).matrix)
