"""Verb idioms: the plain verb takes the tense, the agreement and the negation of the idiom's."""

from dataclasses import dataclass, replace

from idiomspark.paraphrase.plain import verb_places as places
from idiomspark.paraphrase.plain.alignment import OBJECT, OWNER, Reading
from idiomspark.paraphrase.plain.filling import OBJECT_SLOTS, OWN_SLOTS, fill_slots, takes_object
from idiomspark.paraphrase.plain.noun_phrases import carry_modifiers
from idiomspark.paraphrase.plain.verb_places import Place, place_of
from idiomspark.paraphrase.plain.words import Fit, Unfit, class_of, folded, reach_back
from idiomspark.text.english import morphology, syntax
from idiomspark.text.english import wordclasses as classes
from idiomspark.text.english.inflecting import (
    BASE,
    GERUND,
    PARTICIPLE,
    PAST,
    PERSON_OF,
    PRESENT,
    THIRD,
    Person,
    conjugate,
    verb_tags,
)

_DO_TAGS = {"do": PRESENT, "does": THIRD, "did": PAST}
_DO = {tag: word for word, tag in _DO_TAGS.items()}
_ANY_PRESENT = frozenset([PRESENT, THIRD])
_NOT_BEFORE_VERB = classes.ARTICLES + classes.POSSESSIVE
_OPENS_OBJECT = classes.DETERMINERS + classes.NOUNS + classes.ADJECTIVE


@dataclass(slots=True)
class VerbDraft:
    tags: frozenset[str]  # the forms that the idiom's verb can be
    lead: str  # the start of the match, which stays: "don't "
    adverbs: str
    verb: str
    rest: str
    is_negative: bool
    has_passive: bool
    lacks_object: bool  # it belongs inside the phrase, so this serves only in a passive
    own_slots: bool  # "your" or "yourself" is still to be fitted to the subject
    other_subjects: frozenset[str]  # "he changed my mind" is not what "change your mind" says
    subject: Person | None  # where the idiom's own "their" or "my" shows it
    fixed: Fit | None = None  # where the words before make no difference

    def fit(self, before: str, previous: str, following: str) -> Fit | None:
        if previous in self.other_subjects:
            return None
        if class_of(previous) in _NOT_BEFORE_VERB and GERUND not in self.tags:
            return None
        if self.lacks_object and (
            PARTICIPLE not in self.tags or class_of(following) in _OPENS_OBJECT
        ):
            return None
        if self.fixed and (PARTICIPLE not in self.tags or previous not in morphology.BE):
            return self.fixed
        place = place_of(before + self.lead)
        if self.subject and self.verb == "be":
            place = place._replace(subject=self.subject)
        tag = _tag(self.tags, place)
        is_passive = tag == PARTICIPLE and place.kind == places.AFTER_BE
        if tag is None or (is_passive and not self.has_passive):
            return None
        rest = _with_subject(self.rest, place) if self.own_slots else self.rest
        if rest is None:
            return None
        if self.verb == "be":
            return self._be(tag, place, rest, before)
        negation = ""
        if self.is_negative:
            negation, tag = (f"{_DO[tag]} not ", BASE) if tag in _DO else ("not ", tag)
        return Fit(f"{self.lead}{negation}{self.adverbs}{conjugate(self.verb, tag)}{rest}")

    def _be(self, tag: str, place: Place, rest: str, before: str) -> Fit | None:
        """ "Be" agrees with its subject, takes the place of "do", and has no progressive."""
        rest = f"{' not' * self.is_negative} {self.adverbs}".rstrip() + rest
        if tag == GERUND and place.auxiliary in morphology.BE:
            return Fit(self.lead + rest.lstrip())
        if place.auxiliary in _DO_TAGS and tag == BASE:
            verb = _finite_be(_DO_TAGS[place.auxiliary], place)
            if not verb or place.is_inverted:
                return None
            written = before + self.lead
            reach = reach_back(written, place.auxiliary)
            between = written[len(written) - reach + len(place.auxiliary) :].rstrip()
            if verb == "am" and between.lstrip()[:3] in ("n't", "n’t"):
                between = f" not{between.lstrip()[3:]}"
            kept = self.lead[: max(len(self.lead) - reach, 0)]
            return Fit(f"{kept}{verb}{between}{rest}", max(reach - len(self.lead), 0))
        verb = _finite_be(tag, place) if tag in _DO else conjugate("be", tag)
        if tag not in _DO and self.is_negative:
            return Fit(f"{self.lead}not {verb}{rest.removeprefix(' not')}")
        return Fit(f"{self.lead}{verb}{rest}") if verb else None


def _finite_be(tag: str, place: Place) -> str | None:
    if tag == THIRD:
        return "is"
    if tag == PAST:
        return place.subject and place.subject.was
    return "am" if place.subject and place.subject.be == "am" else "are"


def _tag(tags: frozenset[str], place: Place) -> str | None:
    if tags == _ANY_PRESENT:
        if place.kind != places.FINITE or not place.subject:
            return None
        return THIRD if place.subject.be == "is" else PRESENT
    if place.kind == places.FINITE:
        is_singular = place.subject is not None and place.subject.be == "is"
        if PAST in tags:
            return PAST
        if BASE in tags:
            return PARTICIPLE if is_singular and PARTICIPLE in tags else PRESENT
    elif place.kind in (places.AFTER_HAVE, places.AFTER_BE) and PARTICIPLE in tags:
        return PARTICIPLE
    elif BASE in tags:
        return None if place.kind == places.UNCLEAR and PAST in tags else BASE
    elif PAST in tags:
        return PARTICIPLE if place.auxiliary == "'d" else PAST
    return min(tags)


def _with_subject(rest: str, place: Place) -> str | None:
    words = rest.split(" ")
    for number, word in enumerate(words):
        if word in OWN_SLOTS:
            words[number] = getattr(place.subject, OWN_SLOTS[word], "")
            if not words[number]:
                return None
    return " ".join(words)


def verb_draft(plain: list[str], reading: Reading, idiom: tuple[str, ...], match: str) -> VerbDraft:
    if reading.wording[0] == "have" or reading.wording[:2] == ("not", "have"):
        reading = replace(reading, modifiers=[word for word in reading.modifiers if word != "got"])
    is_negative = plain[0] in ("not", "never")
    plain = plain[is_negative:]
    tags, lead, is_negative, plain = _verb_group(plain, reading, match, is_negative)
    has_open_slot = reading.object is None and (OBJECT in idiom or OBJECT in reading.wording)
    has_open_slot &= reading.owner is None
    is_transitive = has_open_slot or takes_object(reading.wording)
    if takes_object(idiom) and not (is_transitive or reading.object or reading.owner):
        raise Unfit
    adverbs = []
    if len(plain) > 1 and class_of(plain[0]) == classes.ADVERB:
        adverbs, plain = plain[:1], plain[1:]
    slot = next((n for n, word in enumerate(plain) if word in OBJECT_SLOTS), None)
    modified, added = carry_modifiers(plain, reading)
    if reading.determiner == "no" and "no" not in modified:
        is_negative = not is_negative
    verb, *rest = fill_slots(modified, reading, idiom)
    if is_transitive and len(rest) == 1 and rest[0].endswith("ly") and not adverbs:
        adverbs, rest, slot = rest, [], None
    if not syntax.can_be_verb(verb) and class_of(verb) not in classes.UNKNOWN + classes.BE:
        raise Unfit
    subject = _subject(reading, plain, idiom)
    takes_infinitive = verb in ("make", "let") and bool(rest) and class_of(rest[0]) == classes.VERB
    draft = VerbDraft(
        tags,
        lead,
        "".join(f"{word} " for word in added + adverbs),
        verb,
        "".join(f" {word}" for word in rest),
        is_negative,
        has_passive=verb != "be"
        and not takes_infinitive
        and ((is_transitive and slot == 1) or not rest),
        lacks_object=has_open_slot and slot is not None and slot < len(plain) - 1,
        own_slots=not OWN_SLOTS.keys().isdisjoint(rest) and not _names_person(reading),
        other_subjects=syntax.SUBJECTS - {subject.subject.lower()} if subject else frozenset(),
        subject=subject,
    )
    forms = {conjugate(verb, tag) for tag in tags}
    if len(forms) == 1 and not (verb == "be" or is_negative or draft.own_slots):
        draft.fixed = Fit(f"{lead}{draft.adverbs}{forms.pop()}{draft.rest}")
    return draft


def _subject(reading: Reading, plain: list[str], idiom: tuple[str, ...]) -> Person | None:
    if OWNER not in idiom or any(word.startswith("some") for word in plain):
        return None
    return PERSON_OF.get(folded(reading.owner or ""))


def _names_person(reading: Reading) -> bool:
    return bool(reading.owner or reading.object) or any(
        word in OWN_SLOTS or word == "oneself" for word in reading.wording
    )


def _tags_of(word: str, wanted: str) -> frozenset[str]:
    for lemma in (wanted, *morphology.lemmas(word, "verb")):
        if tags := verb_tags(word, lemma):
            return tags
    raise Unfit


def _is_compound(reading: Reading, match: str) -> bool:
    """Whether the two words are one verb, which takes its ending on the second."""
    words, wording = reading.words, reading.wording
    if len(words) != 2 or len(wording) != 2 or words[0] != wording[0]:
        return False
    return "-" in match or (words[1] != wording[1] and words[1].endswith(("ed", "ing")))


def _verb_group(
    plain: list[str], reading: Reading, match: str, is_negative: bool
) -> tuple[frozenset[str], str, bool, list[str]]:
    """The verb's forms, the text that stays before it, and whether "not" is still to be added."""
    wording, words = reading.wording, reading.words
    number = int(wording[0] in syntax.NEGATIONS)
    if number not in reading.places:
        raise Unfit
    place = reading.places[number]
    word, lead = words[place], match[: reading.starts[place]]
    if _is_compound(reading, match):  # "kick-started"
        return _tags_of(words[1], morphology.lemma_of(wording[1])), "", is_negative, plain
    lead += " " * (word in syntax.CLITICS and lead[-1:].isalpha())
    if word in syntax.MODALS:
        if plain[0] in ("cannot", "can't", "can"):
            end = reading.starts[place + 1 + (words[place + 1] in syntax.NEGATIONS)]
            return frozenset([BASE]), match[:end], False, plain[1:]
        tags = frozenset([PAST]) if word == "could" else _ANY_PRESENT
        return tags, lead, is_negative, plain
    tags = _tags_of(word, wording[number])
    if wording[number] == "have" and word == "got":
        raise Unfit  # its tense is that of a "have" outside the match
    if not number:
        return tags, lead, is_negative, plain
    if is_negative:
        return tags, lead, False, plain
    negation = reading.places[0]
    if words[negation] == "never" or negation + 1 != place:
        raise Unfit
    if not negation:
        return tags, "", False, plain
    if words[0] in _DO_TAGS:
        return frozenset([_DO_TAGS[words[0]].replace(PRESENT, BASE)]), "", False, plain
    return tags, f"{syntax.FULL_MODALS.get(words[0], words[0])} ", False, plain
