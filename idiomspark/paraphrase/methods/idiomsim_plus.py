"""IdiomSim+: IdiomSim without twelve uninformative words."""

from collections.abc import Sequence

from idiomspark.paraphrase.methods import idiomsim
from idiomspark.paraphrase.methods.idiomsim import fit
from idiomspark.paraphrase.similarity import Cosines, MethodContext
from idiomspark.records import Definition

__all__ = ["DROPPED", "features", "fit"]

DROPPED = frozenset("a and etc idiom idiomatic idiomatically if is it the there this".split())


def features(definitions: Sequence[Definition], context: MethodContext) -> Cosines:
    return idiomsim.features(definitions, context, DROPPED)
