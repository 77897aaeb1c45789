"""Lexicon entries, and finding an entry by any of its usual names."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from idiomspark.errors import UsageError
from idiomspark.text.english import morphology
from idiomspark.text.tokens import split_words

VERB_NOUN = "vnc"
_FILLERS = frozenset(
    "a an the your one own my his her its our their 's "
    "someone somebody something sb sth ' , . ! ?".split()
)


SENTIMENTS = ("positive", "negative", "neutral")
PARTS_OF_SPEECH = ("verb", "noun", "adjective", "adverb", "preposition", "clause")
# An entry's `literal`, and about what share of its matches in ordinary text that stands for.
LITERAL_SHARES = {"never": 0.01, "rare": 0.05, "sometimes": 0.25, "often": 0.5, "mostly": 0.8}


class Sense(NamedTuple):
    definition: str
    plain: str | None = None  # a plain phrase that can stand in for the idiom
    part_of_speech: str | None = None  # of the whole phrase, in this sense
    sentiment: str | None = None

    @property
    def plain_words(self) -> str:
        """The plain phrase without its notes in brackets; "" if there is none."""
        return (self.plain or "").partition("[")[0].strip()


@dataclass(frozen=True)
class Entry:
    """Give `definition` or `senses`: the one is the other's definitions, parted by semicolons."""

    idiom: str
    definition: str | None = None
    kind: str | None = None
    alternatives: tuple[str, ...] = ()
    line: int | None = field(default=None, compare=False)
    senses: tuple[Sense, ...] = ()  # commonest first; a sense's number counts from 1
    literal: str | None = None

    def __post_init__(self) -> None:
        if self.definition is None and self.senses:
            object.__setattr__(self, "definition", "; ".join(s.definition for s in self.senses))
        elif self.definition and not self.senses:
            object.__setattr__(self, "senses", tuple(map(Sense, split_senses(self.definition))))


def split_senses(definition: str) -> list[str]:
    """A semicolon inside brackets parts no senses."""
    parts = map(str.strip, re.split(r";(?![^()]*\))", definition))
    return list(dict.fromkeys(filter(None, parts)))


class Lexicon(Sequence[Entry]):
    """Entries in file order. `source` names the file in messages."""

    def __init__(self, entries: Iterable[Entry], source: str = "the lexicon") -> None:
        self.entries = tuple(entries)
        self.source = source

    def __len__(self) -> int:
        return len(self.entries)

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)

    def __getitem__(self, index: int) -> Entry:  # type: ignore[override]
        return self.entries[index]

    @cached_property
    def fingerprint(self) -> str:
        rows = [(e.idiom, e.definition, e.kind, e.alternatives, e.senses, e.literal) for e in self]
        return hashlib.sha256(json.dumps(rows).encode()).hexdigest()[:16]

    @cached_property
    def _names(self) -> "NameIndex":
        alternatives = [(form, e.idiom) for e in self.entries for form in e.alternatives]
        return NameIndex([e.idiom for e in self.entries], alternatives)

    @cached_property
    def _by_idiom(self) -> dict[str, Entry]:
        return {entry.idiom: entry for entry in self.entries}

    @cached_property
    def _by_wording(self) -> dict[str, Entry]:
        return {form: e for e in self.entries for form in e.alternatives} | self._by_idiom

    def has(self, idiom: str) -> bool:
        """Whether an entry is spelled exactly so."""
        return idiom in self._by_idiom

    def find(self, name: str) -> Entry | None:
        """The entry for "blow the whistle", "blow whistle" or "Blow_Whistle"."""
        return self._by_wording.get(name) or self._by_idiom.get(self._names.find(name) or "")

    def plus(self, added: "Lexicon") -> "Lexicon":
        """With more entries. One that is spelled as a wording here is laid over that entry.

        Its senses come first and its other fields win, but the entry keeps its name.
        """
        entries = dict(self._by_idiom)
        spelled = {name_key(form): entry.idiom for form, entry in self._by_wording.items()}
        for entry in added:
            name = spelled.get(name_key(entry.idiom), entry.idiom)
            known = entries.get(name)
            entries[name] = merged(replace(entry, idiom=name), known) if known else entry
        return Lexicon(entries.values(), f"{self.source} with {added.source}")

    def restrict(self, idioms: Sequence[str] = (), kind: str | None = None) -> "Lexicon":
        """Only the named idioms, or those of one kind, or, given both, those that are both."""
        if not idioms and kind is None:
            return self
        found = {name: self.find(name) for name in idioms}
        if unknown := [name for name, entry in found.items() if entry is None]:
            raise UsageError(
                f"not in {self.source}: {', '.join(map(repr, unknown))}. "
                "Search it with `idiomspark lookup`, or bring your own list with --lexicon"
            )
        named = set(found.values())
        kept = [e for e in self if (not named or e in named) and kind in (None, e.kind)]
        if not kept:
            raise UsageError(f"none of the chosen entries of {self.source} has the kind {kind!r}")
        return Lexicon(kept, self.source)


def name_key(name: str) -> str:
    """Equal for the spellings of one name: its case, apostrophes and "one's" do not count."""
    return re.sub(r"\bone's\b", "your", name.casefold().replace("’", "'"))


def merged(first: Entry, second: Entry) -> Entry:
    """Two rows of one idiom. A definition that both have is one sense."""
    senses: dict[str, Sense] = {}
    for sense in first.senses + second.senses:
        same = senses.get(key := sense.definition.casefold(), sense)
        senses[key] = Sense(*(own or other for own, other in zip(same, sense, strict=True)))  # type: ignore[arg-type]
    return replace(
        first,
        definition=None if len(senses) > len(first.senses) else first.definition,
        senses=tuple(senses.values()),
        kind=first.kind or second.kind,
        alternatives=tuple(dict.fromkeys(first.alternatives + second.alternatives)),
        literal=first.literal or second.literal,
    )


class NameIndex:
    """Finds a name by its spelling, else by its bare words, else by their lemmas."""

    def __init__(self, names: Sequence[str], aliases: Sequence[tuple[str, str]] = ()) -> None:
        self._names = set(names)
        self._pairs = [(name, name) for name in names], list(aliases)

    @cached_property
    def _index(self) -> dict[tuple[int, str], str]:
        index: dict[tuple[int, str], str] = {}
        for pairs in self._pairs:
            spelled = split_words(form.replace("_", " ") for form, _ in pairs)
            for words, (_, name) in zip(spelled, pairs, strict=True):
                for key in _keys(words):
                    index.setdefault(key, name)
        return index

    def find(self, name: str) -> str | None:
        if name in self._names:
            return name
        words = split_words([name.replace("_", " ")])[0]
        keys = _keys(words) + (_keys(words[1:]) if words[:1] == ["to"] else [])
        return next((self._index[key] for key in keys if key in self._index), None)

    def first_like(self, name: str) -> str:
        """The first of the names with the same lemmas as `name`."""
        return self._index.get(_keys(split_words([name.replace("_", " ")])[0])[-1], name)


def _keys(words: list[str]) -> list[tuple[int, str]]:
    bare = [word for word in words if word not in _FILLERS]
    stems = [min(morphology.spellings(morphology.lemma_of(word))) for word in bare]
    while len(stems) > 2 and stems[-1] in ("of", "on", "to", "with", "at", "for"):
        stems.pop()
    return [(0, " ".join(words)), (1, " ".join(bare)), (2, " ".join(stems))]
