"""Fazly's eleven patterns, read from a use's words without a parser.

    determiner   none  a, an  the  this, that  my, 's  other
    singular       1     2     3       4         5      10
    plural         6    10     7       8         9      10       passive: 11

Quantifiers count as modifiers, as in the patterns published with VNC-Tokens: "pull no punches"
is 6. The noun is the head of the first noun phrase after the idiom's first word, so the patterns
also describe "in the bag". An idiom without one has 1, or 10 if words intrude.
"""

from collections.abc import Iterable
from functools import cache
from itertools import dropwhile, takewhile
from typing import NamedTuple

import numpy as np

from idiomspark.classifiers.contexts import Contexts
from idiomspark.text.english import morphology
from idiomspark.text.english.wordclasses import CLOSED_CLASS, is_content, word_class
from idiomspark.text.normalise import Indices
from idiomspark.text.tokens import keys_of, split_words

PATTERNS, OTHER, PASSIVE = 11, 10, 11
_BARE = (1, 6)
_BY_DETERMINER = {  # by word class: singular, plural
    "a": (2, OTHER),
    "t": (3, 7),
    **dict.fromkeys("dT", (4, 8)),
    **dict.fromkeys("phs", (5, 9)),
    "w": (OTHER, OTHER),
}
_MODIFIERS = "NSJAREGQDqc"
_REACH = 6  # tokens between a determiner and its noun


class _Shape(NamedTuple):
    """An idiom's name, as token keys."""

    words: list[str]
    opening: frozenset[int]  # the forms of its first word, if that is a verb
    participles: frozenset[int]
    plural: dict[int, bool]  # the forms of its noun


def patterns_of(contexts: Contexts) -> Indices:
    patterns = np.zeros(len(contexts), np.intp)
    lefts = np.maximum(contexts.begin, contexts.first - _REACH)
    spans = zip(lefts.tolist(), contexts.first.tolist(), contexts.after.tolist(), strict=True)
    for index, (left, first, after) in enumerate(spans):
        classes = contexts.vectors.classes[contexts.row[left:after]].tobytes().decode()
        shape = _shape(contexts.uses[index].idiom)
        patterns[index] = _pattern(shape, contexts.key[left:after].tolist(), classes, first - left)
    return patterns


@cache
def dictionary_pattern(idiom: str) -> int:
    shape = _shape(idiom)
    return _pattern(shape, keys_of(shape.words).tolist(), "".join(map(word_class, shape.words)), 0)


def _pattern(shape: _Shape, keys: list[int], classes: str, first: int) -> int:
    """The span starts at `first`; the tokens before it may hold a fronted noun's determiner."""
    span = range(first, len(keys))
    nouns = [i for i in span if keys[i] in shape.plural]
    if not nouns:
        return 1 if len(span) <= len(shape.words) else OTHER
    verb = next((i for i in span if keys[i] in shape.opening and nouns != [i]), None)
    noun = next((i for i in nouns if i > (first if verb is None else verb)), nouns[0])
    fronted = verb is not None and noun < verb
    if verb is not None and fronted and _is_passive(shape, keys[verb], classes[noun + 1 : verb]):
        return PASSIVE
    left = 0 if fronted else first if verb is None else verb + 1
    phrase = classes[max(left, noun - _REACH) : noun]
    if fronted:  # nothing but the words' classes shows where the phrase begins
        phrase = phrase.rstrip(_MODIFIERS)[-1:]
    determiners = [_BY_DETERMINER[letter] for letter in phrase if letter in _BY_DETERMINER]
    return [_BARE, *determiners][-1][shape.plural[keys[noun]]]


def _is_passive(shape: _Shape, verb: int, between: str) -> bool:
    """As in "the beans were spilled" and "had its top blown", but not "the mark he has made"."""
    auxiliaries = between.rstrip("RAnQ")
    return verb in shape.participles and auxiliaries[-1:] in ("", "b", "g", "s")


@cache
def _shape(idiom: str) -> _Shape:
    words = split_words([idiom.replace("_", " ")])[0]
    head = words[0] if words else ""
    is_verb = head in morphology.table().rows["verb"] and CLOSED_CLASS.get(head, "x") in "xgb"
    phrase = list(takewhile(is_content, dropwhile(lambda word: not is_content(word), words[1:])))
    nouns = morphology.noun_forms(phrase[-1]) if phrase else frozenset()
    return _Shape(
        words,
        _keys(morphology.verb_forms(head) if is_verb else ()),
        _keys(morphology.verb(head).participle if is_verb else ()),
        {key: _is_plural(form) for form in nouns for key in _keys([form])},
    )


def _is_plural(noun: str) -> bool:
    lemmas = morphology.lemmas(noun, "noun")
    return any(lemma != noun for lemma in lemmas) if lemmas else noun.endswith("s")


def _keys(words: Iterable[str]) -> frozenset[int]:
    return frozenset(keys_of(list(words)).tolist())
