"""Sayings and exclamations, which are replaced where they stand as a clause of their own."""

from dataclasses import dataclass

from idiomspark.paraphrase.plain.alignment import OWNER, Reading
from idiomspark.paraphrase.plain.filling import OBJECT_SLOTS, OWNER_SLOTS, as_object
from idiomspark.paraphrase.plain.words import Fit, Unfit, class_of, folded, governor
from idiomspark.text.english import morphology, syntax
from idiomspark.text.english import wordclasses as classes
from idiomspark.text.english.inflecting import (
    HE,
    PAST,
    PERSON_OF,
    THIRD,
    Person,
    conjugate,
    verb_tags,
)

# After these the words are part of another clause: "there is no way", "in no time".
_EMBEDDING = (
    classes.ARTICLES
    + classes.POSSESSIVE
    + classes.AUXILIARIES
    + classes.APOSTROPHE_S
    + classes.TO
    + classes.OF
    + classes.SUBJECT
    + classes.NEGATION
)
_FINITE = {"is": "be", "are": "be", "has": "have", "does": "do"}


@dataclass(slots=True)
class ClauseDraft:
    text: Fit
    is_stated: bool  # the lexicon gives it for this very place

    def fit(self, before: str, previous: str, following: str) -> Fit | None:
        is_embedded = previous in syntax.DEGREE_WORDS or class_of(previous) in _EMBEDDING
        is_embedded |= (
            previous.endswith("ly") and class_of(governor(before, previous)) in _EMBEDDING
        )
        return None if is_embedded and not self.is_stated else self.text


def clause_draft(plain: list[str], reading: Reading, is_stated: bool) -> ClauseDraft:
    if reading.modifiers or reading.determiner or reading.object:
        raise Unfit
    changed = [
        (wanted, reading.words[place])
        for number, place in reading.places.items()
        if (wanted := reading.wording[number]) != reading.words[place]
        and not {wanted, reading.words[place]} <= syntax.SAME_SHORTENED
    ]
    is_past = len(changed) == 1 and _is_past_of(*changed[0])
    if changed and not is_past:
        raise Unfit
    person = None
    if plain[0] == "someone" and reading.owner:  # "my heart sank" gives "I felt dismayed"
        person = PERSON_OF.get(folded(reading.owner))
        plain = [person.subject if person else as_object(reading.owner), *plain[1:]]
    elif reading.owner and reading.wording[0] == OWNER and plain[0] in OWNER_SLOTS:
        plain = [reading.owner, *plain[1:]]
    elif reading.owner and folded(reading.owner) != "your":
        raise Unfit
    if reading.owner and any(word in OBJECT_SLOTS + OWNER_SLOTS for word in plain):
        raise Unfit
    if is_past or person:
        plain = _inflected(plain, is_past, person or HE)
    return ClauseDraft(Fit(" ".join(plain)), is_stated)


def _is_past_of(wanted: str, word: str) -> bool:
    lemmas = ["be"] if wanted in morphology.BE else morphology.lemmas(wanted, "verb")
    return any(PAST in verb_tags(word, lemma) for lemma in lemmas)


def _inflected(plain: list[str], is_past: bool, person: Person) -> list[str]:
    """With its first verb, which the lexicon writes in the third person, in the wanted form."""
    for number, word in enumerate(plain[1:], 1):
        if class_of(plain[number - 1]) in classes.ARTICLES + classes.POSSESSIVE:
            continue
        lemmas = morphology.lemmas(word, "verb")
        lemma = _FINITE.get(word) or next((v for v in lemmas if THIRD in verb_tags(word, v)), None)
        if lemma == "be":
            verb = ("were" if word == "are" else person.was) if is_past else person.be
        elif lemma:
            verb = conjugate(lemma, PAST) if is_past else word if person.be == "is" else lemma
        else:
            continue
        return [*plain[:number], verb, *plain[number + 1 :]]
    raise Unfit
