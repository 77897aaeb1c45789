"""A sense's plain phrase as the lexicon writes it, with notes for particular neighbours.

suffer most [of>from]           "of" after the idiom becomes "from"
approval [the<]                 "the" before it is dropped
in progress [get _: started]    another phrase, after any form of "get"
certainly not [_ to/of: -]      no rewrite before "to" or "of"
"""

import re
from functools import cache
from typing import NamedTuple

from idiomspark.paraphrase.plain.words import EDGE, class_of
from idiomspark.text.english import morphology, syntax
from idiomspark.text.english import wordclasses as classes

_NOTE = re.compile(r"\s*\[([^]]*)\]")
_SWAP = re.compile(r"([\w'/]+)([<>])([\w' ]*)")
_VARIANT = re.compile(r"(?:(?:(\S+) )?_(?: (\S+))?|([\w'/]+)): *(.+)")
NO_PHRASE = "-"
# The names that stand for word classes in a note.
_CLASSES = {
    "END": classes.PUNCTUATION + classes.AND,
    "START": classes.PUNCTUATION + classes.AND,
    "NOUN": classes.NOUNS,
    "ADJ": classes.ADJECTIVES,
    "VERB": classes.VERB + classes.PARTICIPLES + classes.GET,
    "ING": classes.GERUND,
    "DET": classes.DETERMINERS,
    "PREP": classes.PREPOSITIONS,
    "SUBJECT": classes.SUBJECT,
    "OBJECT": classes.DETERMINERS + classes.NOUNS + classes.OBJECT + classes.PRONOUN,
}
_WORDS = {
    "START": syntax.OPENERS,
    "SUBJECT": frozenset(["it", "you"]),
    "NOT": syntax.NEGATIONS,
    "WH": syntax.QUESTION_WORDS | {"whether", "if"},
}


class Neighbours(NamedTuple):
    words: frozenset[str]
    classes: str

    def hold(self, token: str) -> bool:
        return token in self.words or class_of(token) in self.classes


class Variant(NamedTuple):
    """Another phrase, for uses with such a word before, after or inside them."""

    before: Neighbours | None
    after: Neighbours | None
    inside: Neighbours | None
    words: tuple[str, ...]  # none, if such a use has no rewrite


class Phrase(NamedTuple):
    words: tuple[str, ...]
    swaps_before: dict[str, str]
    swaps_after: dict[str, str]
    variants: list[Variant]


def without_notes(plain: str) -> str:
    return _NOTE.sub("", plain)


@cache
def parse_phrase(plain: str) -> Phrase | None:
    """None if a note cannot be read."""
    phrase = Phrase(tuple(without_notes(plain).split()), {}, {}, [])
    for note in _NOTE.findall(plain):
        if swap := _SWAP.fullmatch(note):
            swaps = phrase.swaps_after if swap[2] == ">" else phrase.swaps_before
            swaps |= dict.fromkeys(swap[1].split("/"), swap[3])
        elif variant := _VARIANT.fullmatch(note):
            before, after, inside, words = variant.groups()
            phrase.variants.append(
                Variant(
                    _neighbours(before, are_verbs=True),
                    _neighbours(after),
                    _neighbours(inside, are_verbs=True),
                    () if words == NO_PHRASE else tuple(words.split()),
                )
            )
        else:
            return None
    return phrase if phrase.words else None


def _neighbours(names: str | None, are_verbs: bool = False) -> Neighbours | None:
    if names is None:
        return None
    words: set[str] = set()
    kinds = ""
    for name in names.split("/"):
        kinds += _CLASSES.get(name, "")
        words |= _WORDS.get(name, {name})
        if are_verbs and (name == "be" or syntax.can_be_verb(name)):
            words |= morphology.verb_forms(name)
    return Neighbours(frozenset(words - {EDGE}), kinds)
