"""Each idiom's meaning and paraphrases."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from idiomspark.lexicon.entries import Lexicon, NameIndex

Paraphrases = Mapping[str, Sequence[tuple[str, float]]]


@dataclass
class Glossary:
    """One row for each idiom, so that joining it cannot change the number of occurrences."""

    definitions: dict[str, str | None]
    paraphrases: dict[str, Sequence[tuple[str, float]]]

    @classmethod
    def of(cls, lexicon: Lexicon, table: Paraphrases, known: Lexicon | None = None) -> "Glossary":
        """An entry without a definition takes the one in `known`. Names are matched loosely."""
        names = NameIndex(list(table))
        glossary = cls({}, {})
        for entry in lexicon:
            same = known.find(entry.idiom) if known and not entry.definition else None
            glossary.definitions[entry.idiom] = same.definition if same else entry.definition
            is_listed = entry.idiom in table or (known and known.has(entry.idiom))
            name = entry.idiom if is_listed else names.find(entry.idiom)
            glossary.paraphrases[entry.idiom] = table.get(name or "", ())
        return glossary
