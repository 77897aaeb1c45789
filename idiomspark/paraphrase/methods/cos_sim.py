"""CosSim: the cosine of word counts."""

from collections.abc import Sequence

from idiomspark.paraphrase.definitions import count, words_of
from idiomspark.paraphrase.similarity import Cosines, MethodContext
from idiomspark.records import Definition


def features(definitions: Sequence[Definition], context: MethodContext) -> Cosines:
    return Cosines(count(words_of(d.text for d in definitions)).matrix)
