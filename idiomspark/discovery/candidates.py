"""The table `candidates/`, from all that is known of each pair."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from idiomspark.classifiers.learner import Floats
from idiomspark.discovery.context import CONTEXT_MEASURES
from idiomspark.discovery.known import Known
from idiomspark.discovery.measures import Measures
from idiomspark.discovery.pairs import SHAPES, VERB_NOUN, parts_of
from idiomspark.discovery.words import Words

_SHOWN_MEASURES = (
    "pmi",
    "lexical_fixedness",
    "syntactic_fixedness",
    "projection",
    "idiomatic_share",
)
CANDIDATES = pa.schema(
    [
        *((name, pa.string()) for name in ("idiom", "shape", "verb", "noun")),
        *((name, pa.int64()) for name in ("frequency", "documents")),
        *((name, pa.float64()) for name in (*_SHOWN_MEASURES, "score")),
        ("in_lexicon", pa.bool_()),
        ("lexicon_idiom", pa.string()),
        ("examples", pa.list_(pa.string())),
    ]
)
_DECIMALS = 6


def context_measures(judged: pa.Table) -> Measures:
    return {name: judged[name].to_numpy() for name in CONTEXT_MEASURES}


def candidate_table(
    counts: pa.Table,
    judged: pa.Table,
    measures: Measures,
    scores: Floats,
    known: Sequence[Known | None],
    words: Words,
) -> pa.Table:
    """Best first. Row i of each argument is about one pair."""
    parts = parts_of(counts["pair"].to_numpy())
    forms = [form["text"] for form in judged["form"].to_pylist()]
    is_other = parts.shape != VERB_NOUN
    columns = {
        "idiom": forms,
        "shape": [SHAPES[shape] for shape in parts.shape.tolist()],
        "verb": pa.array([*map(words.spelling, parts.word.tolist())], pa.string(), is_other),
        "noun": pa.array(judged["noun"].to_pylist(), pa.string(), is_other),
        "frequency": counts["frequency"],
        "documents": counts["documents"],
        **{name: measures[name].round(_DECIMALS) for name in _SHOWN_MEASURES},
        "score": scores.round(_DECIMALS),
        "in_lexicon": [entry is not None for entry in known],
        "lexicon_idiom": [entry and entry.idiom for entry in known],
        "examples": [
            [" ".join(example["text"].split()) for example in examples]
            for examples in judged["examples"].to_pylist()
        ],
    }
    # Two pairs can give one form, as "come to grips" and "to grips" do. The first shape's stays.
    rows: dict[str, int] = {}
    for row in np.lexsort((-scores, parts.shape)).tolist():
        rows.setdefault(forms[row], row)
    table = pa.table(columns, CANDIDATES).take([*rows.values()])
    return table.sort_by([("score", "descending"), ("idiom", "ascending")])
