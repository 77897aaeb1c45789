"""Reads a candidate's sampled uses: its wording, and how badly its words fit their sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from idiomspark.classifiers.calibration import sigmoid
from idiomspark.classifiers.contexts import Contexts
from idiomspark.classifiers.fast.features import extract
from idiomspark.classifiers.fast.network import Network
from idiomspark.discovery.forms import Form, dictionary_form
from idiomspark.discovery.measures import Measures
from idiomspark.discovery.pairs import VERB_SHAPES, parts_of
from idiomspark.discovery.sampling import SAMPLED, Sampled
from idiomspark.discovery.variants import vector_rows
from idiomspark.discovery.words import LINKS, Words
from idiomspark.records import Use
from idiomspark.text.ragged import row_dots, starts_of, weighted_sums
from idiomspark.vectors.table import Vectors

JUDGED_USES, EXAMPLES = 10, 3
_CANDIDATES_AT_ONCE = 256
_SHORT_EXAMPLE = 40  # characters
# The line from the second list's mean vector to the first's tells things from ideas.
_CONCRETE = (
    "table door stone dog bottle rope horse boot knife bucket wall cake leg tree coat".split()
)
_ABSTRACT = (
    "idea policy reason freedom ability theory quality effect belief justice method purpose "
    "attitude situation importance"
).split()
CONTEXT_MEASURES = (
    "verdict idiomatic_share projection noun_fit word_fit one_topic concrete_context "
    "word_similarity concrete_noun concrete_word has_vector modified added_words typical "
    "before_of ends_clause"
).split()
_MARKED = pa.struct([("text", pa.string()), ("start", pa.int64()), ("end", pa.int64())])
JUDGED = pa.schema(
    [
        ("pair", pa.int64()),
        ("noun", pa.string()),
        ("form", _MARKED),
        ("examples", pa.list_(_MARKED)),
    ]
    + [(name, pa.float64()) for name in CONTEXT_MEASURES]
)


class _Candidate(NamedTuple):
    pair: int
    form: Form
    uses: list[Sampled]  # those to judge, the typical first
    typical: float  # the share of the sample that has the form's wording


@dataclass(frozen=True)
class Judge:
    """`network` is the part of `fast` that knows no idiom by name, and `idf` is that method's."""

    words: Words
    vectors: Vectors
    network: Network
    idf: np.ndarray

    def __call__(self, sampled: pa.Table) -> pa.Table:
        """A row of JUDGED for each pair in a table of SAMPLED."""
        uses = sorted(map(Sampled, *(sampled[name].to_pylist() for name in SAMPLED.names)))
        # A sentence that its document repeats has come more than once.
        distinct = (next(same) for _, same in groupby(uses, attrgetter("pair", "key")))
        candidates = [self._read(p, [*own]) for p, own in groupby(distinct, attrgetter("pair"))]
        firsts = range(0, len(candidates), _CANDIDATES_AT_ONCE)
        tables = (self._judged(candidates[at : at + _CANDIDATES_AT_ONCE]) for at in firsts)
        return pa.concat_tables([JUDGED.empty_table(), *tables])

    def _read(self, pair: int, uses: list[Sampled]) -> _Candidate:
        parts = parts_of(pair)
        head = f"{self.words.spelling(parts.word)} {LINKS[parts.link]}".split()
        form = dictionary_form(head, uses, parts.shape in VERB_SHAPES)
        order = dict.fromkeys([*form.typical, *range(len(uses))])
        judged = [uses[number] for number in order][:JUDGED_USES]
        return _Candidate(pair, form, judged, len(form.typical) / len(uses))

    def _judged(self, candidates: Sequence[_Candidate]) -> pa.Table:
        pairs = np.array([candidate.pair for candidate in candidates])
        sizes = np.array([len(candidate.uses) for candidate in candidates])
        uses = [_as_use(c.form.core, use) for c in candidates for use in c.uses]
        contexts = Contexts(uses, self.vectors)
        verdicts = self.network.logits(extract(contexts, self.idf).dense)
        following = [use.after.lstrip() for c in candidates for use in c.uses]
        of_uses = {
            "verdict": verdicts,
            "idiomatic_share": sigmoid(verdicts),
            "before_of": np.array([text.startswith("of ") for text in following]),
            "ends_clause": np.array([not text[:1].isalnum() for text in following]),
        }
        nouns = [self.words.spelling(parts_of(c.pair).noun) or c.form.noun for c in candidates]
        word_rows = vector_rows(parts_of(pairs).word, self.words, self.vectors)
        measures = {name: _means(values, sizes) for name, values in of_uses.items()}
        measures |= self._fit(contexts, sizes, word_rows, self.vectors.rows(nouns))
        examples = [
            _examples(uses[at : at + min(len(c.form.typical), len(c.uses))], verdicts[at:])
            for c, at in zip(candidates, starts_of(sizes).tolist(), strict=True)
        ]
        columns = {
            "pair": pairs,
            "noun": nouns,
            "form": [(c.form.text, c.form.start, c.form.end) for c in candidates],
            "examples": examples,
            "modified": [c.form.modified for c in candidates],
            "added_words": [c.form.added_words for c in candidates],
            "typical": [c.typical for c in candidates],
        }
        return pa.table(columns | measures, JUDGED)

    def _fit(
        self, contexts: Contexts, sizes: np.ndarray, word_rows: np.ndarray, noun_rows: np.ndarray
    ) -> Measures:
        """`projection` is the 2016 paper's: that of the context's words on the idiom's σ."""
        unit, bags = self.vectors.unit, contexts.bags
        concrete = unit[self.vectors.rows(_CONCRETE)].mean(axis=0)
        concrete -= unit[self.vectors.rows(_ABSTRACT)].mean(axis=0)
        mean_word = weighted_sums(unit, bags.rows, 1 / bags.sizes[bags.owners], bags.sizes)
        topic = weighted_sums(unit, bags.rows, self.idf[bags.rows], bags.sizes)
        topic /= np.maximum(np.linalg.norm(topic, axis=1, keepdims=True), 1e-9)
        together = np.add.reduceat(topic, starts_of(sizes))
        alike = np.vecdot(together, together) - np.add.reduceat(
            np.vecdot(topic, topic), starts_of(sizes)
        )

        def nearest(rows: np.ndarray) -> np.ndarray:
            cosines = row_dots(bags.rows, unit, np.repeat(rows, sizes)[bags.owners], unit)
            best = np.zeros(len(contexts), np.float32)
            np.maximum.at(best, bags.owners, cosines)
            return _means(best, sizes)

        return {
            "projection": _means(np.vecdot(mean_word, contexts.sigma[contexts.idiom]), sizes),
            "noun_fit": nearest(noun_rows),
            "word_fit": nearest(word_rows),
            "one_topic": alike / np.maximum(sizes * (sizes - 1), 1),  # the mean cosine of two uses
            "concrete_context": _means(np.vecdot(mean_word, concrete), sizes),
            "word_similarity": np.vecdot(unit[word_rows], unit[noun_rows]),
            "concrete_noun": np.vecdot(unit[noun_rows], concrete),
            "concrete_word": np.vecdot(unit[word_rows], concrete),
            "has_vector": self.vectors.has_vector[noun_rows].astype(float),
        }


def _as_use(name: str, use: Sampled) -> Use:
    start = len(use.before)
    return Use(name, use.before + use.words + use.after.rstrip(), start, start + len(use.words))


def _means(values: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return np.add.reduceat(values.astype(float), starts_of(sizes)) / sizes


def _examples(uses: Sequence[Use], verdicts: np.ndarray) -> list[tuple[str, int, int]]:
    """The most idiomatic, of those that are long enough to show a meaning."""
    order = sorted(
        range(len(uses)), key=lambda n: (len(uses[n].text) < _SHORT_EXAMPLE, -verdicts[n])
    )
    return [(uses[n].text, uses[n].start, uses[n].end) for n in order[:EXAMPLES]]
