"""Tells the wordings that cannot stand where their idiom does, so its plain phrase will not fit.

go out of business    out of business           has lost its verb
settle a score        score to settle           is a noun
back to square one    square one                has lost its preposition
deafening silence     the silence is deafening  is a clause
"""

from idiomspark.paraphrase.plain.words import class_of
from idiomspark.text.english import grammar, morphology, syntax
from idiomspark.text.english import wordclasses as classes

Words = tuple[str, ...]
_LINKS = classes.PREPOSITIONS + classes.PARTICLE


def has_another_shape(wording: Words, idiom: Words, part: str, match: str) -> bool:
    if part == "verb" and match.count("-") > 1 and " " not in match:
        return True  # "a kiss-and-make-up affair"
    if wording[-len(idiom) :] == idiom and part == "verb":
        return False
    if part == "verb":
        return _is_no_verb_phrase(_without_negation(wording), _without_negation(idiom))
    if part == "clause":
        return False
    if "is" in wording and "is" not in idiom:
        return True
    has_link = class_of(idiom[0]) in _LINKS and idiom[0] != "as"
    keeps_link = class_of(wording[0]) in _LINKS + classes.NEGATION + classes.ADVERB
    return has_link and not (keeps_link or wording[0] in grammar.ROUND) and " " in match


def _without_negation(words: Words) -> Words:
    return words[1:] if words[0] in syntax.NEGATIONS and len(words) > 1 else words


def _is_no_verb_phrase(wording: Words, idiom: Words) -> bool:
    first, verb_forms = wording[0], morphology.verb_forms(idiom[0]) | {idiom[0]}
    if len(wording) == 1:
        return first != "".join(idiom)
    if first in verb_forms:
        return wording[1] == "of" and "of" not in idiom
    if first in idiom or not verb_forms.isdisjoint(wording):
        return True
    is_verb = morphology.lemmas(first, "verb") or class_of(first) in classes.FUNCTION_VERBS
    return not is_verb or class_of(first) in _LINKS + classes.ADJECTIVE_OR_ADVERB
