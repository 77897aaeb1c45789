"""Turns a dictionary form into the word orders in which it can occur."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from idiomspark.matching import variation as v
from idiomspark.matching.forms import Form
from idiomspark.matching.gaps import Gap
from idiomspark.matching.inflections import forms_of
from idiomspark.matching.placement import NO_GAP, gap_before, phrase_gap
from idiomspark.matching.roles import Word, object_end
from idiomspark.text.english import grammar, morphology
from idiomspark.text.english import wordclasses as wc
from idiomspark.text.english.commonness import rarity
from idiomspark.text.english.morphology import Forms

ANY_WORD: Forms = frozenset()  # stands for every word of an open class
_ADVERBS = Gap("adverbs")


class Element(NamedTuple):
    """One word of a pattern, and the gap before it."""

    text: str  # as the dictionary has it; empty for a word swapped in
    forms: Forms
    gap: Gap


class Pattern(NamedTuple):
    form: Form
    elements: tuple[Element, ...]
    first: Word  # of this word order
    last: Word
    changes: int = 0  # those that this word order makes by itself


def active(form: Form) -> Pattern:
    """The words in the dictionary's order."""
    words = form.words
    elements = [
        Element(w.text, forms_of(form, i), gap_before(form, i)) for i, w in enumerate(words)
    ]
    return Pattern(form, tuple(elements), words[0], words[-1])


def patterns(form: Form) -> Iterator[Pattern]:
    """The first is the form's own."""
    for wording in (form, *_reframed(form)):
        pattern = active(wording)
        yield pattern
        if wording.words[0].verb and len(wording.words) > 1 and not wording.saying:
            yield from _moved_particle(pattern)
            yield from _moved_object(pattern)


def _reframed(form: Form) -> Iterator[Form]:
    """The form without the words that only frame it, and with words split or joined."""
    words = form.words
    for shorter in _shortened(words):
        candidate = Form(shorter, form.usage)
        if not (candidate.everyday and (candidate.weak or shorter[0] is words[0])):
            yield candidate
    for index, word in enumerate(words):
        if parts := grammar.SPLIT_WORDS.get(word.text):
            split = [word.respelled(parts[0]), Word(parts[1])]
            yield Form([*words[:index], *split, *words[index + 1 :]], form.usage)
        elif index and (joined := grammar.JOINED_WORDS.get((words[index - 1].text, word.text))):
            whole = words[index - 1].respelled(joined)
            yield Form([*words[: index - 1], whole, *words[index + 1 :]], form.usage)


def _shortened(words: list[Word]) -> Iterator[list[Word]]:
    if len(words) < 3:
        return
    first, second, third = words[:3]
    framed = len(words) > 3 and (first.text == "be" or first.text == third.text == "as")
    if framed or (first.text == "not" and second.verb):  # "without batting an eye"
        yield words[1:]
    if first.verb and second.text == "own":
        owned = second.respelled(third.text)
        yield [first, owned, *words[3:]]
    if first.text in grammar.DROPPED_SUBJECTS and second.verb:
        rest = words[2:] if second.letter in (wc.APOSTROPHE_S, wc.BE) else words[1:]
        if (
            len(rest) + any(word.determiner for word in rest) > 2
            and sum(word.content + rarity(word.text) for word in rest) > 2
        ):
            yield rest


def _moved_particle(pattern: Pattern) -> Iterator[Pattern]:
    form, words = pattern.form, pattern.form.words
    verb, *rest = pattern.elements
    if len(words) < 3:
        return
    if words[1].text in grammar.MOVABLE_PARTICLES and object_end(words, 2) == len(words):
        if words[1].letter == wc.PARTICLE or (words[2].determiner and not form.everyday):
            particle, noun, *others = rest
            noun = noun._replace(gap=phrase_gap(form, 2, "direct_object"))
            elements = (verb, noun, *others, particle._replace(gap=_ADVERBS))
            yield Pattern(form, elements, words[0], words[1], v.PARTICLE)
    elif words[-1].text in grammar.MOVABLE_PARTICLES and object_end(words, 1) == len(words) - 1:
        is_in = words[-1].text == "in" and not form.everyday
        if words[-1].letter == wc.PARTICLE or is_in:
            noun, *others, particle = rest
            gap = phrase_gap(form, 1, "noun_phrase")._replace(owner_may_follow=False)
            elements = (verb, particle._replace(gap=_ADVERBS), noun._replace(gap=gap), *others)
            yield Pattern(form, elements, words[0], words[-2], v.PARTICLE)


def _moved_object(pattern: Pattern) -> Iterator[Pattern]:
    """Passives, "the beans were spilled", and fronted objects, "the beans he had spilt"."""
    form, words = pattern.form, pattern.form.words
    start = 2 if words[1].letter == wc.PARTICLE or words[1].text == "in" else 1
    end = object_end(words, start)
    lemma = words[0].text
    if end == start or lemma in grammar.VERBS_WITHOUT_PASSIVE or not words[end - 1].content:
        return
    if words[1].text == "in" and not (end == len(words) and words[2].determiner == wc.DEFINITE):
        return
    if not words[start].determiner and words[end - 1].letter == wc.ADJECTIVE:
        return
    verb, *rest = pattern.elements
    noun = [rest[start - 1]._replace(gap=NO_GAP), *rest[start : end - 1]]
    after = [*rest[: start - 1], *rest[end - 1 :]]
    last = words[-1] if end < len(words) else words[start - 1]
    passive = Element(lemma, _participles(lemma), Gap("passive"))
    yield Pattern(form, (*noun, passive, *after), words[start], last, v.PASSIVE)
    if words[0].letter not in (wc.AUXILIARY, wc.GET) and not form.everyday:
        fronted = verb._replace(gap=Gap("relative"))
        yield Pattern(form, (*noun, fronted, *after), words[start], last, v.FRONTED)


@cache
def _participles(lemma: str) -> Forms:
    spellings = morphology.spellings(lemma)
    return frozenset().union(*(morphology.verb(text).participle for text in spellings))
