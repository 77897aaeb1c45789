"""All that can be worked out from a sense and the matched words, before any neighbour is seen."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from idiomspark.lexicon.entries import Entry, Sense
from idiomspark.paraphrase.plain.alignment import Reading, align, parse_wording
from idiomspark.paraphrase.plain.clauses import clause_draft
from idiomspark.paraphrase.plain.filling import takes_object
from idiomspark.paraphrase.plain.modifiers import modifier_draft, stated_draft
from idiomspark.paraphrase.plain.nouns import noun_draft
from idiomspark.paraphrase.plain.passives import passive_draft
from idiomspark.paraphrase.plain.phrase import Neighbours, Phrase, parse_phrase
from idiomspark.paraphrase.plain.shapes import has_another_shape
from idiomspark.paraphrase.plain.verbs import verb_draft
from idiomspark.paraphrase.plain.words import Fit, Unfit, class_of
from idiomspark.text.english import syntax
from idiomspark.text.english import wordclasses as classes


class Draft(Protocol):
    def fit(self, before: str, previous: str, following: str) -> Fit | None:
        """Given the text before the match, its last token, and the first token after the match."""


class Choice(NamedTuple):
    before: Neighbours | None
    after: Neighbours | None
    draft: Draft | None


class Plan(NamedTuple):
    draft: Draft | None
    choices: list[Choice]  # the first that the neighbours allow is taken in place of `draft`
    swaps_before: dict[str, str]
    swaps_after: dict[str, str]
    refused: frozenset[str]  # words that `draft` cannot stand before
    kept_start: int  # so many of the match's first characters stay, and of its last
    kept_end: int
    has_capital: bool
    is_upper: bool
    opens_with_name: bool  # so its capital does not show that a sentence begins


def plan_for(entry: Entry, sense: Sense, match: str) -> Plan | None:
    phrase = parse_phrase(sense.plain or "")
    if phrase is None:
        return None
    wordings, idiom = (entry.idiom, *entry.alternatives), parse_wording(entry.idiom)
    part = sense.part_of_speech or _guess_part(idiom)
    reading, kept_start, kept_end = align(wordings, match), 0, 0
    if reading and (edges := _own_edges(reading, idiom, part, phrase)) != (0, len(reading.words)):
        kept_start = reading.starts[edges[0]]
        kept_end = len(match) - len(match[: reading.starts[-1]].rstrip()) if edges[1] < 0 else 0
        match = match[kept_start : len(match) - kept_end]
        ending = f" {reading.words[-1]}" * bool(kept_end)
        reading = align([wording.removesuffix(ending) for wording in wordings], match)
    if reading and _is_name(reading, wordings, match):
        return None

    def draft(words: Sequence[str], is_stated: bool = False) -> Draft | None:
        try:
            if words and reading:
                return _draft(list(words), part, reading, idiom, match, is_stated)
            return passive_draft(list(words), wordings, match) if words and part == "verb" else None
        except Unfit:
            return None

    words, choices = phrase.words, []
    for before, after, inside, other in phrase.variants:
        if before or after:
            choices.append(Choice(before, after, draft(other, is_stated=True)))
        elif not inside or not reading or any(map(inside.hold, reading.words)):
            words = other
            break
    return Plan(
        draft(words),
        choices,
        phrase.swaps_before,
        phrase.swaps_after,
        _refused(words, part).difference(phrase.swaps_after),
        kept_start,
        kept_end,
        has_capital=match[:1].isupper(),
        is_upper=match.isupper(),
        opens_with_name=match[:1].isupper()
        and any(wording.split()[0] == match.split()[0] for wording in wordings),
    )


def _draft(
    plain: list[str],
    part: str,
    reading: Reading,
    idiom: tuple[str, ...],
    match: str,
    is_stated: bool,
) -> Draft:
    if has_another_shape(reading.wording, idiom, part, match):
        raise Unfit
    if part == "verb":
        return verb_draft(plain, reading, idiom, match)
    if reading.lead or (part != "clause" and _opens_with_verb(reading.wording, idiom)):
        raise Unfit
    if part == "noun":
        return noun_draft(plain, reading, idiom, match, is_stated)
    if part == "clause":
        return clause_draft(plain, reading, is_stated)
    if is_stated:
        return stated_draft(plain, reading, idiom)
    return modifier_draft(plain, reading, idiom, match, part)


def _guess_part(idiom: tuple[str, ...]) -> str:
    """For an entry of the user's that names no part of speech."""
    if class_of(idiom[0]) in classes.PREPOSITIONS:
        return "adverb"
    return "verb" if syntax.can_be_verb(idiom[0]) and len(idiom) > 1 else "noun"


def _opens_with_verb(wording: tuple[str, ...], idiom: tuple[str, ...]) -> bool:
    return wording[0] not in idiom and wording[0] in syntax.COMMON_VERBS


def _own_edges(
    reading: Reading, idiom: tuple[str, ...], part: str, phrase: Phrase
) -> tuple[int, int]:
    """Leaves out what another wording adds: the verb of "get out of line", or a last "to"."""
    first, last = 0, len(reading.words)
    if part not in ("verb", "clause") and _opens_with_verb(reading.wording, idiom):
        first = next((n for n, word in enumerate(reading.words) if word == idiom[0]), 0)
    has_slot = any(word.startswith("some") for word in phrase.words)
    ending = reading.words[-1]
    is_added = ending == "of" or (
        part == "verb" and takes_object(reading.wording) and not takes_object(idiom)
    )
    if is_added and ending not in idiom and not has_slot and part != "preposition":
        last = -1
    return first, last


def _refused(plain: Sequence[str], part: str) -> frozenset[str]:
    """A preposition after an idiom often belongs to its last word, and not to the plain one."""
    if not plain or part == "preposition" or class_of(plain[-1]) in classes.PREPOSITIONS:
        return frozenset()
    if part == "clause":
        return syntax.COMPLEMENT_OPENERS
    ends_in_noun = class_of(plain[-1]) in classes.NOUNS and (part == "noun" or len(plain) > 1)
    return frozenset() if ends_in_noun and "of" not in plain else frozenset(["of"])


def _is_name(reading: Reading, wordings: Sequence[str], match: str) -> bool:
    """Whether capitals that the idiom lacks show a name or a title: "the Black Sheep Trophy"."""
    if match[1:].islower() or match.isupper():
        return False
    written = (
        match[reading.starts[place] :][: len(reading.words[place])]
        for place in reading.places.values()
        if place
    )
    return any(word[0].isupper() and word not in " ".join(wordings) for word in written)
