"""What the counts and the two words say of each candidate, before any use of it is read."""

import numpy as np
import pyarrow as pa

from idiomspark.classifiers.learner import Floats
from idiomspark.discovery.counting import PATTERN_COLUMNS
from idiomspark.discovery.fixedness import lexical_fixedness, syntactic_fixedness
from idiomspark.discovery.known import PhrasePairs
from idiomspark.discovery.pairs import NOUN_MASK, SHAPES, WORD_MASK
from idiomspark.discovery.phrases import OTHER, PASSIVE, POSSESSIVE_PATTERNS
from idiomspark.discovery.totals import HEAD_PART, NOUN_PART, Frequencies, Totals
from idiomspark.discovery.variants import NO_VARIANT

Measures = dict[str, Floats]  # by name, a value for each candidate

VARIANT_MEASURES = ("lexical_fixedness", "variants_seen", "best_variant")
_PATTERN_GROUPS = {
    "bare": (1,),
    "indefinite": (2,),
    "definite": (3, 7),
    "possessive": POSSESSIVE_PATTERNS,
    "plural": (6, 7, 8, 9),
    "free": (4, 8, OTHER),
    "passive": (PASSIVE,),
}
_WHOLE = -1  # every bit of a pair
_KINSHIPS = {
    "idioms_of_noun": NOUN_MASK,
    "idioms_of_word": WORD_MASK,
    "idioms_of_head": HEAD_PART,
    "idioms_of_noun_in_shape": NOUN_PART,
}


def count_measures(counts: pa.Table, totals: Totals) -> Measures:
    """`counts` has the columns of COUNTS."""
    pairs, shapes = counts["pair"].to_numpy(), counts["shape"].to_numpy()
    frequency = counts["frequency"].to_numpy().astype(float)
    patterns = np.column_stack([counts[name].to_numpy() for name in PATTERN_COLUMNS])
    shares, of_shape = patterns / frequency[:, None], totals.patterns.sum(axis=1)[shapes]
    return {
        **{name: (shapes == shape).astype(float) for shape, name in enumerate(SHAPES)},
        "log_frequency": np.log2(frequency),
        "spread": counts["documents"].to_numpy() / frequency,
        "pmi": totals.pmi(pairs, frequency),
        "head_share": np.log2(totals.heads.at(pairs & HEAD_PART) / of_shape),
        "noun_share": np.log2(totals.nouns.at(pairs & NOUN_PART) / of_shape),
        "syntactic_fixedness": syntactic_fixedness(patterns, totals.patterns[shapes]),
        "commonest_pattern": shares.max(axis=1),
        **{
            name: shares[:, np.subtract(group, 1)].sum(axis=1)
            for name, group in _PATTERN_GROUPS.items()
        },
    }


def variant_measures(
    pmi: Floats, variants: np.ndarray, frequencies: Frequencies, totals: Totals
) -> Measures:
    """A variant that never occurs has a PMI of zero."""
    frequency, exists = frequencies.at(variants), variants != NO_VARIANT
    values = totals.pmi(variants, frequency)
    values[exists & (frequency == 0)] = 0
    return {
        "lexical_fixedness": lexical_fixedness(pmi, values),
        "variants_seen": (frequency > 0).sum(axis=1) / np.maximum(exists.sum(axis=1), 1),
        "best_variant": np.nan_to_num(values).max(axis=1),
    }


def kinship_measures(pairs: np.ndarray, known: PhrasePairs) -> Measures:
    """In how many other idioms each word stands: "eye" is in many, and "tooth" in few."""

    def entries_with(part: int) -> Floats:
        _, keys = np.unique([known.phrase, known.pair & part], axis=1)
        return Frequencies.of(keys, np.ones(len(keys))).at(pairs & part)

    own = entries_with(_WHOLE)
    return {name: np.log1p(entries_with(part) - own) for name, part in _KINSHIPS.items()}
