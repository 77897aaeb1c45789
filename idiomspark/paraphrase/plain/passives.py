"""Passives whose subject is the idiom's own noun: "the beans were spilled"."""

import re
from collections.abc import Sequence

from idiomspark.paraphrase.plain.alignment import align, parse_wording
from idiomspark.paraphrase.plain.filling import fill_slots
from idiomspark.paraphrase.plain.modifiers import FixedDraft
from idiomspark.paraphrase.plain.noun_phrases import carry_modifiers, object_start
from idiomspark.paraphrase.plain.words import ARTICLES, Fit, Unfit, class_of
from idiomspark.text.english import syntax
from idiomspark.text.english import wordclasses as classes
from idiomspark.text.english.inflecting import PARTICIPLE, conjugate, is_plural, verb_tags

_PASSIVE = re.compile(
    r"(?P<subject>.+?) (?P<first>is|are|was|were|has|have|had|will|would|can|could|must|should|may)"
    r"(?P<others>(?: \w+){0,3}) (?P<verb>\w+)",
    re.IGNORECASE,
)


def passive_draft(plain: list[str], wordings: Sequence[str], match: str) -> FixedDraft:
    """It needs a plain phrase of the same shape, a verb and its object: "reveal the secret"."""
    parts = _PASSIVE.fullmatch(match)
    if not parts or object_start(plain) != 1 or plain[0] in syntax.WITHOUT_PASSIVE:
        raise Unfit
    subject, first, others, verb = (part.lower() for part in parts.groups())
    reading = align(wordings, f"{verb} {subject}")
    is_passive = syntax.PASSIVE_BE.intersection([first, *others.split()])
    if not (reading and is_passive and PARTICIPLE in verb_tags(verb, reading.wording[0])):
        raise Unfit
    modified, adverbs = carry_modifiers(plain, reading)
    plain_verb, *nouns = fill_slots(modified, reading, parse_wording(wordings[0]))
    if adverbs or class_of(nouns[-1]) in classes.PREPOSITIONS:
        raise Unfit
    if nouns[0] in ARTICLES and class_of(reading.words[1]) not in classes.DETERMINERS:
        raise Unfit  # its determiner, if it has one, stands outside the match
    for singular, plural in syntax.AGREEING_VERBS:
        if first in (singular, plural):
            first = plural if is_plural(nouns[-1]) else singular
    return FixedDraft(Fit(f"{' '.join(nouns)} {first}{others} {conjugate(plain_verb, PARTICIPLE)}"))
