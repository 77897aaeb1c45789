"""What each word can be without a tagger: its class, and its lemma as a verb and as a noun."""

from collections.abc import Sequence

import numpy as np

from idiomspark.text.english import morphology
from idiomspark.text.english import wordclasses as wc
from idiomspark.text.normalise import Indices
from idiomspark.text.tokens import Keys, keys_of
from idiomspark.text.vocabulary import KeyIndex

NONE = 0  # the number of no word
# Two classes are added to those of `wordclasses`.
NOUN_OR_ADJECTIVE, NUMBER = "B", "0"
LINKS = ("", "to", "of", *wc.CLOSED[wc.PREPOSITION].split(), *wc.CLOSED[wc.PARTICLE].split())
_FUNCTION_WORDS_AS_VERBS = "have has had having do does did get gets got gotten getting".split()
_RATHER_INFLECTED = "bore fell found saw".split()  # verbs themselves, but seldom
_RARE_VERBS = "annexe develope putt tare".split()  # their forms are those of commoner ones
_SELDOM_VERBS = "according concerning including long regarding".split()
# Words of speech, which would otherwise be unknown, and so nouns.
_INTERJECTIONS = (
    "ah aha alright cos coz dunno eh gonna gotta ha hey hmm huh innit kinda mhm mm nah okay ok ooh "
    "oi re wanna wow yep"
).split()
_MISSING_PLURALS = {"people": "people", "means": "means"}
# These follow an object more often than they are one: "lose your job last year".
_SELDOM_NOUNS = "first last next past right left else best better worse worst little long".split()
BACK = "back"  # a particle, but a noun after an article or a possessive
FIRST_UNKNOWN = 1 << 20


def among(letters: str) -> np.ndarray:
    """A table that says of each class whether it is one of `letters`."""
    return np.isin(np.arange(128), list(letters.encode()))


class Words:
    """Arrays with a row for each known word, and a last one for any other.

    A word's number is its row. `verb`, `noun` and `adjective` hold the number of its lemma as
    each, or NONE. An unknown word counts as a singular noun, with a number made from its key.
    """

    def __init__(self) -> None:
        classes = wc.word_classes() | dict.fromkeys(_INTERJECTIONS, wc.CONJUNCTION)
        # Sorted, so that a word has one number in every process.
        self.spellings = ["\0", *sorted(word for word in classes if "-" not in word or word == "-")]
        words = self.spellings[1:]
        numbers = {word: number for number, word in enumerate(self.spellings)}

        def column(lemmas: Sequence[str | None]) -> np.ndarray:
            return np.array([NONE, *(numbers.get(w or "", NONE) for w in lemmas), NONE], np.int32)

        verbs, nouns = [*map(_verb, words)], [*map(_noun, words)]
        adjectives = morphology.table().rows["adj"]
        self.index = KeyIndex(keys_of(self.spellings))
        self.verb, self.noun = column(verbs), column(nouns)
        self.adjective = column(
            [w if w in adjectives and wc.is_content(w) else None for w in words]
        )
        letters = "".join([wc.BARRIER, *map(_class, words, nouns), wc.UNKNOWN])
        self.classes = np.frombuffer(letters.encode(), np.uint8)
        self.back = numbers[BACK]
        self.link = np.zeros(len(letters), np.int32)
        self.link[[numbers[link] for link in LINKS[1:]]] = np.arange(1, len(LINKS))
        self.is_participle = np.zeros(len(letters), bool)
        self.is_participle[1:-1] = [
            bool(verb) and word in morphology.verb(verb).participle
            for word, verb in zip(words, verbs, strict=True)
        ]
        # Bare after a verb, these are no object: "go round", "get married".
        self.is_complement = self.is_participle & (self.classes == ord(NOUN_OR_ADJECTIVE))
        self.is_complement[1:-1] |= [classes[word] == wc.ADJECTIVE_OR_ADVERB for word in words]

    def noun_numbers(self, rows: Indices, keys: Keys) -> np.ndarray:
        unknown = (keys >> np.uint64(33)).astype(np.int64) + FIRST_UNKNOWN
        return np.where(rows == self.index.absent, unknown, self.noun[rows])

    def spelling(self, number: int) -> str:
        """Empty for an unknown word."""
        return self.spellings[number] if NONE < number < len(self.spellings) else ""


def _verb(word: str) -> str | None:
    if not wc.is_content(word) and word not in _FUNCTION_WORDS_AS_VERBS:
        return None
    if word in _SELDOM_VERBS:
        return None
    lemmas = [v for v in morphology.lemmas(word, "verb") if "-" not in v and v not in _RARE_VERBS]
    if word in _RATHER_INFLECTED:
        return lemmas[-1]
    # "routed" and "bathed" are of "route" and "bathe", more often than of "rout" and "bath".
    return word if word in lemmas else max(lemmas, key=len, default=None)


def _noun(word: str) -> str | None:
    """Any verb can be one after a determiner: "have a go", "take a beating"."""
    if word == BACK:
        return word
    letter = wc.word_class(word)
    if not wc.is_content(word) or letter in wc.PARTICIPLE + wc.ADVERB:
        return None
    if word in _SELDOM_NOUNS or word in _INTERJECTIONS:
        return None
    lemmas = (
        [_MISSING_PLURALS[word]] if word in _MISSING_PLURALS else morphology.lemmas(word, "noun")
    )
    if lemmas or letter in wc.NOUNS + wc.GERUND:
        return min(lemmas, key=len, default=word if letter != wc.PLURAL else word.removesuffix("s"))
    return word if word in morphology.table().rows["verb"] and letter == wc.VERB else None


def _class(word: str, noun: str | None) -> str:
    letter = wc.CONJUNCTION if word in _INTERJECTIONS else wc.word_class(word)
    if letter in wc.ADJECTIVES:
        return NOUN_OR_ADJECTIVE if noun else wc.ADJECTIVE
    return wc.PLURAL if letter == wc.NOUN and noun and noun != word else letter
