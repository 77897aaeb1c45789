"""From occurrences to finished rows: the decision, the meaning and the paraphrases."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from idiomspark.classifiers.model import Model
from idiomspark.classifiers.senses.chooser import SenseChooser
from idiomspark.matching.occurrences import Occurrence
from idiomspark.paraphrase.plain.rewriter import Rewriter
from idiomspark.pipeline.arrays import array_of, table_of
from idiomspark.pipeline.glossary import Glossary
from idiomspark.pipeline.schema import OCCURRENCES, PARAPHRASE_LIST, PLACE
from idiomspark.records import IDIOMATIC, LITERAL, Use
from idiomspark.text.ragged import starts_of


class _Meanings(NamedTuple):
    """The glossary as columns. The last row of each is empty, for uses that have no meaning."""

    entry_rows: dict[str, int]  # by any wording, since an earlier output may name a former twin
    idioms: list[str]
    sense_counts: np.ndarray
    first_senses: np.ndarray  # each entry's first row among the senses
    by_entry: dict[str, pa.Array]
    by_sense: dict[str, pa.Array]


@dataclass
class Annotator:
    model: Model
    method: str
    glossary: Glossary
    chooser: SenseChooser

    def annotate(self, places: pa.Table, uses: Sequence[Use]) -> pa.Table:
        """Adds the remaining columns to `places`, whose row i is `uses[i]`."""
        decisions = self.model.decide(uses, self.method)
        labels = [IDIOMATIC if idiomatic else LITERAL for idiomatic in decisions.idiomatic.tolist()]
        columns = {name: places[name] for name in places.column_names} | {
            "label": array_of(labels, pa.string()),
            "score": array_of(decisions.score, pa.float64()),
            "method": array_of(decisions.method, pa.string()),
            "p_idf_score": array_of(decisions.p_idf, pa.float64()),
            "covar_score": array_of(decisions.covar, pa.float64()),
        }
        columns |= self._join(uses, decisions.idiomatic, places["sentence"].to_pylist())
        return pa.Table.from_arrays(
            [columns[name] for name in OCCURRENCES.names], schema=OCCURRENCES
        )

    def table(self, occurrences: Sequence[Occurrence]) -> pa.Table:
        places = table_of([_place(occurrence) for occurrence in occurrences], PLACE)
        return self.annotate(places, [occurrence.use for occurrence in occurrences])

    def _join(
        self, uses: Sequence[Use], idiomatic: np.ndarray, sentences: Sequence[str]
    ) -> dict[str, pa.Array]:
        meanings = self._meanings
        no_entry, no_sense = len(meanings.idioms), meanings.first_senses[-1]
        entries = np.array([meanings.entry_rows.get(use.idiom, no_entry) for use in uses], np.intp)
        choices = meanings.sense_counts[entries] * idiomatic
        senses: np.ndarray = np.where(choices > 0, meanings.first_senses[entries], no_sense)
        several = np.flatnonzero(choices > 1)
        senses[several] += self.chooser.choose(
            [replace(uses[row], idiom=meanings.idioms[entries[row]]) for row in several.tolist()]
        )
        meant = np.where(idiomatic, entries, no_entry)
        plain = self._rewriter.sentences(senses.tolist(), sentences, uses)
        return {
            "plain": array_of(plain, pa.string()),
            "definition": _take(meanings.by_entry["definition"], entries),
            "paraphrases": _take(meanings.by_entry["paraphrases"], meant),
            **{name: _take(column, senses) for name, column in meanings.by_sense.items()},
        }

    @cached_property
    def _rewriter(self) -> Rewriter:
        return Rewriter(list(self.glossary.entries.values()))

    @cached_property
    def _meanings(self) -> _Meanings:
        entries = list(self.glossary.entries.values())
        senses = [sense for entry in entries for sense in entry.senses]
        numbers = [number for entry in entries for number, _ in enumerate(entry.senses, 1)]
        counts = np.array([*(len(entry.senses) for entry in entries), 0], np.intp)
        paraphrases = [self.glossary.paraphrases[entry.idiom] for entry in entries]
        return _Meanings(
            {form: row for row, entry in enumerate(entries) for form in entry.alternatives}
            | {entry.idiom: row for row, entry in enumerate(entries)},
            [entry.idiom for entry in entries],
            counts,
            starts_of(counts),
            {
                "definition": array_of([*(e.definition for e in entries), None], pa.string()),
                "paraphrases": array_of([*paraphrases, ()], PARAPHRASE_LIST),
            },
            {
                "sense": array_of([*numbers, None], pa.int32()),
                "meaning": array_of([*(s.definition for s in senses), None], pa.string()),
                "sentiment": array_of([*(s.sentiment for s in senses), None], pa.string()),
            },
        )


def _take(column: pa.Array, rows: np.ndarray) -> pa.Array:
    return column.take(array_of(rows, pa.int64()))


def _place(occurrence: Occurrence) -> tuple:
    document, offset, paragraph, sentence_id, variation, sentence, use, source_span = occurrence
    identity = f"{document.source}\0{document.position}\0{offset}\0{use.end - use.start}{use.idiom}"
    return (
        blake2b(identity.encode(errors="replace"), digest_size=12).hexdigest(),
        document.doc_id,
        document.source,
        document.genre,
        document.year,
        paragraph,
        sentence_id,
        use.idiom,
        use.text[use.start : use.end],
        variation,
        sentence,
        use.text,
        use.start,
        use.end,
        *(source_span or (None, None)),
        document.metadata,
    )
