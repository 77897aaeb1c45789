"""What the words before a verb say of its form and its subject."""

from typing import NamedTuple

from idiomspark.paraphrase.plain.words import EDGE, class_of, tokens_back
from idiomspark.text.english import morphology, syntax
from idiomspark.text.english import wordclasses as classes
from idiomspark.text.english.inflecting import HE, PERSON_OF, THEY, YOU, Person

FINITE, INFINITIVE, AFTER_HAVE, AFTER_BE, UNCLEAR = range(5)
_SKIPPED = classes.ADVERB + classes.NEGATION + classes.FILLER
_ALSO_SKIPPED = frozenset(["all", "both", "first", "long", "later", "better"])
_IN_NOUN_PHRASE = classes.NOUNS + classes.ADJECTIVES + classes.DETERMINERS + classes.THAT
_JOINERS = ("and", "or", "but", ",")


class Place(NamedTuple):
    kind: int
    subject: Person | None = None
    auxiliary: str | None = None
    is_inverted: bool = False  # the subject stands between the auxiliary and the verb


def place_of(before: str) -> Place:
    tokens = [
        token
        for token in tokens_back(before)
        if class_of(token) not in _SKIPPED and token not in _ALSO_SKIPPED
    ]
    nearest, *earlier = tokens
    if (kind := _kind_after(nearest)) is not None:
        if nearest == "'s" and earlier[0] == "let":
            return Place(INFINITIVE, PERSON_OF["we"])
        subject = _subject(earlier[0]) if nearest != "to" else _nearest_subject(earlier)
        is_order = nearest == "do" and class_of(earlier[0]) == classes.PUNCTUATION
        return Place(kind, subject, None if is_order else nearest)
    if nearest in _JOINERS:
        return _joined(earlier)
    if class_of(nearest) == classes.PUNCTUATION:
        return Place(UNCLEAR) if nearest in (")", "@") else Place(INFINITIVE, YOU)
    if class_of(nearest) in classes.OBJECT + classes.HER:
        return Place(INFINITIVE, PERSON_OF.get(nearest))
    subject = _subject(nearest)
    if nearest not in syntax.SUBJECTS:
        while class_of((earlier[:1] and earlier[0]) or EDGE) in _IN_NOUN_PHRASE:
            if earlier[0] in syntax.BEFORE_INFINITIVE:
                break
            del earlier[0]
    opener, beyond, *_ = [*earlier, EDGE, EDGE]
    if opener in syntax.BEFORE_INFINITIVE and opener != "to":
        return Place(INFINITIVE, subject)
    kind = _kind_after(opener) if opener != "to" else None
    opens_clause = (
        beyond in syntax.QUESTION_WORDS or beyond in syntax.OPENERS or not beyond.isalpha()
    )
    if kind is not None and (opens_clause or (nearest in syntax.SUBJECTS and kind == INFINITIVE)):
        return Place(kind, subject, opener, is_inverted=True)
    return Place(FINITE, subject)


def _kind_after(token: str) -> int | None:
    if token in syntax.MODALS or token in syntax.DO or token in ("to", "gonna", "wanna", "gotta"):
        return INFINITIVE
    if token in syntax.HAVE or token == "'s":
        return AFTER_HAVE
    if token in morphology.BE or token in syntax.GET:
        return AFTER_BE
    if token == "'d":
        return UNCLEAR
    return INFINITIVE if token in ("please", "help", "helps", "helped", "helping") else None


def _subject(token: str) -> Person | None:
    if token in syntax.SUBJECTS:
        return PERSON_OF[token]
    kind = class_of(token)
    if kind == classes.PLURAL or token in ("people", "police", "these", "those"):
        return THEY
    if kind in classes.NOUN + classes.PRONOUN or token == "this":
        return HE._replace(owner="", reflexive="", object="")  # singular, but of no known gender
    return None


def _nearest_subject(tokens: list[str]) -> Person | None:
    """The one who does what an infinitive says, where a pronoun shows it: "I want to"."""
    for token in tokens[:4]:
        if token in PERSON_OF and token not in ("it", "one"):
            return PERSON_OF[token]
        if class_of(token) == classes.PUNCTUATION:
            break
    return None


def _joined(earlier: list[str]) -> Place:
    """After "and", a verb is like the one before it, if an auxiliary or a subject shows that."""
    for token in earlier:
        if token in syntax.SUBJECTS and token not in ("it", "you"):
            return Place(FINITE, PERSON_OF[token])
        if token.endswith("ed") and len(token) > 4 and not syntax.HAVE.intersection(earlier):
            return Place(FINITE)
        if token in syntax.MODALS:
            return Place(INFINITIVE)
        if token == "to":
            following = earlier[max(earlier.index("to") - 1, 0)]
            if following in morphology.table().rows["verb"]:
                return Place(INFINITIVE)
    return Place(UNCLEAR)
