"""The forms that each word of an idiom may take, given its role there."""

from collections.abc import Callable
from functools import cache

from idiomspark.matching.forms import Form
from idiomspark.matching.roles import Word, object_end
from idiomspark.text.english import grammar, morphology
from idiomspark.text.english import wordclasses as wc
from idiomspark.text.english.morphology import Forms, degree_forms, noun_forms, verb_forms

Paradigm = Callable[[str], Forms]
_PERFECT_FORMS = ("had", "been")


def forms_of(form: Form, index: int) -> Forms:
    words = form.words
    word, is_last = words[index], index + 1 == len(words)
    if form.saying and not (index == 0 and word.verb and len(words) > 2):
        return grammar.SAYING_VERBS.get(word.text) or inflect(word.text)
    if not word.content and (forms := _function_word_forms(form, index)):
        return forms
    if word.text in grammar.ROUND and not is_last and (index or words[1].determiner):
        return grammar.ROUND
    if index == 1 and words[0].letter == wc.AUXILIARY and not word.determiner and word.nominal:
        return inflect(word.text)  # "do wonders", but not "I do wonder"
    if index == 1 and words[0].text == "have" and word.text in _PERFECT_FORMS:
        return inflect(word.text)  # "have had it", but not "I'd have it"
    if is_last and index == 1 and form.usage.hyphenated and "verb" in form.usage.parts_of_speech:
        return inflect(word.text, verb_forms, noun_forms)  # "short-changed"
    if word.verb:
        may_be_noun = index == 0 and not is_last and words[1].letter in (wc.OF, wc.PREPOSITION)
        if may_be_noun:  # "men of straw"
            return inflect(word.text, verb_forms, noun_forms)
        return inflect(word.text, verb_forms)
    if not word.nominal:
        return inflect(word.text)
    if not is_last and _modifies(word, words[index + 1]):
        is_fixed = len(words) == 2 and form.everyday  # "the best man" is no "good man"
        return inflect(word.text) if is_fixed else inflect(word.text, degree_forms)
    if _keeps_its_number(form, index):
        return inflect(word.text)
    is_adverb = word.letter == wc.ADJECTIVE_OR_ADVERB and not word.determiner
    if is_adverb and is_last and form.usage.parts_of_speech == {"noun"}:
        return inflect(word.text, degree_forms, _noun_forms)  # "bean counters"
    return inflect(word.text, degree_forms if is_adverb else _noun_forms)


def _modifies(word: Word, following: Word) -> bool:
    """In "make your voice heard", the noun is whole without the participle."""
    is_complement = word.determiner == wc.POSSESSIVE and following.letter == wc.PARTICIPLE
    return following.nominal and not following.determiner and not is_complement


def _noun_forms(word: str) -> Forms:
    """ "Ups and downs" is not "up and down"."""
    return (
        frozenset(filter(wc.is_content, noun_forms(word)))
        if wc.is_content(word)
        else noun_forms(word)
    )


def _function_word_forms(form: Form, index: int) -> Forms | None:
    words = form.words
    text = words[index].text
    if text in grammar.CLITIC_VERBS:
        return inflect(grammar.CLITIC_VERBS[text], verb_forms)
    refers_back = text in ("they", "them") and any(word.objects for word in words[:index])
    if (text == "you" and index) or refers_back:
        return _ANY_PERSON
    if text in grammar.RELATIVES and index and words[index - 1].nominal:
        return grammar.RELATIVES
    if text in ("you", "i") and form.telling:
        return grammar.SUBJECTS
    if index == 0 and words[0].letter == wc.PARTICLE and object_end(words, 1) == len(words) > 1:
        # "upped the ante", "backed the wrong horse"
        return None if form.usage.never_a_verb else inflect(text, verb_forms)
    if text == "have" and words[index].verb and len(words) > 2 and index + 1 < len(words):
        return inflect(text, verb_forms, _with_got)
    return None


def _keeps_its_number(form: Form, index: int) -> bool:
    words = form.words
    if len(words) == 3 and words[1].letter == wc.AND:
        return form.weak or not form.telling  # "night and day", but not "nights and days"
    if len(words) == 1 or words[index].determiner == wc.POSSESSIVE:
        return False
    if form.everyday and not form.usage.parts_of_speech & {"noun"}:
        is_adjective = index == 0 and words[0].letter in wc.ADJECTIVES  # "closer to home"
        return form.weak or not (is_adjective or words[index].determiner == wc.INDEFINITE)
    return form.weak


_ANY_PERSON = grammar.SUBJECTS | grammar.OBJECTS


def _with_got(word: str) -> Forms:
    return frozenset([word, "got"])


@cache
def inflect(text: str, *paradigms: Paradigm) -> Forms:
    """The word in each spelling, and its forms by each of the paradigms."""
    spellings = morphology.spellings(text)
    inflected = (paradigm(spelling) for spelling in spellings for paradigm in paradigms)
    return spellings.union(grammar.EQUIVALENTS.get(text, ()), *inflected)
