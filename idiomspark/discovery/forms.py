"""Puts a pair in its dictionary form, from the wording that most of its uses share.

"hedged his bets", "hedging their political bets", "hedge our bets" -> "hedge your bets"
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from idiomspark.discovery.phrases import PASSIVE, POSSESSIVE_PATTERNS
from idiomspark.discovery.sampling import Sampled
from idiomspark.text.english import morphology
from idiomspark.text.english import wordclasses as wc

_TOKEN = re.compile(r"'(?:s|re|m|ve|d|ll|t)\b|\w+(?:-\w+)*|\S")
_OWNER, _OWN, _ANOTHERS, _RECIPIENT = "\0", "your", "someone's", "someone"
_OWNERS = frozenset(f"{wc.CLOSED[wc.POSSESSIVE]} her".split())
_SINGLE_OWNERS = frozenset(("my", "his", "her", "its"))
_OWNER_OF = {"i": "my", "you": "your", "he": "his", "she": "her", "we": "our", "they": "their"}
_RECIPIENTS = wc.OBJECT + wc.PRONOUN + wc.HER
_SUBJECTS = wc.SUBJECT + wc.PRONOUN + wc.NOUNS + wc.BE
_OPENERS = wc.DETERMINERS + wc.THAT
_LAST_WORDS = wc.OPEN_CLASSES + wc.PREPOSITIONS + wc.PARTICLE
# A neighbour joins the form if this share of the uses has it, and this many.
_AGREEMENT, _LEAST_AGREEING = 0.65, 4
_ANOTHERS_SHARE, _FIXED_PARTICIPLE = 0.25, 0.9
_NEIGHBOUR_CHARACTERS, _MOST_NEIGHBOURS = 48, 5

Wording = tuple[str, ...]


class Form(NamedTuple):
    text: str
    start: int  # of the pair's own words, with those between them
    end: int
    noun: str  # as it is written there
    typical: list[int]  # the uses that have this wording
    modified: float  # the share of uses with some other modifier of the noun
    added_words: int  # content words beyond the pair

    @property
    def core(self) -> str:
        return self.text[self.start : self.end]


class _Reading(NamedTuple):
    opening: Wording  # a recipient and a determiner
    modifiers: Wording
    noun: str


def dictionary_form(head: Sequence[str], uses: Sequence[Sampled], has_verb: bool) -> Form:
    """`head` is the pair's lemma and link, or its preposition or adjective."""
    active = [number for number, use in enumerate(uses) if use.pattern != PASSIVE]
    if not active:
        noun = Counter(_tokens(use.words)[0] for use in uses).most_common(1)[0][0]
        text = " ".join([*head, "the", noun])
        return Form(text, 0, len(text), noun, [*range(len(uses))], 0.0, 0)
    readings = {number: _read(uses[number], len(head)) for number in active}
    opening, noun = _commonest_wording(readings, uses)
    typical = [n for n, r in readings.items() if (r.opening, r.noun) == (opening, noun)]
    [(modifiers, count)] = Counter(readings[n].modifiers for n in typical).most_common(1)
    if 2 * count <= len(typical) or 2 * count < _LEAST_AGREEING:
        modifiers = ()
    modified = sum(r.modifiers not in ((), modifiers) for r in readings.values()) / len(active)
    typical = [n for n in typical if readings[n].modifiers == modifiers] or typical
    chosen = [uses[number] for number in typical]
    after = _shared([_tokens(use.after[:_NEIGHBOUR_CHARACTERS]) for use in chosen], _LAST_WORDS)
    before: list[str] = []
    if not has_verb:
        leftward = [_tokens(use.before[-_NEIGHBOUR_CHARACTERS:])[::-1] for use in chosen]
        before = _shared(leftward, wc.OPEN_CLASSES + wc.PREPOSITION)[::-1]
        if before and wc.word_class(before[0]) == wc.VERB:
            before[0] = morphology.lemma_of(before[0])
    elif not opening:
        head = [_participle(chosen) or head[0], *head[1:]]
    owner = _ANOTHERS if _OWNER in opening and _is_anothers(chosen) else _OWN
    added = sum(map(wc.is_content, {*before, *modifiers, *after} - {_OWNER}))
    core = _with_an(" ".join([*head, *opening, *modifiers, noun]), chosen).replace(_OWNER, owner)
    left = "".join(f"{word} " for word in before).replace(_OWNER, _OWN)
    right = "".join(f" {word}" for word in after).replace(_OWNER, _OWN)
    return Form(left + core + right, len(left), len(left + core), noun, typical, modified, added)


def _commonest_wording(
    readings: dict[int, _Reading], uses: Sequence[Sampled]
) -> tuple[Wording, str]:
    """Several owners "turn their backs", so a single owner's noun is the one to take."""
    [((opening, noun), _)] = Counter((r.opening, r.noun) for r in readings.values()).most_common(1)
    if _OWNER in opening:
        owned = (n for n, reading in readings.items() if reading.opening == opening)
        single = (n for n in owned if not _SINGLE_OWNERS.isdisjoint(_tokens(uses[n].words)))
        for word, count in Counter(readings[number].noun for number in single).most_common(1):
            noun = word if count > 1 else noun
    return opening, noun


def _participle(uses: Sequence[Sampled]) -> str | None:
    """The verb as it is written, if it seems to be an adjective: "mixed feelings"."""
    [(word, count)] = Counter(_tokens(use.words)[0] for use in uses).most_common(1)
    if count < max(_FIXED_PARTICIPLE * len(uses), 2 * _LEAST_AGREEING):
        return None
    previous = (w for use in uses for w in _tokens(use.before[-_NEIGHBOUR_CHARACTERS:])[-1:])
    subjects = sum(wc.word_class(w) in _SUBJECTS for w in previous)
    return word if word.endswith(("ing", "ed")) and 2 * subjects < len(uses) else None


def _with_an(text: str, uses: Sequence[Sampled]) -> str:
    """Spelling cannot tell "an hour" from "a unit", but the uses can."""
    article = re.search(r"\ba (\w+)", text)
    if not article:
        return text
    written = re.search(rf"\b(an?) {article[1]}\b", " ".join(use.words for use in uses).lower())
    takes_an = written[1] == "an" if written else article[1][0] in "aeiou"
    return text.replace(f" {article[0]}", f" an {article[1]}", 1) if takes_an else text


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.lower().replace("’", "'"))


def _read(use: Sampled, head_size: int) -> _Reading:
    tokens = _tokens(use.words)
    between, opening = tokens[head_size:-1], []
    classes = [wc.CLOSED_CLASS.get(word, wc.NOUN) for word in between[:2]]
    if use.pattern in POSSESSIVE_PATTERNS and between:
        last = max((i for i, w in enumerate(between) if w in _OWNERS or w == "'s"), default=-1)
        return _Reading((_OWNER,), tuple(between[last + 1 :]), tokens[-1])
    if len(classes) == 2 and classes[0] in _RECIPIENTS and classes[1] in wc.ARTICLES:
        opening, between, classes = [_RECIPIENT], between[1:], classes[1:]
    if classes and classes[0] in _OPENERS:
        opening, between = [*opening, between[0]], between[1:]
    if opening[-1:] in (["a"], ["an"]):  # "an awful mess" is a wording of "a mess"
        opening[-1] = "a"
    return _Reading(tuple(opening), tuple(between), tokens[-1])


def _shared(rows: list[list[str]], last_classes: str) -> list[str]:
    """The words that most rows begin with, as far as one of `last_classes`."""
    least = max(_AGREEMENT * len(rows), _LEAST_AGREEING)
    shared: list[str] = []
    for place in range(_MOST_NEIGHBOURS):
        here = [_OWNER if row[place] in _OWNERS else row[place] for row in rows if place < len(row)]
        word, count = Counter(here).most_common(1)[0] if here else ("", 0)
        if count < least or not (word.isalpha() or word == _OWNER):
            break
        shared.append(word)
        wanted = _OWNERS if word == _OWNER else {word}
        rows = [row for row in rows if place < len(row) and row[place] in wanted]
    while shared and (shared[-1] == _OWNER or wc.word_class(shared[-1]) not in last_classes):
        shared.pop()
    return shared


def _is_anothers(uses: Sequence[Sampled]) -> bool:
    """Whether the owner is often a genitive, or another person than the subject."""
    count = 0
    for use in uses:
        words = _tokens(use.words)
        subjects = [w for w in _tokens(use.before[-_NEIGHBOUR_CHARACTERS:])[-3:] if w in _OWNER_OF]
        count += "'s" in words or (bool(subjects) and _OWNER_OF[subjects[-1]] not in words)
    return count >= _ANOTHERS_SHARE * len(uses)
