"""Rules on the words around a match. They tell an idiom from a chance meeting of its words.

Each rule takes all the matches of a block, and says which are chance.
"""

from functools import cache

import numpy as np

from idiomspark.matching import variation as v
from idiomspark.matching.classes import COMPOUND_HEAD, NO_NOUN, Text
from idiomspark.matching.gaps import COUNTING, EXPLETIVE
from idiomspark.matching.matches import Matches
from idiomspark.matching.table import Mask, class_set
from idiomspark.matching.traits import TraitRows
from idiomspark.text.english import wordclasses as wc
from idiomspark.text.normalise import Indices

MARGIN = 3  # the tokens that a rule may look at on each side
_QUANTIFIERS = wc.QUANTIFIER + COUNTING
_NOUN_MARKERS = wc.ARTICLES + wc.POSSESSIVE  # what follows one of these is no verb
_DETERMINERS = wc.DETERMINERS + COUNTING + wc.THAT + wc.APOSTROPHE_S
_PRONOUNS = wc.OBJECT + wc.PRONOUN
_OBJECT_OPENERS = wc.DETERMINERS + COUNTING + _PRONOUNS
_MODIFIERS = wc.ADVERB + wc.ADJECTIVES + wc.NOUN + wc.PARTICIPLE + _QUANTIFIERS + EXPLETIVE
_TAKES_A_DEGREE = wc.ADJECTIVES + wc.PARTICLE + wc.TO + wc.QUANTIFIER
_FINITE_VERBS = wc.AUXILIARIES + wc.APOSTROPHE_S
_AFTER_A_SAYING = wc.MARKS + wc.FILLER + wc.CONJUNCTION + wc.AND + wc.SUBJECT
_CLAUSE_WORDS = wc.NOUNS + wc.VERB + wc.PARTICIPLES + wc.FUNCTION_VERBS + wc.SUBJECT
_class_set = cache(class_set)


class Surroundings:
    def __init__(self, matches: Matches, traits: TraitRows, text: Text) -> None:
        self.matches, self.traits, self.text = matches, traits, text

    def before(self, classes: str, distance: int = 1) -> Mask:
        return _class_set(classes).take(self.text.classes.take(self.matches.first - distance))

    def after(self, classes: str, distance: int = 1) -> Mask:
        return _class_set(classes).take(self.text.classes.take(self.matches.last + distance))

    def preceded_by(self, classes: str, between: str) -> Mask:
        """Whether one of `classes` is near, with nothing but `between` up to the match."""
        found = self.before(classes, MARGIN)
        for distance in range(MARGIN - 1, 0, -1):
            found = self.before(classes, distance) | (self.before(between, distance) & found)
        return found

    def changed(self, changes: int) -> Mask:
        return self.matches.changes & changes != 0

    def is_capital(self, token: Indices, letter: int = 0) -> Mask:
        place = np.minimum(self.text.tokens.start.take(token) + letter, len(self.text.raw) - 1)
        return self.text.raw.take(place) - np.uint8(ord("A")) < 26

    def noun_follows(self) -> Mask:
        """A common noun: a name or a number opens a phrase of its own."""
        last = self.matches.last
        marks = self.text.marks(last + 1)
        is_noun = self.after(wc.NOUNS) | (marks & COMPOUND_HEAD != 0)
        is_name = self.is_capital(last + 1) & ~self.is_capital(last)
        is_number = self.text.tokens.lead.take(last + 1) - np.uint8(ord("0")) < 10
        return is_noun & (marks & NO_NOUN == 0) & ~is_name & ~is_number


def is_chance(around: Surroundings, hyphenated: Mask) -> Mask:
    """`hyphenated` says which matches have a hyphen inside."""
    chance = around.traits.needs_hyphens & ~hyphenated
    chance |= around.traits.only_as_written & around.changed(v.DETERMINER | v.MODIFIED)
    for rule in (_modifies_a_noun, _verb_is_a_noun, _last_word_belongs_to_what_follows):
        chance |= rule(around) & ~(hyphenated & ~around.changed(v.LOOSE))
    for rule in (_lacks_its_determiner, _first_word_is_governed, _saying_runs_on, _is_a_name):
        chance |= rule(around)
    return chance


def _modifies_a_noun(around: Surroundings) -> Mask:
    """ "in the red dress", "made a few face masks", "have a few good friends"."""
    traits = around.traits
    attributive = around.before(_NOUN_MARKERS)  # "an in depth study"
    suspect = around.changed(v.LOOSE | v.SWAPPED) | (traits.open_ended & ~attributive)
    noun_follows, modifier_follows = around.noun_follows(), around.after(wc.ADJECTIVE + wc.GERUND)
    quantifies = (
        noun_follows | modifier_follows | around.after(wc.PARTICIPLE + wc.OF + wc.QUANTIFIER)
    )
    return (
        (traits.ends_with_noun & suspect & noun_follows)
        | (traits.ends_with_quantity & quantifies)
        | (traits.ends_with_adjective & modifier_follows)
    )


def _verb_is_a_noun(around: Surroundings) -> Mask:
    """ "the hit of the wall", "a spot on the wall"."""
    traits = around.traits
    is_gerund = around.before(wc.GERUND, distance=0)
    suspect = traits.opens_with_verb & around.changed(v.LOOSE | v.SWAPPED)
    suspect |= traits.short_verb_phrase & ~is_gerund
    in_phrase = around.before(_DETERMINERS + wc.ADJECTIVES + wc.NOUNS)
    has_object = around.after(_OBJECT_OPENERS + wc.NOUNS + wc.ADJECTIVES)
    is_bare_pair = around.changed(v.DETERMINER) & (around.matches.last - around.matches.first == 1)
    is_compound = is_gerund & is_bare_pair & ~around.after(wc.PLURAL, distance=0)  # "breaking news"
    return (
        (suspect & around.before(_NOUN_MARKERS))
        | (traits.is_word_and_on & in_phrase & has_object)
        | (traits.opens_with_verb & is_compound & ~around.after(wc.PREPOSITIONS))
    )


def _last_word_belongs_to_what_follows(around: Surroundings) -> Mask:
    traits = around.traits
    has_object = around.after(_OBJECT_OPENERS + wc.APOSTROPHE_S)
    has_bare_object = around.after(wc.NOUNS + wc.ADJECTIVE)
    has_article = around.after(wc.ARTICLES + wc.POSSESSIVES + wc.DEMONSTRATIVE + wc.OBJECT)
    is_owner = around.after(wc.APOSTROPHE_S) & around.after(wc.NOUNS + wc.ADJECTIVE, distance=2)
    # "throw the towel in the basket", "the beans he spilt it on"
    moved = (around.changed(v.FRONTED | v.PARTICLE) & has_object) | (
        around.changed(v.PARTICLE) & has_bare_object
    )
    return (
        (moved & (traits.ends_with_function_word | traits.ends_with_verb))
        | (traits.ends_with_particle & (has_article | around.noun_follows()))  # "go under cover"
        | (traits.ends_with_degree_adverb & around.after(_TAKES_A_DEGREE))
        | (traits.owns_nothing & is_owner)  # "of all people's lives"
        | (traits.closed_by_of & around.after(wc.OF))
        | (traits.ends_with_pronoun & around.after(_FINITE_VERBS))  # "lose it's gone"
        | (traits.ends_with_that & has_bare_object)  # "just like that one"
    )


def _lacks_its_determiner(around: Surroundings) -> Mask:
    traits = around.traits
    is_owned = around.preceded_by(wc.POSSESSIVES + wc.APOSTROPHE_S, _QUANTIFIERS + wc.ADJECTIVE)
    is_owned |= around.before(wc.FILLER) & around.before(wc.PLURAL, 2)  # "the workers' hands"
    moved = around.changed(v.PASSIVE | v.FRONTED)
    needs_owner = (traits.determiner == ord(wc.POSSESSIVE)) & (~moved | traits.everyday)
    needs_any = (traits.determiner != 0) & (
        traits.weak | traits.hyphenated | around.changed(v.FRONTED)
    )
    needs_the = (traits.determiner == ord(wc.DEFINITE)) & (
        traits.everyday | around.changed(v.SWAPPED)
    )
    has_the = around.preceded_by(wc.DEFINITE + wc.POSSESSIVES + wc.APOSTROPHE_S, _MODIFIERS)
    return (
        (needs_owner & ~is_owned)
        | (needs_any & ~around.preceded_by(_DETERMINERS, _MODIFIERS))
        | (needs_the & ~has_the)
        | (around.changed(v.OWNER_FOLLOWS) & ~around.after(wc.OF))
    )


def _first_word_is_governed(around: Surroundings) -> Mask:
    """ "turned out cold", "relies on paper"."""
    return around.traits.governed & around.text.marks(around.matches.first - 1) != 0


def _saying_runs_on(around: Surroundings) -> Mask:
    """ "right you are going", "the time was", "not too bad"."""
    traits = around.traits
    is_open = traits.ends_mid_clause & ~around.after(_AFTER_A_SAYING)
    is_open |= traits.ends_with_verb & around.after(_OBJECT_OPENERS)
    is_inside = around.before(_NOUN_MARKERS + wc.NEGATION + wc.DEMONSTRATIVE)
    return traits.saying & (is_open | is_inside)


def _is_a_name(around: Surroundings) -> Mask:
    """Capitals amid lower case, "he was in Knocked Up", but not a headline's or a shout's."""
    first, last = around.matches.first, around.matches.last
    is_titled = around.is_capital(last) & ~around.is_capital(last, 1) & (last > first)
    words = around.matches.words
    is_open = _class_set(wc.OPEN_CLASSES).take(around.text.classes.take(words))
    is_titled &= ~around.matches.any_word(is_open & ~around.is_capital(words))  # "an act of God"
    in_prose = np.zeros(len(first), bool)
    for edge, side, step in ((first, around.before, -1), (last, around.after, +1)):
        same_sentence = np.ones(len(first), bool)
        for distance in range(1, MARGIN + 1):
            same_sentence &= ~side(wc.BARRIER, distance)
            is_small = ~around.is_capital(edge + step * distance)
            in_prose |= same_sentence & is_small & side(_CLAUSE_WORDS, distance)
    return around.traits.may_be_name & is_titled & in_prose
