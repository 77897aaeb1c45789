"""From occurrences to finished rows: the decision, the meaning and the paraphrases."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

import numpy as np
import pyarrow as pa

from idiomspark.classifiers.model import Model
from idiomspark.matching.occurrences import Occurrence
from idiomspark.pipeline.arrays import array_of, table_of
from idiomspark.pipeline.glossary import Glossary
from idiomspark.pipeline.schema import OCCURRENCES, PARAPHRASE_LIST, PLACE
from idiomspark.records import IDIOMATIC, LITERAL, Use


@dataclass
class Annotator:
    model: Model
    method: str
    glossary: Glossary

    def annotate(self, places: pa.Table, uses: Sequence[Use]) -> pa.Table:
        """Adds the remaining columns to `places`, whose row i is `uses[i]`."""
        decisions = self.model.decide(uses, self.method)
        labels = [IDIOMATIC if idiomatic else LITERAL for idiomatic in decisions.idiomatic.tolist()]
        columns = [
            *places.columns,
            array_of(labels, pa.string()),
            array_of(decisions.score, pa.float64()),
            array_of(decisions.method, pa.string()),
            array_of(decisions.p_idf, pa.float64()),
            array_of(decisions.covar, pa.float64()),
            *self._join([use.idiom for use in uses], decisions.idiomatic),
        ]
        return pa.Table.from_arrays(columns, schema=OCCURRENCES)

    def table(self, occurrences: Sequence[Occurrence]) -> pa.Table:
        places = table_of([_place(occurrence) for occurrence in occurrences], PLACE)
        return self.annotate(places, [occurrence.use for occurrence in occurrences])

    @cached_property
    def _glossary_columns(self) -> tuple[dict[str, int], pa.Array, pa.Array]:
        """The last row, all empty, serves literal uses and idioms that the lexicon lacks."""
        rows = {idiom: row for row, idiom in enumerate(self.glossary.definitions)}
        lists = [self.glossary.paraphrases[idiom] for idiom in rows]
        definitions = array_of([*self.glossary.definitions.values(), None], pa.string())
        return rows, definitions, array_of([*lists, ()], PARAPHRASE_LIST)

    def _join(self, idioms: Sequence[str], idiomatic: np.ndarray) -> list[pa.Array]:
        rows, definitions, paraphrases = self._glossary_columns
        found = np.array([rows.get(idiom, len(rows)) for idiom in idioms], np.intp)
        meant = np.where(idiomatic, found, len(rows))
        return [
            definitions.take(array_of(found, pa.int64())),
            paraphrases.take(array_of(meant, pa.int64())),
        ]


def _place(occurrence: Occurrence) -> tuple:
    document, offset, paragraph, sentence_id, variation, sentence, use = occurrence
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
    )
