"""Each idiom's senses, and each sense's paraphrases."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import TypedDict

import numpy as np
import pyarrow as pa

from idiomspark.lexicon.entries import Entry, Lexicon, NameIndex
from idiomspark.paraphrase.definitions import content_lemmas
from idiomspark.paraphrase.table import Lists, ParaphraseTable
from idiomspark.pipeline.arrays import array_of, take
from idiomspark.pipeline.schema import PARAPHRASE_LIST

Rows = Sequence[int]  # of the paraphrase table, best first


class Paraphrase(TypedDict):
    idiom: str
    score: float


@dataclass
class Glossary:
    """One list for each sense, so that joining it cannot change the number of occurrences."""

    entries: dict[str, Entry]
    table: ParaphraseTable
    # Entries that the built-in lexicon spells otherwise or lacks, and its name for them.
    other_names: dict[str, str | None]

    @classmethod
    def of(cls, lexicon: Lexicon, table: ParaphraseTable, known: Lexicon) -> "Glossary":
        """An entry without a definition takes the senses in `known`. Names are matched loosely."""
        glossary = cls({}, table, {})
        for entry in lexicon:
            is_known = known.has(entry.idiom)
            same = None if is_known and entry.definition else known.find(entry.idiom)
            if same and not entry.definition:
                # A plain phrase fits the form that it was written for.
                senses = (s if is_known else s._replace(plain=None) for s in same.senses)
                entry = replace(entry, definition=same.definition, senses=tuple(senses))
            if not is_known:
                glossary.other_names[entry.idiom] = same.idiom if same else None
            glossary.entries[entry.idiom] = entry
        return glossary

    def rows(self, entry: Entry) -> list[Rows]:
        """Each sense's rows of the table. An entry without senses has one list."""
        lists = self._by_sense(entry, self._lists(entry))
        if not self._twins:
            return lists
        for twin in self._twins.keys() & entry.alternatives:
            more = self._by_sense(entry, self.table.lists[twin])
            lists = [[*own, *others] for own, others in zip(lists, more, strict=True)]
        return [self._distinct(entry, rows) for rows in lists]

    def paraphrases(self, lists: Sequence[Rows]) -> pa.Array:
        """Lists of rows as a column of `Paraphrase` lists."""
        rows, table = np.fromiter(chain.from_iterable(lists), np.int64), self.table.rows
        fields = PARAPHRASE_LIST.value_type
        names, scores = (take(table[column], rows) for column in ("paraphrase", "score"))
        children = [names.cast(pa.string()).combine_chunks(), scores.combine_chunks()]
        items = pa.Array.from_buffers(fields, len(rows), [None], children=children)
        starts = array_of(np.cumsum([0, *map(len, lists)]), pa.int32())
        return pa.ListArray.from_arrays(starts, items, PARAPHRASE_LIST)

    def _lists(self, entry: Entry) -> Lists:
        lists = self.table.lists
        if entry.idiom in lists or entry.idiom not in self.other_names:
            return lists.get(entry.idiom, {})
        known = lists.get(self.other_names[entry.idiom] or "")
        return known or lists.get(self._table_names.find(entry.idiom) or "", {})

    def _by_sense(self, entry: Entry, lists: Lists) -> list[Rows]:
        """Senses are matched by definition, as the table's lexicon may number them otherwise."""
        if None in lists or not lists:
            return [lists.get(None, ())] * (len(entry.senses) or 1)
        definitions = [sense.definition for sense in entry.senses]
        found: list[Rows] = [lists.get(text, ()) for text in definitions] or [()]
        unclaimed = [meaning for meaning in lists if meaning and meaning not in definitions]
        if not unclaimed:
            return found
        for place, text in enumerate(definitions):
            found[place] = found[place] or lists.get(_most_alike(text, unclaimed), ())
        first = lists[unclaimed[0]]
        if not any(found) and self.table.value("sense", first[0]) == 1:
            found[0] = first  # the commonest senses of two lexicons are most likely the same
        return found

    def _distinct(self, entry: Entry, rows: Rows) -> Rows:
        """Each other idiom once."""
        found: dict[str, int] = {}
        for row in sorted(rows, key=lambda row: -self.table.value("score", row)):
            name = self.table.value("paraphrase", row)
            found.setdefault(self._twins.get(name, name), row)
        return [row for name, row in found.items() if name != entry.idiom]

    @cached_property
    def _twins(self) -> dict[str, str]:
        """The table's idioms that are here only a wording of an entry, and that entry's name."""
        others = self.table.lists.keys() - self.entries.keys()
        entries = self.entries.values() if others else ()
        return {form: e.idiom for e in entries for form in e.alternatives if form in others}

    @cached_property
    def _table_names(self) -> NameIndex:
        return NameIndex(list(self.table.lists))


def _most_alike(definition: str, meanings: list[str]) -> str | None:
    """The one that shares most content words, if any shares one."""
    if not meanings:
        return None
    own, *others = content_lemmas([definition, *meanings])
    shared = [len(own & other) for other in others]
    return meanings[shared.index(max(shared))] if max(shared) else None
