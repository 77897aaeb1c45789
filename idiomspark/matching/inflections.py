"""The forms that each word of an idiom may take, given its role there."""

from functools import cache

from idiomspark.matching.forms import Word, object_end
from idiomspark.text.english import morphology
from idiomspark.text.english.morphology import Forms

_REFLEXIVES = frozenset(
    "myself yourself himself herself itself ourselves yourselves themselves oneself".split()
)
_SUBJECTS = frozenset("i you he she we they one it".split())
_EQUIVALENTS = {
    "yourself": _REFLEXIVES,
    "oneself": _REFLEXIVES,
    "not": frozenset(["not", "n't", "never"]),
    "n't": frozenset(["not", "n't", "never"]),
    "and": frozenset(["and", "&", "n"]),
    "&": frozenset(["and", "&", "n"]),
    "till": frozenset(["till", "until", "til"]),
    "until": frozenset(["till", "until", "til"]),
    "on": frozenset(["on", "upon", "onto"]),
    "among": frozenset(["among", "amongst"]),
    "towards": frozenset(["towards", "toward"]),
    "backwards": frozenset(["backwards", "backward"]),
}


def forms_of(words: list[Word], index: int, weak: bool) -> Forms:
    word = words[index]
    if index and word.text == "you":
        return _SUBJECTS
    if index == 0 and word.letter == "u" and object_end(words, 1) == len(words) > 1:
        return _inflect(word.text, "verb")  # "upped the ante", "backed the wrong horse"
    if word.text in ("round", "around") and index + 1 < len(words):
        return frozenset(["round", "around"])
    if index == 1 and words[0].letter == "x" and not word.determiner and word.nominal:
        return _inflect(word.text, "fixed")  # "do wonders", but not "I do wonder"
    if index == 0 and word.text == "have" and len(words) > 2:
        return _inflect("have", "verb") | {"got"}
    if word.verb:
        may_be_noun = index == 0 and words[1].letter in "fr"  # "men of straw"
        return _inflect(word.text, "verb") | _inflect(word.text, "noun" if may_be_noun else "fixed")
    if not word.nominal or (weak and len(words) > 1 and word.determiner != "p"):
        return _inflect(word.text, "fixed")
    if len(words) == 3 and words[1].letter == "c":
        return _inflect(word.text, "fixed")  # "night and day", but not "nights and days"
    head = index + 1 == len(words) or not words[index + 1].nominal or words[index + 1].determiner
    in_phrase = len(words) > 2 or words[0].verb
    if not head:
        return _inflect(word.text, "degree" if in_phrase else "fixed")
    return _inflect(word.text, "degree" if word.letter == "A" and not word.determiner else "noun")


@cache
def _inflect(text: str, role: str) -> Forms:
    paradigm = {
        "verb": morphology.verb_forms,
        "noun": morphology.noun_forms,
        "degree": morphology.degree_forms,
    }.get(role, lambda word: frozenset([word]))
    forms = {form for spelling in morphology.spellings(text) for form in paradigm(spelling)}
    return frozenset(forms | _EQUIVALENTS.get(text, frozenset()))
