"""Compiles a lexicon: from its entries to their patterns."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from idiomspark.errors import UsageError
from idiomspark.lexicon.entries import Entry, Lexicon
from idiomspark.matching import variation as v
from idiomspark.matching.forms import Usage, parse, spell_out
from idiomspark.matching.patterns import Pattern, patterns
from idiomspark.matching.swaps import swapped
from idiomspark.text.tokens import split_words


class EntryPattern(NamedTuple):
    entry: int
    pattern: Pattern
    is_alternative: bool
    lower_case: bool

    @property
    def changes(self) -> int:
        return self.pattern.changes | v.ALTERNATIVE * self.is_alternative


class Wording(NamedTuple):
    entry: int
    text: str
    is_alternative: bool


def wordings_of(entries: Iterable[Entry]) -> list[Wording]:
    return [
        Wording(index, text, rank > 0)
        for index, entry in enumerate(entries)
        for rank, form in enumerate((entry.idiom, *entry.alternatives))
        for text in spell_out(form) or [form]
    ]


def compile_patterns(lexicon: Lexicon, wordings: Sequence[Wording]) -> list[EntryPattern]:
    """Raises one error that names every entry that cannot be matched."""
    compiled, faults = [], {}
    for wording, tokens in zip(wordings, split_words(w.text for w in wordings), strict=True):
        entry = lexicon[wording.entry]
        try:
            found = list(_patterns(tokens, _usage(entry, wording)))
        except ValueError as cause:
            line = f"line {entry.line}: " if entry.line else ""
            faults[wording.entry] = f"\n  {line}{wording.text!r}: {cause}"
            continue
        lower_case = wording.text.islower()
        compiled += [
            EntryPattern(wording.entry, p, wording.is_alternative, lower_case) for p in found
        ]
    if faults:
        raise UsageError(
            f"{lexicon.source}: {len(faults)} of its entries cannot be matched; "
            f"mend or remove them:{''.join(faults.values())}"
        )
    return compiled


def _usage(entry: Entry, wording: Wording) -> Usage:
    parts = frozenset(sense.part_of_speech for sense in entry.senses if sense.part_of_speech)
    return Usage(parts, entry.literal, "-" in wording.text, " " not in wording.text)


def _patterns(tokens: list[str], usage: Usage) -> Iterator[Pattern]:
    own, *others = patterns(parse(tokens, usage))
    yield from (own, *others, *swapped(own))
