"""Writing a word in a wanted form: verbs, plurals, adverbs, pronouns and "a" or "an"."""

import re
from functools import cache
from typing import NamedTuple

from idiomspark.text.english import morphology

BASE, THIRD, PAST, PARTICIPLE, GERUND = "base", "third", "past", "participle", "gerund"
PRESENT = "present"  # finite, but not the third person singular; only "be" has its own
_FORMS = {
    "be": {
        **dict.fromkeys(("am", "are", "'m", "'re"), (PRESENT,)),
        **dict.fromkeys(("is", "'s"), (THIRD,)),
        **dict.fromkeys(("was", "were"), (PAST,)),
        "been": (PARTICIPLE,),
    },
    "have": {"'ve": (BASE,), "'s": (THIRD,), "'d": (PAST,)},
}
# Where the table has no form, a wrong one, or a rare one first.
_USUAL = {
    "be": {THIRD: "is", PAST: "was", PARTICIPLE: "been", GERUND: "being"},
    "bear": {PARTICIPLE: "borne"},
    "cancel": {PAST: "cancelled", PARTICIPLE: "cancelled", GERUND: "cancelling"},
    "fit": {PARTICIPLE: "fitted"},
    "lie": {PAST: "lied", PARTICIPLE: "lied"},
    "overeat": {PAST: "overate", THIRD: "overeats"},
    "quit": {PAST: "quit", PARTICIPLE: "quit"},
    "redo": {PARTICIPLE: "redone", THIRD: "redoes"},
    "run": {PARTICIPLE: "run"},
    "stay": {PAST: "stayed", PARTICIPLE: "stayed"},
    "travel": {PAST: "travelled", PARTICIPLE: "travelled", GERUND: "travelling"},
    "wake": {PARTICIPLE: "woken"},
}
_PLURALS = {"person": "people"}
_ADVERBS = {"good": "well", "full": "fully", "true": "truly", "public": "publicly"}
_VOWEL_SOUND = re.compile(r"(?!uni[^nm]|unani|us[aeu]|ut[ei]|eu|one\b|once)[aeiou]|hono|hones|hour")


class Person(NamedTuple):
    subject: str
    object: str
    owner: str
    reflexive: str
    be: str
    was: str


HE = Person("he", "him", "his", "himself", "is", "was")
THEY = Person("they", "them", "their", "themselves", "are", "were")
YOU = Person("you", "you", "your", "yourself", "are", "were")
PERSONS = (
    Person("I", "me", "my", "myself", "am", "was"),
    Person("she", "her", "her", "herself", "is", "was"),
    Person("it", "it", "its", "itself", "is", "was"),
    Person("one", "one", "one's", "oneself", "is", "was"),
    Person("we", "us", "our", "ourselves", "are", "were"),
    HE,
    THEY,
    YOU,
)
PERSON_OF = {form.lower(): person for person in PERSONS for form in person[:4]}


@cache
def verb_tags(word: str, lemma: str) -> frozenset[str]:
    """The forms of `lemma` that `word` can be: three for "hit", one for "took"."""
    if tags := _FORMS.get(lemma, {}).get(word):
        return frozenset(tags)
    paradigm = morphology.verb(lemma)._asdict()
    usual = _USUAL.get(lemma, {})
    return frozenset(t for t, forms in paradigm.items() if word in forms or word == usual.get(t))


@cache
def conjugate(lemma: str, tag: str) -> str:
    """The past and present of "be" depend on the subject: see `Person`."""
    if tag in (BASE, PRESENT):
        return lemma
    if usual := _USUAL.get(lemma, {}).get(tag):
        return usual
    if lemma in morphology.table().rows["verb"]:
        past, participle, gerund, third, *_ = morphology.table().rows["verb"][lemma]
        cells = {PAST: past, PARTICIPLE: participle or past, GERUND: gerund, THIRD: third}
        if cells[tag]:
            return cells[tag].partition("/")[0]
    return max(getattr(morphology.verb(lemma), tag), key=len, default=lemma)


def is_plural(noun: str) -> bool:
    lemmas = morphology.lemmas(noun, "noun")
    return noun in _PLURALS.values() or (noun not in lemmas if lemmas else noun.endswith("s"))


@cache
def plural(noun: str) -> str | None:
    """None for a noun that the table knows only as a mass noun."""
    if is_plural(noun) or noun in _PLURALS:
        return _PLURALS.get(noun, noun)
    cells = morphology.table().rows["noun"].get(noun)
    forms = cells[0].split("/") if cells else sorted(morphology.noun_forms(noun))
    return next((form for form in forms if form != noun), None)


def _with_ly(adjective: str) -> str:
    for ending, adverbial in (("le", "ly"), ("y", "ily"), ("ic", "ically")):
        if adjective.endswith(ending):
            return _ADVERBS.get(adjective) or adjective.removesuffix(ending) + adverbial
    return _ADVERBS.get(adjective) or f"{adjective}ly"


def adverb_of(adjective: str) -> str | None:
    adverb = _with_ly(adjective)
    return adverb if adverb in morphology.table().rows["adv"] else None


def adjective_of(adverb: str) -> str | None:
    stem = adverb.removesuffix("ly")
    guesses = (stem, f"{stem}le", f"{stem[:-1]}y", stem[:-2], f"{stem}l", f"{stem}e")
    adjectives = morphology.table().rows["adj"]
    return next((word for word in guesses if word in adjectives and _with_ly(word) == adverb), None)


def indefinite_article(phrase: str) -> str:
    return "an" if _VOWEL_SOUND.match(phrase.lower()) else "a"
