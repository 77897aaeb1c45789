"""Carries a use's number, determiner and modifiers over into the plain phrase."""

from collections.abc import Sequence

from idiomspark.paraphrase.plain.alignment import ARTICLE, Reading
from idiomspark.paraphrase.plain.filling import OBJECT_SLOTS, OWNER_SLOTS
from idiomspark.paraphrase.plain.words import Unfit, class_of
from idiomspark.text.english import syntax
from idiomspark.text.english import wordclasses as classes
from idiomspark.text.english.inflecting import adverb_of, indefinite_article, is_plural, plural

_NOMINAL = classes.NOUNS + classes.ADJECTIVE
_DESCRIBING = classes.ADJECTIVES + classes.PARTICIPLES + classes.ADVERB
_AFTER_HEAD = classes.PREPOSITIONS + classes.PARTICLE + classes.RELATIVE + classes.THAT
_OPENING = classes.ARTICLES + classes.POSSESSIVES
_WEIGHTLESS = (None, "a", "an", "the", "any", "some", "no")  # "no" is left to the verb


def head_noun(words: Sequence[str]) -> int:
    """The place of the head in a noun phrase: "lot" in "a lot of nonsense"."""
    ends = (n for n, word in enumerate(words) if n and class_of(word) in _AFTER_HEAD)
    return next(ends, len(words)) - 1


def in_plural(words: list[str]) -> list[str]:
    head = head_noun(words)
    if words[head] in syntax.MASS_NOUNS or not (noun := plural(words[head])):
        raise Unfit
    words = [*words[:head], noun, *words[head + 1 :]]
    return words[1:] if words[0] in ("a", "an") else words


def modify_noun_phrase(words: list[str], reading: Reading) -> list[str]:
    """With the "no real" of "make no real difference", "an effect" gives "no real effect"."""
    modifiers = reading.modifiers
    if any(
        class_of(word) not in _DESCRIBING and word not in ("more", "most") for word in modifiers
    ):
        raise Unfit
    has_article = class_of(words[0]) in _OPENING
    determiner = reading.determiner or (words[0] if has_article else "")
    rest = words[has_article:]
    if modifiers and rest[0] in syntax.STRONG_ADJECTIVES:
        rest = rest[1:]
    is_counted_twice = determiner in ("a", "an") and rest[0] in ("some", "any")
    if is_counted_twice or (
        modifiers and class_of(rest[0]) in classes.QUANTIFIER + classes.PRONOUN
    ):
        raise Unfit
    rest = modifiers + rest
    noun = rest[head_noun(rest)]
    opening, _, article = determiner.rpartition(" ")
    if article in ("a", "an"):
        is_counted = not is_plural(noun) and noun not in syntax.MASS_NOUNS
        if opening and not is_counted:
            raise Unfit
        determiner = f"{opening} {indefinite_article(rest[0]) * is_counted}".strip()
    elif determiner in syntax.PLURAL_DETERMINERS and not is_plural(noun):
        rest = in_plural(rest)
    elif determiner in syntax.SINGULAR_DETERMINERS | {"much", "little"} and is_plural(noun):
        raise Unfit
    elif determiner == "such" and has_article:
        determiner = f"such {indefinite_article(rest[0])}"
    return [*determiner.split(), *rest]


def object_start(words: list[str]) -> int | None:
    """Where a phrase's last noun phrase begins, if it has one of its own."""
    end = len(words) - (class_of(words[-1]) in classes.PREPOSITIONS)
    if end < 2 or words[0] == "be" or class_of(words[end - 1]) not in _NOMINAL:
        return None
    start = end - 1
    while start > 1 and class_of(words[start - 1]) in _NOMINAL + classes.ADJECTIVE_OR_ADVERB:
        start -= 1
    if start > 1 and class_of(words[start - 1]) in _OPENING:
        return start - 1
    return start if class_of(words[end - 1]) in classes.NOUNS else None


def carry_modifiers(plain: list[str], reading: Reading) -> tuple[list[str], list[str]]:
    """The phrase with the use's determiner and adjectives, and the adverbs to put before it."""
    modifiers = reading.modifiers
    if not modifiers and not reading.determiner:
        return plain, []
    adverbial = [class_of(word) == classes.ADVERB for word in modifiers]
    if all(adverbial) and not reading.determiner:
        if modifiers[-1] in syntax.UNMOVABLE_ADVERBS or ARTICLE in reading.wording[1:2]:
            raise Unfit
        return plain, modifiers
    start = object_start(plain)
    has_slot = any(word in OBJECT_SLOTS + OWNER_SLOTS for word in plain[start:])
    if start and not has_slot and plain[0] not in ("a", "an") and plain[start - 1] != "to":
        if any(adverbial[:1]) and class_of(plain[0]) in classes.PREPOSITIONS:
            raise Unfit
        return plain[:start] + modify_noun_phrase(plain[start:], reading), []
    if reading.determiner not in _WEIGHTLESS:
        raise Unfit
    if not modifiers:
        return plain, []
    adverb = adverb_of(modifiers[-1]) if modifiers[-1] in syntax.MANNER_ADJECTIVES else None
    if not adverb or not all(adverbial[:-1]) or any(word.endswith("ly") for word in plain):
        raise Unfit
    if reading.determiner == "no" or class_of(plain[0]) in classes.PREPOSITIONS:
        raise Unfit
    return plain, [*modifiers[:-1], adverb]
