"""Chooses the gap before each word of an idiom, from that word and the one before it."""

from idiomspark.matching.forms import Form
from idiomspark.matching.gaps import NOUN_PHRASES, Gap
from idiomspark.matching.roles import Word, is_base_verb, is_noun, object_end
from idiomspark.text.english import grammar
from idiomspark.text.english import wordclasses as wc
from idiomspark.text.english.commonness import RARE, rarity

NO_GAP = Gap("none")
_COMPLEMENTS = wc.PARTICIPLES + wc.ADJECTIVE
_DIRECTIONS = wc.PREPOSITION + wc.TO + wc.PARTICLE
_BEFORE_A_MODIFIER = wc.APOSTROPHE_S + wc.QUANTIFIER + wc.DEMONSTRATIVE
_CLAUSE_OPENERS = wc.AND + wc.CONJUNCTION + wc.SUBJECT
_TAKE_ADVERBIALS = ("adverbs", "after_verb", "auxiliaries", "after_subject")


def gap_before(form: Form, index: int) -> Gap:
    if index == 0:
        return NO_GAP
    kind = _kind(form, index)
    opening = _opening(form, index, kind)
    if kind in NOUN_PHRASES:
        return phrase_gap(form, index, kind, opening)
    return Gap(kind, form.words[index].determiner, opening)


def phrase_gap(form: Form, index: int, kind: str, opening: str = "") -> Gap:
    """The start of the noun phrase that word `index` opens."""
    words = form.words
    word = words[index]
    if word.determiner != wc.POSSESSIVE:
        return Gap(kind, word.determiner, opening, form.everyday, form.everyday)
    # "Push the button" is too far from "push someone's buttons", which is often literal as it is.
    usage = form.usage
    is_risky = usage.literal is not None and not (usage.seldom_literal and rarity(words[0].text))
    needs_owner = form.everyday or (is_risky and not (form.telling and len(words) > 2))
    is_own = word.owned_by_subject and words[0].verb and words[index - 1].letter != wc.TO
    owner_may_follow = (
        not is_own
        and usage.literal != "mostly"
        and object_end(words, index) == len(words)
        and tuple(w.text for w in words) not in grammar.COMPLEX_PREPOSITIONS
    )
    return Gap(kind, word.determiner, opening, needs_owner, form.everyday, owner_may_follow)


def _kind(form: Form, index: int) -> str:
    words = form.words
    left, word = words[index - 1], words[index]
    if word.comma:
        return "after_comma" if word.determiner else "kept_comma" if _needs_comma(form) else "comma"
    if word.objects > 1:
        return "object_pair"
    if word.objects and word.verb and not left.verb:
        return "subject"
    if word.objects:
        if word.determiner or (word.nominal and word.letter in wc.NOUNS):
            return "two_objects"
        # Without its object, "were caught napping" is enough to go on, but "were had on" is not.
        return "optional_object" if len(words) > 2 or word.letter in _COMPLEMENTS else "object"
    if not word.determiner and (form.saying or (form.usage.hyphenated and form.everyday)):
        return "none"
    if word.determiner or (word.nominal and _takes_phrase(words, index)):
        return _phrase_kind(form, index)
    if word.verb and index == 1 and left.determiner:
        return "after_subject"
    if word.verb and left.letter not in (wc.AND, wc.TO):
        return "auxiliaries" if not left.verb and left.letter != wc.NEGATION else "adverbs"
    if left.verb and word.text != "but":
        return "after_verb" if len(words) > 2 and word.letter in _DIRECTIONS else "adverbs"
    if index > 1 and word.nominal and left.letter == wc.DEMONSTRATIVE:
        return "after_demonstrative"  # "one of those awful days"
    if form.weak or len(words) == 2:
        return "none"
    if word.nominal and (left.nominal or left.letter in _BEFORE_A_MODIFIER):
        return "modifier"
    if form.telling and left.letter == wc.AND and word.letter in wc.NOUNS:
        return "after_and"
    joins = left.letter == wc.AND or word.letter in _CLAUSE_OPENERS or word.text == "it"
    return "loose_adverbs" if joins else "adverbs"


def _needs_comma(form: Form) -> bool:
    """Without it, "yeah, right" is just two words of agreement."""
    return form.saying and len(form.words) == 2


def _opening(form: Form, index: int, kind: str) -> str:
    left, word = form.words[index - 1], form.words[index]
    if index == 1 and left.text == "have" and left.verb and kind in NOUN_PHRASES:
        return "got"
    if form.weak or form.everyday:
        return ""
    if left.text in ("on", "off", "all") and kind in NOUN_PHRASES:
        return "to" if left.text == "on" else "of"
    if form.telling and left.verb and word.letter == wc.PREPOSITION and kind == "after_verb":
        return "particle"
    if index == 1 and left.verb and kind in NOUN_PHRASES and rarity(left.text) == RARE:
        return "particle"  # "stake out a claim"
    takes_adverbial = kind in _TAKE_ADVERBIALS and (left.verb or word.verb)
    return "adverbial" if form.telling and takes_adverbial else ""


def _is_rare_and_seldom_literal(form: Form, word: Word) -> bool:
    return rarity(word.text) == RARE and form.usage.seldom_literal


def _takes_phrase(words: list[Word], index: int) -> bool:
    left = words[index - 1]
    if left.letter in wc.PREPOSITIONS:
        return True
    is_phrasal = index == 2 and left.letter == wc.PARTICLE and words[0].verb  # "let off some steam"
    has_object = is_phrasal or (left.verb and left.letter != wc.BE)
    return has_object and (is_noun(words, index) or object_end(words, index) > index + 1)


def _phrase_kind(form: Form, index: int) -> str:
    words = form.words
    left, word = words[index - 1], words[index]
    is_plain_noun = word.letter in wc.NOUNS
    needs_owner = form.weak or form.saying or left.text == "have" or not word.content
    if word.determiner == wc.POSSESSIVE and needs_owner:
        return "owner"
    if form.weak or form.saying:
        if word.determiner and is_plain_noun and _is_rare_and_seldom_literal(form, word):
            return "any_article"  # "in the planning pipeline"
        if word.determiner and index + 2 < len(words):
            return "same_article_inside"  # "for the sheer hell of it"
        if word.determiner:
            return "same_article" if is_plain_noun else "same_article_closed"
        if words[-1].letter == wc.OF:
            return "compound_preposition"
        return "adjective" if is_plain_noun else "none"
    if not left.verb:
        return "determined_phrase" if word.determiner else "noun_phrase"
    if left.text in grammar.DITRANSITIVE_VERBS and len(words) == 2:
        return "two_objects"
    # An auxiliary before a bare word is an auxiliary: "have go", "we'd laugh", "did tricks".
    only_a_noun = is_plain_noun and not (len(words) == 2 and is_base_verb(word.text))
    is_auxiliary = left.letter in wc.AUXILIARIES and not (left.text == "have" and only_a_noun)
    return "determined_object" if word.determiner and is_auxiliary else "direct_object"
