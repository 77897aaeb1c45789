"""Turns the words of a dictionary form into the word orders in which it can occur."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from idiomspark.matching import variation as v
from idiomspark.matching.forms import Word, is_noun, object_end
from idiomspark.matching.gaps import Gap
from idiomspark.matching.inflections import forms_of
from idiomspark.text.english import morphology
from idiomspark.text.english.morphology import Forms

_PARTICLES = frozenset("up down out off away back in on over".split())
_NO_PASSIVE = frozenset(["be", "go", "come", "fall"])
_DITRANSITIVE = frozenset("give bring lend pay buy teach show".split())
_RARE_LENGTH = 9  # letters; so long a word seldom meets the others by chance
_LIGHT_VERBS = frozenset(["have", "do", "get", "make", "take"])


@dataclass(frozen=True)
class Element:
    """One word of a pattern, and the gap before it."""

    text: str
    forms: Forms
    gap: Gap


@dataclass(frozen=True)
class Pattern:
    elements: tuple[Element, ...]
    changes: int  # those that this word order makes by itself
    determiner: str  # the dictionary's determiner before the first word
    weak: bool  # so few content words that chance meetings are common
    opening: str  # the class of the first word; V for a verb, L for a light one
    ends_with_noun: bool  # one that could modify a noun after it


def patterns(words: list[Word]) -> Iterator[Pattern]:
    for wording in _wordings(words):
        active = _active(wording)
        yield active
        if wording[0].verb and len(wording) > 1:
            yield from _moved_particle(wording, active)
            yield from _moved_object(wording, active)


def _wordings(words: list[Word]) -> Iterator[list[Word]]:
    """The form itself, and the form without the words that dictionaries add to frame it."""
    yield words
    texts = [word.text for word in words]
    framed = len(words) > 3 and (texts[0] == "be" or texts[0] == texts[2] == "as")
    negated = len(words) > 2 and texts[0] == "not" and words[1].verb  # "without batting an eye"
    if framed or negated:
        yield words[1:]
    if len(words) > 2 and words[0].verb and texts[1] == "own":
        yield [words[0], replace(words[2], determiner=words[1].determiner), *words[3:]]
    for index in range(len(words) - 1):
        if texts[index] in ("ca", "can") and texts[index + 1] in ("n't", "not"):
            yield [*words[:index], replace(words[index], text="cannot"), *words[index + 2 :]]
        if texts[index] == "cannot":
            split = [replace(words[index], text="can"), Word("not")]
            yield [*words[:index], *split, *words[index + 1 :]]


def _active(words: list[Word]) -> Pattern:
    first = words[0]
    weak = sum((w.content or w.verb) + (len(w.text) >= _RARE_LENGTH) for w in words) < 2
    elements = [
        Element(word.text, forms_of(words, index, weak), _gap(words, index, weak))
        for index, word in enumerate(words)
    ]
    opening = "L" if first.text in _LIGHT_VERBS else "V" if first.verb else first.letter
    if opening == "V" and (words[1].text == "of" or (words[1].text, first.letter) == ("in", "N")):
        opening = "N"  # "the tip of the iceberg", "a nail in the coffin"
    open_ended = words[-1].nominal and words[-1].letter != "S"
    return Pattern(tuple(elements), 0, first.determiner, weak, opening, open_ended)


def _gap(words: list[Word], index: int, weak: bool) -> Gap:
    if index == 0:
        return Gap("none")
    left, word = words[index - 1], words[index]
    if word.comma:
        return Gap("comma", "m") if not word.determiner else Gap("after_comma", word.determiner)
    if word.has_object:
        if word.determiner or (word.nominal and word.letter in "NS"):
            return Gap("two_objects", word.determiner)
        # Without its object, "were caught napping" is enough to go on, but "were had on" is not.
        return Gap("optional_object" if len(words) > 2 or word.letter in "GJE" else "object")
    if word.determiner or (word.nominal and _takes_phrase(words, index)):
        return Gap(_phrase_kind(words, index, weak), word.determiner)
    if word.verb and index == 1 and left.determiner:
        return Gap("after_subject")
    if word.verb and left.letter not in "cz":
        return Gap("auxiliaries" if not left.verb and left.letter != "n" else "adverbs")
    if left.verb and word.text != "but":
        return Gap("after_verb" if len(words) > 2 and word.letter in "rzu" else "adverbs")
    if weak or len(words) == 2:
        return Gap("none")
    if word.nominal and (left.nominal or left.letter in "sqd"):
        return Gap("modifier")
    joins = left.letter == "c" or word.letter in "cki" or word.text == "it"
    return Gap("loose_adverbs" if joins else "adverbs")


def _takes_phrase(words: list[Word], index: int) -> bool:
    left = words[index - 1]
    is_phrasal = index == 2 and left.letter == "u" and words[0].verb  # "let off some steam"
    has_object = is_phrasal or (left.verb and left.letter != "b")
    has_noun = is_noun(words, index) or object_end(words, index) > index + 1
    return left.letter in "rzf" or (has_object and has_noun)


def _phrase_kind(words: list[Word], index: int, weak: bool) -> str:
    left, word = words[index - 1], words[index]
    if word.determiner == "p" and (weak or left.text == "have" or not word.content):
        return "owner"
    if weak:
        if not word.determiner and words[-1].letter == "f":
            return "compound_preposition"
        if not word.determiner:
            return "adjective" if word.letter in "NS" else "none"
        return "same_article" if word.letter in "NS" else "same_article_closed"
    if not left.verb:
        return "determined_phrase" if word.determiner else "noun_phrase"
    if left.text in _DITRANSITIVE and len(words) == 2:
        return "two_objects"
    # An auxiliary before a bare word is an auxiliary: "have go", "did tricks".
    auxiliary = left.letter in "bx" and (left.text != "have" or word.letter not in "NS")
    return "determined_object" if word.determiner and auxiliary else "direct_object"


def _moved_particle(words: list[Word], active: Pattern) -> Iterator[Pattern]:
    verb, *rest = active.elements
    if len(words) < 3:
        return
    if words[1].text in _PARTICLES and object_end(words, 2) == len(words):
        if words[1].letter != "u" and not words[2].determiner:
            return
        particle, noun, *others = rest
        moved = [replace(noun, gap=Gap("direct_object", words[2].determiner)), *others]
        elements = (verb, *moved, replace(particle, gap=Gap("adverbs")))
        yield replace(active, elements=elements, changes=v.PARTICLE, ends_with_noun=False)
    elif words[-1].text in _PARTICLES and object_end(words, 1) == len(words) - 1:
        if words[-1].letter != "u" and words[-1].text != "in":
            return
        noun, *others, particle = rest
        moved = [replace(noun, gap=Gap("noun_phrase", words[1].determiner)), *others]
        elements = (verb, replace(particle, gap=Gap("adverbs")), *moved)
        yield replace(active, elements=elements, changes=v.PARTICLE, ends_with_noun=True)


def _moved_object(words: list[Word], active: Pattern) -> Iterator[Pattern]:
    """Passives, "the beans were spilled", and fronted objects, "the beans he had spilt"."""
    start = 2 if words[1].letter == "u" or words[1].text == "in" else 1
    end = object_end(words, start)
    lemma = words[0].text
    if end == start or lemma in _NO_PASSIVE or not words[end - 1].content:
        return
    if words[1].text == "in" and not (end == len(words) and words[2].determiner == "t"):
        return
    if not words[start].determiner and words[end - 1].letter == "J":
        return
    verb, *rest = active.elements
    noun = [replace(rest[start - 1], gap=Gap("none")), *rest[start : end - 1]]
    after = [*rest[: start - 1], *rest[end - 1 :]]
    moved = replace(active, determiner=words[start].determiner, opening="N")
    moved = replace(moved, ends_with_noun=active.ends_with_noun and end < len(words))
    participles = frozenset(
        form for text in morphology.spellings(lemma) for form in morphology.verb(text).participle
    )
    passive = Element(lemma, participles, Gap("passive"))
    yield replace(moved, elements=(*noun, passive, *after), changes=v.PASSIVE)
    if words[0].letter not in "xg":
        fronted = replace(verb, gap=Gap("relative"))
        yield replace(moved, elements=(*noun, fronted, *after), changes=v.FRONTED)
