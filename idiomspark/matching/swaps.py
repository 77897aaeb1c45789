"""Patterns in which one word has given way to another, and enough is left to be sure."""

from collections.abc import Iterator
from functools import cache

from idiomspark.matching import variation as v
from idiomspark.matching.gaps import NOUN_PHRASES, Gap
from idiomspark.matching.inflections import inflect
from idiomspark.matching.patterns import ANY_WORD, Element, Pattern
from idiomspark.matching.placement import NO_GAP
from idiomspark.matching.roles import Word
from idiomspark.text.english import morphology
from idiomspark.text.english import wordclasses as wc
from idiomspark.text.english.commonness import RARE, rarity
from idiomspark.text.english.morphology import Forms, noun_forms, verb_forms
from idiomspark.text.english.synonyms import near_synonyms

MOST_WORDS_WITHOUT_A_FREE_SWAP = 4
# For any word to stand in, the others with their determiners and rarities must add up to this.
_EVIDENCE_LEFT = 8
_ENCLOSED_EVIDENCE_LEFT = 6  # where a verb phrase's words stand on both sides of the new one


def swapped(pattern: Pattern) -> Iterator[Pattern]:
    form = pattern.form
    if form.weak or form.everyday or form.usage.often_literal:
        return
    words = form.words
    for index, word in enumerate(words):
        if not word.content:
            continue
        if _any_word_will_do(words, index):
            yield _with(pattern, index, ANY_WORD)
        elif (forms := _synonym_forms(word.text, word.verb)) and _synonym_will_do(words, index):
            yield _with(pattern, index, forms)


def _synonym_will_do(words: list[Word], index: int) -> bool:
    """Not in a compound, "black lamb", nor with only common words left, "get the shoe"."""
    is_phrase = words[0].verb or any(word.determiner for word in words)
    left = sum(rarity(word.text) for word in words if word is not words[index])
    return is_phrase and left >= (RARE if words[index].verb else 1)


def _any_word_will_do(words: list[Word], index: int) -> bool:
    if len(words) <= MOST_WORDS_WITHOUT_A_FREE_SWAP:
        return False
    following = words[index + 1].letter if index + 1 < len(words) else ""
    if following == wc.APOSTROPHE_S or (following == wc.OF and index == 0):
        return False  # the rest is an ordinary phrase: "knock on Ann's door"
    left = [word for word in words if word is not words[index]]
    if sum(word.content or word.verb for word in left) < 2 or not any(w.content for w in left):
        return False
    evidence = len(left) + sum(rarity(word.text) + bool(word.determiner) for word in left)
    enclosed = words[0].verb and 0 < index < len(left) and bool(words[index].determiner)
    needed = _ENCLOSED_EVIDENCE_LEFT if enclosed else _EVIDENCE_LEFT
    return evidence + (enclosed and words[index].determiner == wc.POSSESSIVE) >= needed


@cache
def _synonym_forms(text: str, is_verb: bool) -> Forms:
    """Only rare words stand in: a common one would meet the rest by chance."""
    part, paradigm = ("verb", verb_forms) if is_verb else ("noun", noun_forms)
    lemmas = morphology.lemmas(text, part)
    synonyms = (other for lemma in lemmas for other in near_synonyms(lemma, is_verb))
    return frozenset().union(*(inflect(s, paradigm) for s in synonyms if rarity(s) == RARE))


def _with(pattern: Pattern, index: int, forms: Forms) -> Pattern:
    """One change is all that it can bear, so the determiners stay and little is put in."""
    words = pattern.form.words
    elements = [Element(e.text, e.forms, _tightened(e.gap)) for e in pattern.elements]
    elements[index] = Element("", forms, elements[index].gap)
    if forms and index == 0 and words[0].verb:
        gap = elements[1].gap  # the new verb may want a preposition and an article of its own
        gap = gap._replace(opening="preposition", keeps_determiner=bool(gap.expected))
        elements[1] = elements[1]._replace(gap=gap)
    return pattern._replace(elements=tuple(elements), changes=v.SWAPPED)


@cache
def _tightened(gap: Gap) -> Gap:
    if gap.kind in NOUN_PHRASES:
        return Gap(gap.kind, gap.expected, keeps_determiner=True, plain_modifiers=True)
    return NO_GAP if gap.kind == "modifier" else Gap(gap.kind, gap.expected)
