"""Each idiom's senses and paraphrases."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from idiomspark.lexicon.entries import Entry, Lexicon, NameIndex

Paraphrases = Mapping[str, Sequence[tuple[str, float]]]


@dataclass
class Glossary:
    """One row for each idiom, so that joining it cannot change the number of occurrences."""

    entries: dict[str, Entry]
    paraphrases: dict[str, Sequence[tuple[str, float]]]

    @classmethod
    def of(cls, lexicon: Lexicon, table: Paraphrases, known: Lexicon | None = None) -> "Glossary":
        """An entry without a definition takes the senses in `known`. Names are matched loosely."""
        names = NameIndex(list(table))
        glossary = cls({}, {})
        for entry in lexicon:
            if known and not entry.definition and (same := known.find(entry.idiom)):
                entry = replace(entry, definition=same.definition, senses=same.senses)
            glossary.entries[entry.idiom] = entry
            is_listed = entry.idiom in table or (known and known.has(entry.idiom))
            name = entry.idiom if is_listed else names.find(entry.idiom)
            glossary.paraphrases[entry.idiom] = table.get(name or "", ())
        return glossary
