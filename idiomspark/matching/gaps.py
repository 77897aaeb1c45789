"""What may stand between two words of an idiom: regexes over word-class letters.

The letters are those of `text.english.wordclasses`, and two of the matcher's own. So "spilled *her
brother's old* beans" has the gap `hNsJ`, which is an owner and a modifier.
"""

import re
from functools import cache
from typing import NamedTuple

from idiomspark.matching import variation as v
from idiomspark.text.english import wordclasses as wc

MAX_GAP = 7  # tokens; no gap is longer
COUNTING = "M"  # a quantifier that counts: "two", "every"
EXPLETIVE = "I"  # can stand anywhere: "on the bloody wagon"

_MODIFIER = "(?:R{0,2}[JANSEG])"
_MODIFIERS = f"(?:{_MODIFIER}(?:[mcD]?{_MODIFIER}){{0,2}}D?)"
_OWNER = f"(?:[atdTphq]?{_MODIFIER}{{1,3}}s|[yqV]s)"
_DETERMINERS = f"(?:(?:qf?|aAf)?(?:{_OWNER}|[ph]c[ph]|[atdTph])q{{0,2}}|R?q{{1,2}}|aAf|aAq)"
# Straight after an article, a preposition or a verb is a modifier: "the inside wall".
_MODIFIERS = f"(?:{_MODIFIERS}|(?<=[atp])[ruV]{_MODIFIER}?)"
_PRONOUN = "(?:[oyhdT]q?)"
_PHRASE = f"(?:{_PRONOUN}|q|{_DETERMINERS}?{_MODIFIERS}?[NSJGA])"
_PAIRED_ADVERBS = "[RA]c[RA]|qk"  # "well and truly", "all but"
_ADVERBS = f"(?:[Rn]{{0,3}}|q?[RA]|R[Aq]|q|aA|{_PAIRED_ADVERBS})"
_VERB_GROUP = f"[xbsnR]{{0,4}}(?:(?<=[xbsn])(?:{_PAIRED_ADVERBS}|A)b?)?"
_OF_PHRASE = f"(?:f(?:[atph]?{_MODIFIER}?[NS]|o))"
_AUXILIARIES = f"(?:[TwA]|{_OF_PHRASE})?{_VERB_GROUP}(?:[VEGb]z[xb]{{0,2}})?"
# "of course", "at last", "no doubt", "once again", and anything short between commas.
_ADVERBIAL = f"(?:[rf][NJAq]|qN|R{{1,2}}A?|{_PAIRED_ADVERBS}|m[RANJEGqrfatiVDQ]{{1,5}}m)"


class _Rule(NamedTuple):
    regex: str
    longest: int  # tokens


_RULES = {
    "none": _Rule("", 0),
    "comma": _Rule("[mP]?", 1),
    "kept_comma": _Rule("[mP]", 1),
    "after_comma": _Rule(f"[mP]?{_DETERMINERS}?", 3),
    "same_article": _Rule("[at]R?J?", 3),
    "any_article": _Rule(f"(?:[atp]|{_OWNER}){_MODIFIER}{{0,2}}", 5),
    "same_article_inside": _Rule("[at]R?[JAVE]?", 3),
    "same_article_closed": _Rule("[at]", 1),
    "owner": _Rule(f"(?:[pht]|{_OWNER}|tS)q?J?", 5),
    "adjective": _Rule("[JA]?", 1),
    "compound_preposition": _Rule("t?J?", 2),
    "after_demonstrative": _Rule(f"{_MODIFIER}?", 3),
    "after_and": _Rule(f"[atp]{_MODIFIER}{{0,2}}|m?{_ADVERBS}", 4),
    "modifier": _Rule(f"m?{_MODIFIER}?", 2),
    "noun_phrase": _Rule(f"{_DETERMINERS}?{_MODIFIERS}?R{{0,2}}", 6),
    "determined_phrase": _Rule(f"(?:R?{_DETERMINERS}{_MODIFIERS}?R{{0,2}})?", 6),
    "direct_object": _Rule(f"(?:[Roy]?R?{_DETERMINERS}|[oy](?=[JA]|$))?{_MODIFIERS}?R{{0,2}}", 7),
    "determined_object": _Rule(f"[Ro]?{_DETERMINERS}{_MODIFIERS}?R{{0,2}}", 6),
    "two_objects": _Rule(f"{_PHRASE}?{_DETERMINERS}?{_MODIFIERS}?R{{0,2}}", 7),
    "object": _Rule(f"(?:{_PHRASE}{_OF_PHRASE}?)R?", 6),
    "optional_object": _Rule(f"(?:{_PHRASE}(?:{_OF_PHRASE}|c{_PHRASE})?)?{_ADVERBS}", 6),
    "subject": _Rule(f"(?:i|{_PHRASE})?{_VERB_GROUP}", 6),
    "object_pair": _Rule(f"{_PHRASE}{{0,2}}{_ADVERBS}", 7),
    "adverbs": _Rule(_ADVERBS, 3),
    "loose_adverbs": _Rule(f"m?{_ADVERBS}", 3),
    "after_verb": _Rule(f"{_PRONOUN}?{_ADVERBS}", 4),
    "auxiliaries": _Rule(_AUXILIARIES, 6),
    "after_subject": _Rule(f"{_AUXILIARIES}|z[xb]{{0,2}}", 6),  # "wait for the dust to settle"
    "passive": _Rule(
        f"{_OF_PHRASE}?(?:m?w|T)?[xnRsb]{{0,3}}(?:[VEG]?z[xR]?|[VE](?=[bg]))?[bgs]"
        f"(?:[nRAq]{{0,2}}|{_PAIRED_ADVERBS})",
        7,
    ),
    "relative": _Rule(f"(?:(?:m?w|T){_PHRASE}|(?:m?w|T)?[iy]|[tp][NS]x?){_VERB_GROUP}", 7),
}
# What a gap may open with besides, by the word before it.
OPENINGS = {
    "to": "z",  # "jump on to the bandwagon"
    "of": "f",  # "off of the hook", "all of your eggs"
    "got": "[nR]{0,2}g|n",  # "have you got a clue", "haven't the heart"
    "particle": "u",  # "rise up through the ranks"
    "preposition": "r",  # "tug on the strings"
    "adverbial": f"[xbs]{{0,2}}{_ADVERBIAL}",  # "the ship has, I fear, sailed"
}
NOUN_PHRASES = frozenset(
    "noun_phrase determined_phrase direct_object determined_object two_objects owner "
    "any_article".split()
)
_DIALECT_OWNERS = ("determined_phrase", "direct_object")
_PARTS = re.compile(
    f"(?P<before>{_PHRASE}(?=[atdTphq])|[Ru]+(?=[atdTphq])|)"
    f"(?P<determiner>{_DETERMINERS}?)(?P<modifiers>.*)"
)
_HAS_OWNER = re.compile(f"[{wc.POSSESSIVES}{wc.APOSTROPHE_S}]")
# In an everyday phrase: the determiners that can stand for the dictionary's, and the modifiers.
_KEPT_DETERMINERS = {
    wc.INDEFINITE: re.compile("q?a|R?q{1,2}|aq|aA[fq]|aAfa|qfa"),
    wc.DEFINITE: re.compile("q?t"),
    "": re.compile("(?:R?q{1,2}|aA[fq])?"),
}
_STUTTER = re.compile(f"([{wc.ARTICLES}{wc.POSSESSIVE}])\\1+")  # "do the the honours"
_COUNTS_THE_NOUN = re.compile(f"{COUNTING}(?!f?[atp]|s)")
_PLAIN_MODIFIERS = re.compile("(?:R?[JAEG](?:[mc]?[JA])?)?R?")
_ALWAYS_ALLOWED = wc.FILLER + wc.HYPHEN + EXPLETIVE


class Gap(NamedTuple):
    kind: str
    expected: str = ""  # the class of the dictionary's determiner here
    opening: str = ""  # a key of OPENINGS
    keeps_determiner: bool = False
    plain_modifiers: bool = False
    owner_may_follow: bool = False  # "behind the backs of the voters"

    @property
    def longest(self) -> int:
        """In tokens; even a closed gap has room for a quote or a hyphen."""
        return MAX_GAP if self.opening else min(_RULES[self.kind].longest + 2, MAX_GAP)

    @property
    def classes(self) -> set[str]:
        regexes = _RULES[self.kind].regex + OPENINGS.get(self.opening, "")
        letters = set(filter(str.isalpha, regexes + _ALWAYS_ALLOWED))
        if self.expected == wc.POSSESSIVE:
            letters.add(wc.OBJECT)
        return letters | {COUNTING} if wc.QUANTIFIER in letters else letters

    def judge(self, classes: str) -> int | None:
        """The changes that these tokens make, or None if they cannot stand here."""
        changes = self._judge(classes)
        if changes is not None or not self.opening:
            return changes
        opening = _regex(OPENINGS[self.opening]).match(classes)
        changes = self._judge(classes[opening.end() :]) if opening else None
        return None if changes is None else changes | _OPENING_CHANGES[self.opening]

    def _judge(self, classes: str) -> int | None:
        if self.plain_modifiers and _COUNTS_THE_NOUN.search(classes):
            return None
        words = classes.replace(EXPLETIVE, "").replace(COUNTING, wc.QUANTIFIER)
        plain = _STUTTER.sub(r"\1", words.replace(wc.FILLER, ""))
        if plain.strip(wc.HYPHEN) in ("", wc.INDEFINITE, wc.DEFINITE, wc.POSSESSIVE):
            plain = plain.strip(wc.HYPHEN)
        if plain == wc.OBJECT and self.expected == wc.POSSESSIVE and self.kind in _DIALECT_OWNERS:
            return None if self.plain_modifiers else v.POSSESSIVE  # "it gets on me nerves"
        if not _regex(_RULES[self.kind].regex).fullmatch(plain):
            return None
        if self.kind.startswith("same_article") and plain[0] != self.expected:
            return None
        if self.kind in NOUN_PHRASES:
            changes = self._noun_phrase_changes(plain, wc.PLURAL + wc.FILLER in words)
        else:
            changes = self._other_changes(plain)
        if changes is None:
            return None
        if plain != words or (plain == wc.COMMA and not self.kind.endswith("comma")):
            changes |= v.PUNCTUATION
        return changes | (v.MODIFIED if EXPLETIVE in classes else 0)

    def _other_changes(self, plain: str) -> int:
        if self.kind in ("object", "optional_object", "object_pair", "subject"):
            return v.OBJECT if plain else 0
        if self.kind in ("passive", "relative") or plain.strip(wc.COMMA) in ("", self.expected):
            return 0
        if self.kind == "after_comma" or plain == wc.DEFINITE:
            return v.DETERMINER
        before_verb = self.kind in ("auxiliaries", "after_subject")
        return v.AUXILIARY if before_verb and plain != wc.ADVERB else v.MODIFIED

    def _noun_phrase_changes(self, plain: str, plural_owner: bool) -> int | None:
        parts = _PARTS.fullmatch(plain)
        assert parts is not None
        determiner, modifiers = parts["determiner"], "" if plural_owner else parts["modifiers"]
        if self.kind == "two_objects" and not determiner and not self.expected:
            return v.OBJECT if plain else 0
        is_bare = not (determiner or self.expected)  # "make legal history"
        if self.plain_modifiers and not (is_bare or _PLAIN_MODIFIERS.fullmatch(modifiers)):
            return None
        if self.expected and not determiner and modifiers.endswith(wc.NOUN):
            return None  # a string of nouns: "fuel station fire"
        changes = v.MODIFIED if modifiers else 0
        if parts["before"]:
            changes |= v.OBJECT if self.kind == "two_objects" else v.MODIFIED
        if self.expected == wc.POSSESSIVE:
            if plural_owner or _HAS_OWNER.search(determiner):
                return changes | v.POSSESSIVE
            if self.keeps_determiner or self.kind == "owner":
                may_follow = self.owner_may_follow and determiner == wc.DEFINITE
                return changes | v.POSSESSIVE | v.OWNER_FOLLOWS if may_follow else None
        elif self.keeps_determiner and not self._can_stand_in(determiner, modifiers):
            return None
        return changes | (v.DETERMINER if determiner != self.expected else 0)

    def _can_stand_in(self, determiner: str, modifiers: str) -> bool:
        if modifiers and determiner == wc.INDEFINITE and self.kind == "direct_object":
            return True  # an adjective brings its own article: "get a clear picture"
        return bool(_KEPT_DETERMINERS[self.expected].fullmatch(determiner))


_OPENING_CHANGES = dict.fromkeys(OPENINGS, v.MODIFIED) | {
    "to": v.SPELLING,
    "got": v.AUXILIARY,
    "preposition": 0,
}
_regex = cache(re.compile)
