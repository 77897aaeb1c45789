"""Lines a match up with its idiom's wording, to find what fills the slots and what was added.

wording   give        someone         a   hard time
match     gave    the new teacher     a   really hard time
reading   verb        object              adverbs
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

from idiomspark.paraphrase.plain.words import ARTICLES, WORD, class_of, folded
from idiomspark.text.english import grammar, morphology, syntax
from idiomspark.text.english import wordclasses as classes
from idiomspark.text.english.inflecting import PERSON_OF

OBJECT, OWNER, ARTICLE = "<object>", "<owner>", "<article>"
_MARKS = {
    **dict.fromkeys(grammar.OBJECT_SLOTS, OBJECT),
    **dict.fromkeys(grammar.OWNER_SLOTS, OWNER),
    **dict.fromkeys(ARTICLES, ARTICLE),
}
_OWNERS = re.compile(r"\b(someone|somebody|something|one)'s")
_IGNORED = grammar.HESITATIONS | grammar.EXPLETIVES | {",", "er", "erm", "um", "uh"}
_OWNER_ENDS = classes.POSSESSIVES + classes.APOSTROPHE_S
_DETERMINERS = classes.DETERMINERS + classes.THAT


@dataclass(slots=True)
class Reading:
    wording: tuple[str, ...]  # its words, with `OBJECT`, `OWNER` and `ARTICLE` for the loose ones
    words: list[str]  # of the match, in lower case
    starts: list[int]
    places: dict[int, int]  # a word's number in the wording -> its number in the match
    lead: int = 0  # so many of the match's words come before the wording's
    object: str | None = None
    owner: str | None = None
    determiner: str | None = None  # where the wording has an article, or none
    modifiers: list[str] = field(default_factory=list)
    faults: int = 0  # words that are missing or have no part

    def word_for(self, number: int) -> str | None:
        return self.words[self.places[number]] if number in self.places else None


@cache
def parse_wording(wording: str) -> tuple[str, ...]:
    text = _OWNERS.sub("your", folded(wording))
    return tuple(_MARKS.get(word, word) for word in WORD.findall(text) if word not in (",", "'"))


@cache
def _forms(word: str) -> frozenset[str]:
    forms = grammar.EQUIVALENTS.get(word, frozenset()) | {word}
    if word in grammar.ROUND:
        return grammar.ROUND
    if class_of(word) in classes.FUNCTION_VERBS + classes.APOSTROPHE_S:
        return forms | morphology.verb_forms(word) | ({"'s"} if word == "have" else set())
    if classes.is_content(word):
        for spelling in morphology.spellings(word):
            forms |= morphology.verb_forms(spelling) | morphology.noun_forms(spelling)
    return forms


def _is_form(word: str, wanted: str) -> bool:
    return word == wanted or word in _forms(wanted)


def align(wordings: Sequence[str], match: str) -> Reading | None:
    """By the wording that leaves least unexplained; None if each leaves something."""
    found = list(WORD.finditer(match))
    words, starts = [folded(word[0]) for word in found], [word.start() for word in found]
    parsed = [parse_wording(wording) for wording in wordings]
    as_written = tuple(ARTICLE if word in ARTICLES else word for word in words)
    if as_written in parsed:
        places = {n: n for n, word in enumerate(as_written) if word != ARTICLE}
        return Reading(as_written, words, starts, places)
    best = None
    for wording in parsed:
        reading = Reading(wording, words, starts, _places(wording, words))
        if reading.places:
            _read_gaps(reading, match)
            if best is None or _cost(reading) < _cost(best):
                best = reading
                if not any(_cost(best)):
                    break
        elif "".join(words) == "".join(wording):  # written as one word
            return Reading(tuple(words), words, starts, {n: n for n in range(len(words))})
    return best if best and not best.faults else None


def _cost(reading: Reading) -> tuple[int, int, bool, bool]:
    swapped = any(
        not _is_form(reading.words[place], reading.wording[number])
        for number, place in reading.places.items()
    )
    added = reading.lead + len(reading.modifiers) + 2 * swapped
    return reading.faults, added, reading.determiner is not None, reading.object is not None


def _places(wording: tuple[str, ...], words: list[str]) -> dict[int, int]:
    """From the right, so that a slot's filler may hold words of the idiom."""
    places, limit = {}, len(words)
    for number in range(len(wording) - 1, -1, -1):
        if wording[number][0] != "<":
            wanted = wording[number]
            order = range(limit - 1, -1, -1) if number else range(limit)
            place = next((place for place in order if _is_form(words[place], wanted)), None)
            if place is not None:
                places[number] = limit = place
    return places


def _read_gaps(reading: Reading, match: str) -> None:
    wording, words = reading.wording, reading.words
    edges = [(-1, -1), *sorted(reading.places.items()), (len(wording), len(words))]
    moved = [w for n, w in enumerate(wording) if n not in reading.places and n]
    moved = [word for word in moved if word in grammar.MOVABLE_PARTICLES and word in words]
    for (number, place), (next_number, next_place) in pairwise(edges):
        wanted = [word for word in wording[number + 1 : next_number] if word not in moved]
        gap = [p for p in range(place + 1, next_place) if words[p] not in moved]
        if number < 0 and not wanted:
            reading.lead = len(gap)
        elif wanted or gap:
            if wanted and wanted[0][0] != "<" and gap and _is_swap(wanted[0], words[gap[0]]):
                reading.places[number + 1] = gap.pop(0)
                del wanted[0]
            _read_gap(reading, wanted, gap, match)


def _is_swap(wanted: str, word: str) -> bool:
    """Whether `word` may be the near synonym that the matcher took for `wanted`."""
    return (
        all(class_of(one) in classes.OPEN_CLASSES + classes.GET for one in (wanted, word))
        and word not in _IGNORED
    )


def _read_gap(reading: Reading, wanted: list[str], gap: list[int], match: str) -> None:
    words = reading.words
    kinds = "".join(classes.APOSTROPHE_S if words[p] == "'" else class_of(words[p]) for p in gap)

    def take(count: int) -> str:
        last = gap[count - 1]
        text = match[reading.starts[gap[0]] : reading.starts[last] + len(words[last])]
        del gap[:count]
        return text

    reading.faults += sum(word[0] != "<" for word in wanted) + (wanted.count(OBJECT) > 1)
    if OBJECT in wanted and gap:
        opening = max(map(kinds.rfind, _DETERMINERS)) if wanted[-1] != OBJECT else len(gap)
        if opening <= 0:
            is_pronoun = words[gap[0]] in PERSON_OF
            opening = 1 if is_pronoun else len(gap) if opening else 0
        while opening and kinds[opening - 1] == classes.ADVERB and wanted[-1] == OBJECT:
            opening -= 1
        if opening:
            reading.faults += reading.object is not None
            reading.object, kinds = take(opening), kinds[opening:]
    if OWNER in wanted and (count := max(map(kinds.rfind, _OWNER_ENDS)) + 1):
        reading.owner = take(count)
    rest = [words[place] for place in gap if words[place] not in _IGNORED]
    for phrase in syntax.DETERMINER_PHRASES if len(rest) > 1 else ():
        if f"{' '.join(rest)} ".replace(" an ", " a ").startswith(f"{phrase} "):
            reading.determiner, rest = phrase, rest[phrase.count(" ") + 1 :]
            break
    else:
        if rest and rest[0] != "own" and (class_of(rest[0]) in _DETERMINERS or rest[0] == "little"):
            determiner = rest.pop(0)
            if determiner not in ARTICLES or ARTICLE not in wanted:
                reading.determiner = determiner
    reading.modifiers += [word for word in rest if word not in syntax.EMPHATIC_WORDS]
