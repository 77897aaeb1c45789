"""What the rules on a match's surroundings need to know of its pattern."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from idiomspark.matching.classes import GOVERNS
from idiomspark.matching.compiling import EntryPattern
from idiomspark.text.english import grammar
from idiomspark.text.english import wordclasses as wc
from idiomspark.text.english.commonness import RARE, rarity

_MID_CLAUSE = wc.AUXILIARIES + wc.PRONOUN + wc.SUBJECT + wc.THAT + wc.RELATIVE + wc.CONJUNCTION
_PREPOSITIONAL = wc.PREPOSITION + wc.TO + wc.PARTICLE


class Traits(NamedTuple):
    entry: int
    changes: int
    weak: bool
    everyday: bool
    saying: bool
    only_as_written: bool  # short, and mostly literal even so: "on the table"
    hyphenated: bool
    needs_hyphens: bool  # "so-so"
    lower_case: bool
    determiner: int  # the byte of its class, for the one before the first word; 0 for none
    governed: int  # the bit of the words that can claim the first word as their preposition
    opens_with_verb: bool
    short_verb_phrase: bool
    ends_with_noun: bool  # one that could modify a noun after it
    open_ended: bool  # and does so often, even unchanged: "at sea", "have a heart"
    closed_by_of: bool  # "on the side" is not "on the side of"
    ends_with_quantity: bool  # "have a few"
    ends_with_adjective: bool  # "for the best"
    ends_with_degree_adverb: bool
    ends_with_particle: bool  # one that could be a preposition: "go under"
    is_word_and_on: bool  # "spot on"
    ends_with_pronoun: bool  # one that could be the next clause's subject: "lose it"
    ends_with_that: bool
    ends_with_function_word: bool
    ends_with_verb: bool
    ends_mid_clause: bool  # with a word that a clause usually goes on from: "right you are"
    may_be_name: bool
    owns_nothing: bool  # it is no noun phrase, so a possessive after it is its last word's


# Rows of `Traits` as a record array, in which `rows.weak` is an array.
TraitRows = Any


def traits_table(patterns: Sequence[EntryPattern]) -> TraitRows:
    """A row for each pattern, with the fields of `Traits`."""
    fields = [(name, np.dtype(kind)) for name, kind in Traits.__annotations__.items()]
    return np.array(list(map(_traits, patterns)), fields).view(np.recarray)


def _traits(compiled: EntryPattern) -> Traits:
    pattern = compiled.pattern
    form, first, last = pattern.form, pattern.first, pattern.last
    words, usage = form.words, form.usage
    size, short = len(words), form.weak or form.everyday
    # "the tip of the iceberg" and "a nail in the coffin" open with nouns.
    second = words[1].text if size > 1 else ""
    is_noun = second == "of" or (second == "in" and first.letter == wc.NOUN)
    opens_with_verb = first.verb and (first.text in grammar.LIGHT_VERBS or not is_noun)
    ends_with_noun = last.nominal and last.letter != wc.PLURAL and last.letter != wc.PARTICLE
    is_light = first.text in grammar.LIGHT_VERBS and size == 2
    is_rare = rarity(last.text) == RARE and usage.seldom_literal
    is_prepositional = form.weak and first.letter in _PREPOSITIONAL and second != "and"
    counts = is_light and last.text in grammar.COUNTING_WORDS  # "take five"
    counts |= last.text in ("all", "some") and usage.often_literal  # "have it all"
    takes_object = last.text == "on" and size > 1 and words[-2].text != "it"
    return Traits(
        entry=compiled.entry,
        changes=compiled.changes,
        weak=form.weak,
        everyday=form.everyday,
        saying=form.saying,
        only_as_written=short and usage.literal == "mostly",
        hyphenated=usage.hyphenated,
        needs_hyphens=usage.hyphenated and form.weak and form.everyday,
        lower_case=compiled.lower_case,
        determiner=ord(first.determiner or "\0"),
        governed=GOVERNS.get(first.text, 0) if form.weak and size < 3 else 0,
        opens_with_verb=opens_with_verb,
        short_verb_phrase=opens_with_verb
        and form.everyday
        and usage.parts_of_speech == {"verb"}
        and size > 1
        and bool(words[1].determiner),
        ends_with_noun=ends_with_noun,
        open_ended=ends_with_noun and (is_light or is_prepositional) and not is_rare,
        closed_by_of=form.weak
        and form.everyday
        and last.nominal
        and not first.verb
        and last.determiner != wc.POSSESSIVE
        and not usage.parts_of_speech & {"preposition", "noun"},
        ends_with_quantity=form.weak and (last.text in grammar.QUANTITY_NOUNS or counts),
        ends_with_adjective=is_prepositional
        and last.has_article
        and last.letter in wc.ADJECTIVES
        and rarity(last.text) < 2,
        ends_with_degree_adverb=first.verb and size == 2 and last.text in grammar.DEGREE_ADVERBS,
        ends_with_particle=short
        and (size == 2 or (size == 3 and words[1].text == "it"))
        and last.text in grammar.ADVERBIAL_PREPOSITIONS
        and not (takes_object or usage.parts_of_speech & {"preposition", "noun"}),
        is_word_and_on=size == 2 and second == "on" and (first.verb or usage.never_a_verb),
        ends_with_pronoun=short and size < 4 and last.text in grammar.OBJECTS_OR_SUBJECTS,
        ends_with_that=short and last.letter in (wc.THAT, wc.DEMONSTRATIVE),
        ends_with_function_word=not last.content,
        ends_mid_clause=last.letter in _MID_CLAUSE,
        ends_with_verb=last.verb,
        owns_nothing=last.nominal
        and bool(usage.parts_of_speech)
        and not usage.parts_of_speech & {"noun", "clause"},
        may_be_name=compiled.lower_case and last.text in wc.word_classes(),
    )
