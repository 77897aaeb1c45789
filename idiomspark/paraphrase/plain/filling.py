"""Carries a use's slot fillers, determiner and modifiers over into the plain phrase."""

from idiomspark.paraphrase.plain.alignment import ARTICLE, OBJECT, OWNER, Reading
from idiomspark.paraphrase.plain.words import class_of, folded
from idiomspark.text.english import syntax
from idiomspark.text.english import wordclasses as classes
from idiomspark.text.english.inflecting import (
    PERSON_OF,
    adverb_of,
    indefinite_article,
    is_plural,
    plural,
)

OBJECT_SLOTS = ("someone", "something")
OWNER_SLOTS = ("someone's", "something's")
OWN_SLOTS = {"your": "owner", "yourself": "reflexive", "you": "object"}
_ARTICLES = ("a", "an", "the")
_NOMINAL = classes.NOUNS + classes.ADJECTIVE
_MODIFIERS = classes.ADJECTIVES + classes.NOUNS + classes.PARTICIPLES + classes.ADVERB
_LINKS = classes.PREPOSITIONS + classes.PARTICLE


class Unfit(Exception):
    """The use cannot be put in plain words well."""


def takes_object(wording: tuple[str, ...]) -> bool:
    """Whether its object follows it, as with "get rid of"."""
    return class_of(wording[-1]) in classes.PREPOSITIONS and OBJECT not in wording


def fill_slots(plain: list[str], reading: Reading, idiom: tuple[str, ...]) -> list[str]:
    """An empty slot at the end is dropped: its filler follows, or is the subject of a passive."""
    object_, owner = reading.object, reading.owner
    has_slot = any(slot in one for slot in (OBJECT, OWNER) for one in (idiom, reading.wording))
    slots = [n for n, word in enumerate(plain) if word in OBJECT_SLOTS + OWNER_SLOTS]
    words = _with_own_slots(plain, reading)
    if not (slots and has_slot):
        if object_ is not None and OBJECT not in idiom:
            return _with_object(words, object_)
        if owner is not None and takes_object(idiom):
            return [*words, _as_object(owner)]
        if object_ is not None:
            raise Unfit
        return words
    if len(slots) > 1:
        slots = [n for n in slots if plain[n] != "something"][:1] or slots[:1]
    [slot] = slots
    if plain[slot] in OWNER_SLOTS:
        if owner or object_:
            words[slot] = owner or _as_owner(object_ or "")
        elif reading.words[-1] == "of" and len(words) - slot == 2:
            words[slot:] = ["the", words[-1], "of"]
        else:
            raise Unfit
    elif object_ or owner:
        words[slot] = object_ or _as_object(owner or "")
    elif OWNER in reading.wording and reading.determiner:
        raise Unfit
    else:
        del words[slot]
    return words


def _with_own_slots(plain: list[str], reading: Reading) -> list[str]:
    """Those that refer to the subject, who is known from the idiom's own "your" or "yourself"."""
    words = list(plain)
    if OWN_SLOTS.keys().isdisjoint(plain) or "you" in reading.wording:
        return words
    reflexive = next((word for word in reading.words if word.endswith(("self", "selves"))), "")
    person = PERSON_OF.get(folded(reading.owner or reflexive))
    for number, word in enumerate(plain):
        if word == "your" and reading.owner:
            words[number] = reading.owner
        elif (
            word == "you" and number + 1 < len(plain) and class_of(plain[number + 1]) not in _LINKS
        ):
            if not person or person.subject != "you":  # it is a subject, and has its own verb
                raise Unfit
        elif word in OWN_SLOTS and person:
            words[number] = getattr(person, OWN_SLOTS[word])
        elif word in OWN_SLOTS and reading.owner:
            raise Unfit
    return words


def _with_object(words: list[str], object_: str) -> list[str]:
    if len(words) == 1 or class_of(words[-1]) in classes.PREPOSITIONS:
        return [*words, object_]
    if class_of(words[0]) == classes.ADVERB:
        return [*words, object_]
    if len(words) == 2 and class_of(words[1]) in classes.ADVERB + classes.PARTICLE:
        return [words[0], object_, words[1]]
    raise Unfit


def _as_object(owner: str) -> str:
    if person := PERSON_OF.get(folded(owner)):
        return person.object
    if folded(owner) == "whose":
        raise Unfit
    return owner[: -2 if folded(owner).endswith("'s") else -1].rstrip()


def _as_owner(object_: str) -> str:
    if person := PERSON_OF.get(folded(object_)):
        return person.owner
    if class_of(folded(object_)) in classes.DETERMINERS + classes.THAT:
        raise Unfit
    return f"{object_}'" if object_.endswith("s") else f"{object_}'s"


def head_noun(words: list[str]) -> int:
    """The place of the head in a noun phrase: "lot" in "a lot of nonsense"."""
    ends = _LINKS + classes.RELATIVE + classes.THAT
    return next((n for n, w in enumerate(words) if n and class_of(w) in ends), len(words)) - 1


def in_plural(words: list[str]) -> list[str]:
    head = head_noun(words)
    if not (noun := plural(words[head])):
        raise Unfit
    words = [*words[:head], noun, *words[head + 1 :]]
    return words[1:] if words[0] in ("a", "an") else words


def modify_noun_phrase(words: list[str], reading: Reading) -> list[str]:
    """ "an effect", with "no real" of "make no real difference", gives "no real effect"."""
    if any(class_of(word) not in _MODIFIERS + classes.QUANTIFIER for word in reading.modifiers):
        raise Unfit
    has_article = words[0] in _ARTICLES or class_of(words[0]) in classes.POSSESSIVES
    determiner = reading.determiner or (words[0] if has_article else None)
    rest = reading.modifiers + words[has_article:]
    if determiner in ("a", "an"):
        if not has_article or is_plural(words[head_noun(words)]):
            return rest
        determiner = indefinite_article(rest[0])
    return [determiner, *rest] if determiner else rest


def object_start(words: list[str]) -> int | None:
    """Where a phrase's last noun phrase begins, if it has one of its own."""
    end = len(words) - (class_of(words[-1]) in classes.PREPOSITIONS)
    if end < 2 or words[0] == "be" or class_of(words[end - 1]) not in _NOMINAL:
        return None
    start = end - 1
    while start > 1 and class_of(words[start - 1]) in _NOMINAL:
        start -= 1
    if start > 1 and class_of(words[start - 1]) in classes.ARTICLES + classes.POSSESSIVES:
        return start - 1
    return start if class_of(words[end - 1]) in classes.NOUNS else None


def carry_modifiers(plain: list[str], reading: Reading) -> tuple[list[str], list[str]]:
    """The phrase with the use's determiner and adjectives, and the adverbs to put before it."""
    modifiers = reading.modifiers
    if not modifiers and not reading.determiner:
        return plain, []
    adverbial = [class_of(word) == classes.ADVERB for word in modifiers]
    if all(adverbial) and not reading.determiner:
        if modifiers[-1] in syntax.DEGREE_WORDS or ARTICLE in reading.wording[1:2]:
            raise Unfit
        return plain, modifiers
    start = object_start(plain)
    if start and not any(word in OBJECT_SLOTS + OWNER_SLOTS for word in plain[start:]):
        return plain[:start] + modify_noun_phrase(plain[start:], reading), []
    if reading.determiner not in (None, "a", "an", "the", "any", "some", "no"):
        raise Unfit
    if not modifiers:
        return plain, []
    adverb = adverb_of(modifiers[-1]) if modifiers[-1] in syntax.MANNER_ADJECTIVES else None
    if not adverb or not all(adverbial[:-1]) or any(word.endswith("ly") for word in plain):
        raise Unfit
    return plain, [*modifiers[:-1], adverb]
