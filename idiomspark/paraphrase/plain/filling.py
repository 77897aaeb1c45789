"""Carries what fills an idiom's slots over into the plain phrase: "my leg" gives "me"."""

from idiomspark.paraphrase.plain.alignment import OBJECT, OWNER, Reading
from idiomspark.paraphrase.plain.words import Unfit, class_of, folded
from idiomspark.text.english import wordclasses as classes
from idiomspark.text.english.inflecting import PERSON_OF

OBJECT_SLOTS = ("someone", "something")
OWNER_SLOTS = ("someone's", "something's")
OWN_SLOTS = {"your": "owner", "yourself": "reflexive", "you": "object"}
_LINKS = classes.PREPOSITIONS + classes.PARTICLE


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
        if owner is not None and takes_object(idiom) and OWNER not in idiom:
            return [*words, as_object(owner)]
        if object_ is not None or (owner and folded(owner) not in PERSON_OF):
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
        words[slot] = object_ or as_object(owner or "")
    elif OWNER in reading.wording or (OWNER in idiom and not takes_object(reading.wording)):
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


def as_object(owner: str) -> str:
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
