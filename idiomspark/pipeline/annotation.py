"""From occurrences to finished rows: the decision, the meaning and the paraphrases."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from idiomspark.classifiers.model import Model
from idiomspark.classifiers.senses.chooser import SenseChooser
from idiomspark.matching.excerpts import Excerpts
from idiomspark.matching.hits import Hits
from idiomspark.paraphrase.plain.rewriter import LEAST_SCORE, Rewriter
from idiomspark.pipeline.arrays import array_of, take
from idiomspark.pipeline.glossary import Glossary
from idiomspark.pipeline.places import places_of
from idiomspark.pipeline.schema import OCCURRENCES
from idiomspark.records import IDIOMATIC, LITERAL
from idiomspark.text.normalise import Indices
from idiomspark.text.ragged import starts_of
from idiomspark.text.uses import UseArrays


class _Meanings(NamedTuple):
    """The glossary as columns. An empty row follows the entries, and one the senses."""

    entry_rows: dict[str, int]  # by any wording, since an earlier output may name a former twin
    idioms: list[str]
    sense_counts: np.ndarray
    first_senses: np.ndarray  # each entry's first row among the senses
    # An entry without senses may have paraphrases. Its row for them follows the empty one; else 0.
    undefined: np.ndarray
    definitions: pa.Array
    by_sense: dict[str, pa.Array]


@dataclass
class Annotator:
    model: Model
    method: str
    glossary: Glossary
    chooser: SenseChooser

    def annotate(self, places: pa.Table, uses: UseArrays, sentences: Excerpts) -> pa.Table:
        """Adds the remaining columns to `places`. Each sentence is marked where its use starts."""
        decisions = self.model.decide(uses, self.method)
        labels = array_of([LITERAL, IDIOMATIC], pa.string())
        columns = {name: places[name] for name in places.column_names} | {
            "label": take(labels, decisions.idiomatic),
            "score": array_of(decisions.score, pa.float64()),
            "method": array_of(decisions.method, pa.string()),
            "p_idf_score": array_of(decisions.p_idf, pa.float64()),
            "covar_score": array_of(decisions.covar, pa.float64()),
        }
        entries, senses = self._senses(uses, decisions.idiomatic)
        columns |= self._join(entries, senses, decisions.idiomatic)
        sure = np.where(decisions.score >= LEAST_SCORE, senses, self._meanings.first_senses[-1])
        columns["plain"] = array_of(self._plain(sure, uses, sentences), pa.string())
        return pa.Table.from_arrays(
            [columns[name] for name in OCCURRENCES.names], schema=OCCURRENCES
        )

    def table(self, hits: Hits) -> pa.Table:
        return self.annotate(places_of(hits), hits.uses, hits.sentence)

    def _senses(self, uses: UseArrays, idiomatic: np.ndarray) -> tuple[Indices, Indices]:
        """Each use's row among the entries, and among the senses."""
        meanings = self._meanings
        no_entry, no_sense = len(meanings.idioms), meanings.first_senses[-1]
        by_name = [meanings.entry_rows.get(name, no_entry) for name in uses.names]
        entries = np.array(by_name, np.intp)[uses.idiom]
        choices = meanings.sense_counts[entries] * idiomatic
        senses: np.ndarray = np.where(choices > 0, meanings.first_senses[entries], no_sense)
        several = np.flatnonzero(choices > 1)
        renamed = replace(uses, names=meanings.idioms, idiom=entries)
        senses[several] += self.chooser.choose(renamed.take(several))
        return entries, senses

    def _plain(self, senses: Indices, uses: UseArrays, sentences: Excerpts) -> list[str | None]:
        rewritten: list[str | None] = [None] * len(uses)
        rewrite, (texts, start) = self._rewriter.rewrite, sentences
        rows = np.flatnonzero((senses < self._meanings.first_senses[-1]) & (start >= 0))
        columns = np.stack([rows, senses[rows], start[rows], (start + uses.end - uses.start)[rows]])
        for row, sense, first, end in columns.T.tolist():
            rewritten[row] = rewrite(sense, texts[row], first, end)
        return rewritten

    def _join(
        self, entries: Indices, senses: Indices, idiomatic: np.ndarray
    ) -> dict[str, pa.Array]:
        meanings = self._meanings
        senses = np.where(idiomatic, np.maximum(senses, meanings.undefined[entries]), senses)
        return {
            "definition": take(meanings.definitions, entries),
            **{name: take(column, senses) for name, column in meanings.by_sense.items()},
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
        undefined = np.flatnonzero(counts[:-1] == 0)
        undefined_rows = np.zeros_like(counts)
        undefined_rows[undefined] = len(senses) + 1 + np.arange(len(undefined))
        blanks = [None] * (1 + len(undefined))
        lists = [rows for entry in entries if entry.senses for rows in self.glossary.rows(entry)]
        lists += [(), *(self.glossary.rows(entries[row])[0] for row in undefined)]
        return _Meanings(
            {form: row for row, entry in enumerate(entries) for form in entry.alternatives}
            | {entry.idiom: row for row, entry in enumerate(entries)},
            [entry.idiom for entry in entries],
            counts,
            starts_of(counts),
            undefined_rows,
            array_of([*(e.definition for e in entries), None], pa.string()),
            {
                "sense": array_of([*numbers, *blanks], pa.int32()),
                "meaning": array_of([*(s.definition for s in senses), *blanks], pa.string()),
                "sentiment": array_of([*(s.sentiment for s in senses), *blanks], pa.string()),
                "paraphrases": self.glossary.paraphrases(lists),
            },
        )
