"""Idioms that are not verbs: where their plain phrase can stand, and in what form."""

from dataclasses import dataclass

from idiomspark.paraphrase.plain.alignment import ARTICLE, OWNER, Reading
from idiomspark.paraphrase.plain.filling import (
    Unfit,
    carry_modifiers,
    fill_slots,
    head_noun,
    in_plural,
    modify_noun_phrase,
)
from idiomspark.paraphrase.plain.words import (
    Fit,
    class_of,
    first_token,
    last_token,
    reach_back,
    tokens_back,
)
from idiomspark.text.english import syntax
from idiomspark.text.english import wordclasses as classes
from idiomspark.text.english.inflecting import adjective_of, is_plural

_BEFORE_NOUN = classes.ARTICLES + classes.POSSESSIVE
_NOUN_OR_ADJECTIVE = classes.NOUNS + classes.ADJECTIVE
_VERBS = classes.VERB + classes.PARTICIPLES + classes.GET
_PREPOSITIONS = classes.PREPOSITIONS + classes.PARTICLE
_PASSED = classes.ADVERB + classes.NEGATION + classes.FILLER


@dataclass(slots=True)
class NounDraft:
    text: Fit
    is_plural: bool
    has_determiner: bool
    can_modify: bool  # it can stand before another noun

    def fit(self, before: str, after: str) -> Fit | None:
        previous = last_token(before)
        if self.is_plural and previous in ("a", "an", "this", "another", "every"):
            return None
        if self.has_determiner and class_of(previous) in _BEFORE_NOUN:
            return None
        if not self.can_modify and class_of(first_token(after)) in classes.NOUNS:
            return None
        return self.text


def noun_draft(plain: list[str], reading: Reading, idiom: tuple[str, ...]) -> NounDraft:
    wording, words = reading.wording, fill_slots(plain, reading, idiom)
    opens_with_article = words[0] in ("a", "an", "the")
    has_article = class_of(reading.words[reading.lead]) in classes.DETERMINERS
    if wording[0] == ARTICLE and not has_article and opens_with_article:
        words = words[1:]
    elif has_article and not opens_with_article and wording[0] == ARTICLE != idiom[0]:
        words = ["a" if reading.words[0] == "an" else reading.words[0], *words]
    elif wording[0] == OWNER and reading.owner and reading.owner not in words:
        words = [reading.owner, *words[opens_with_article:]]
    head = head_noun(list(wording))
    noun = reading.word_for(head) or wording[head]
    if noun != wording[head] and is_plural(noun) != is_plural(wording[head]):
        if not is_plural(noun):
            raise Unfit
        words = in_plural(words)
    words = modify_noun_phrase(words, reading)
    many = is_plural(words[head_noun(words)])
    has_determiner = class_of(words[0]) in _BEFORE_NOUN
    can_modify = (not many and head_noun(words) == len(words) - 1) or words[-1] == "of"
    return NounDraft(Fit(" ".join(words)), many, has_determiner, can_modify)


@dataclass(slots=True)
class ModifierDraft:
    """An adjective, an adverb or a preposition. Each form is None if the phrase has none."""

    before_noun: Fit | None
    after_link: Fit | None  # after "be", "seem" and the like
    after_verb: Fit | None
    elsewhere: Fit | None
    is_hyphenated: bool
    is_gradable: bool
    is_intensifier: bool

    def fit(self, before: str, after: str) -> Fit | None:
        previous = last_token(before)
        kind = class_of(previous)
        if kind in _BEFORE_NOUN:
            return self.before_noun
        if self.is_hyphenated and class_of(first_token(after)) in _NOUN_OR_ADJECTIVE:
            return self.before_noun
        if self.is_intensifier and self.elsewhere:
            if kind not in classes.ADJECTIVES + classes.PARTICIPLE:
                return None
            reach = reach_back(before, previous)
            return Fit(f"{self.elsewhere.text} {before[-reach:].rstrip()}", reach)
        if previous in syntax.DEGREE_WORDS and previous != "so" and not self.is_gradable:
            return None
        if kind in _PASSED:
            previous = next(t for t in tokens_back(before) if class_of(t) not in _PASSED)
            kind = class_of(previous)
        if previous in syntax.LINKING_VERBS:
            return self.after_link
        return self.after_verb if kind in _VERBS else self.elsewhere


def modifier_draft(
    plain: list[str], reading: Reading, idiom: tuple[str, ...], match: str, part: str
) -> ModifierDraft:
    if reading.determiner == "no":
        raise Unfit
    modified, adverbs = carry_modifiers(plain, reading)
    words = adverbs + fill_slots(modified, reading, idiom)
    opening = reading.words[reading.lead]
    if opening in ("into", "onto", "to") and opening != idiom[0]:
        if words[0] != idiom[0]:
            raise Unfit
        words[0] = opening
    whole = Fit(" ".join(words))
    is_phrase = any(class_of(word) in _PREPOSITIONS for word in words) or bool(reading.owner)
    is_placed = class_of(words[0]) in _PREPOSITIONS
    hyphenated = Fit("-".join(words)) if is_placed and len(words) == 2 else None
    before_noun: Fit | None = hyphenated if is_phrase else whole
    after_link: Fit | None = whole
    after_verb: Fit | None = whole
    if part == "adverb" and not is_phrase:
        adjective = adjective_of(words[-1])
        if adjective:
            before_noun = Fit(" ".join([*words[:-1], adjective]))
        elif class_of(words[-1]) not in classes.ADJECTIVES:
            before_noun = None
    elif part == "adjective" and not is_placed and class_of(opening) in _PREPOSITIONS:
        after_verb = None
    return ModifierDraft(
        before_noun,
        after_link,
        after_verb,
        whole,
        is_hyphenated="-" in match,
        is_gradable=(not is_placed and class_of(words[0]) != classes.ADVERB) or len(words) == 1,
        is_intensifier=whole.text in syntax.INTENSIFIERS - {"thoroughly"},
    )


@dataclass(slots=True)
class ClauseDraft:
    text: Fit

    def fit(self, before: str, after: str) -> Fit | None:
        previous = last_token(before)
        if class_of(previous) in _BEFORE_NOUN + classes.AUXILIARIES + "szfi":
            return None
        return self.text


def clause_draft(plain: list[str], reading: Reading) -> ClauseDraft:
    if reading.modifiers or reading.determiner or reading.owner or reading.object or reading.lead:
        raise Unfit
    if any(reading.word_for(n) not in (w, None) for n, w in enumerate(reading.wording)):
        raise Unfit
    return ClauseDraft(Fit(" ".join(plain)))
