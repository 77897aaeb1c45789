"""Idioms that serve as adjectives, adverbs or prepositions: where their plain phrase can stand."""

from dataclasses import dataclass

from idiomspark.paraphrase.plain.alignment import Reading
from idiomspark.paraphrase.plain.filling import fill_slots
from idiomspark.paraphrase.plain.noun_phrases import carry_modifiers
from idiomspark.paraphrase.plain.words import Fit, Unfit, class_of, governor, reach_back
from idiomspark.text.english import syntax
from idiomspark.text.english import wordclasses as classes
from idiomspark.text.english.inflecting import adjective_of

_OPEN_NOUN_PHRASE = classes.ARTICLES + classes.POSSESSIVE
_DESCRIBED = classes.NOUNS + classes.ADJECTIVE
_IN_NOUN_PHRASE = classes.OPEN_CLASSES + classes.QUANTIFIER
_VERBS = classes.VERB + classes.PARTICIPLES + classes.GET
_PREPOSITIONS = classes.PREPOSITIONS + classes.PARTICLE
_IN_PHRASE = _PREPOSITIONS + classes.ARTICLES + classes.THAT + classes.CONJUNCTION


@dataclass(slots=True)
class FixedDraft:
    text: Fit

    def fit(self, before: str, previous: str, following: str) -> Fit | None:
        return self.text


@dataclass(slots=True)
class ModifierDraft:
    """The phrase for each place; None where it cannot stand."""

    before_noun: Fit | None
    after_degree: Fit | None  # after "so", "very" and the like
    after_verb: Fit | None  # other than "be", "seem" and the like
    after_noun: Fit | None
    elsewhere: Fit
    is_hyphenated: bool

    def fit(self, before: str, previous: str, following: str) -> Fit | None:
        if class_of(previous) in _OPEN_NOUN_PHRASE:
            return self.before_noun if class_of(following) in _IN_NOUN_PHRASE else None
        if previous == "no":
            return None
        if self.is_hyphenated and (class_of(following) in _DESCRIBED or previous == "this"):
            return self.before_noun
        if previous in syntax.DEGREE_WORDS:
            return self.after_degree
        word = governor(before, previous)
        if word in syntax.LINKING_VERBS:
            return self.elsewhere
        if class_of(word) in _VERBS or word in syntax.MOVING_VERBS:
            return self.after_verb
        return self.after_noun if class_of(previous) in _PREPOSITIONS else self.elsewhere


@dataclass(slots=True)
class IntensifierDraft:
    """It goes before its adjective: "bored to death" gives "extremely bored"."""

    text: str

    def fit(self, before: str, previous: str, following: str) -> Fit | None:
        if class_of(previous) not in classes.ADJECTIVES + classes.PARTICIPLE:
            return None
        reach = reach_back(before, previous)
        return Fit(f"{self.text} {previous}", reach)


def stated_draft(plain: list[str], reading: Reading, idiom: tuple[str, ...]) -> FixedDraft:
    """For a phrase that the lexicon gives for this very place."""
    return FixedDraft(Fit(" ".join(_filled(plain, reading, idiom))))


def modifier_draft(
    plain: list[str], reading: Reading, idiom: tuple[str, ...], match: str, part: str
) -> ModifierDraft | IntensifierDraft:
    words, opening = _filled(plain, reading, idiom), reading.words[0]
    if opening in ("into", "onto", "to") and opening != idiom[0]:
        if words[0] != idiom[0]:
            raise Unfit
        words[0] = opening
    whole = Fit(" ".join(words))
    if whole.text in syntax.INTENSIFIERS:
        return IntensifierDraft(whole.text)
    is_placed = class_of(words[0]) in _PREPOSITIONS
    is_phrase = bool(reading.owner) or any(class_of(word) in _IN_PHRASE for word in words)
    before_noun = None if is_phrase else whole
    if is_placed and len(words) == 2 and len(words[0]) == 2:
        before_noun = Fit("-".join(words))
    elif part == "adverb" and not is_phrase and class_of(words[-1]) not in classes.ADJECTIVES:
        adjective = adjective_of(words[-1])
        before_noun = Fit(" ".join([*words[:-1], adjective])) if adjective else None
    after_degree = None if is_placed and class_of(opening) not in _PREPOSITIONS else whole
    if len(words) > 1 and words[0] in syntax.STRENGTHENERS:
        after_degree = Fit(" ".join(words[1:]))
    # "Put on ice" says where something is put, which "postponed" does not.
    loses_place = part == "adjective" and not is_placed and class_of(opening) in _PREPOSITIONS
    placed = None if loses_place else whole
    return ModifierDraft(before_noun, after_degree, placed, placed, whole, "-" in match)


def _filled(plain: list[str], reading: Reading, idiom: tuple[str, ...]) -> list[str]:
    last = reading.word_for(len(reading.wording) - 1) or ""
    is_used_as_noun = (
        len(idiom) > 2 and last == f"{idiom[-1]}s" and not classes.is_content(idiom[-1])
    )
    if reading.determiner == "no" or is_used_as_noun:
        raise Unfit
    modified, adverbs = carry_modifiers(plain, reading)
    return adverbs + fill_slots(modified, reading, idiom)
