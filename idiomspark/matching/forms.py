"""Reads a dictionary form into its words, each with the slots that stand before it."""

import re
from itertools import islice, pairwise, product
from typing import NamedTuple

from idiomspark.matching.roles import Word, assign_roles, is_base_verb, is_verb
from idiomspark.text.english import grammar
from idiomspark.text.english import wordclasses as wc
from idiomspark.text.english.commonness import RARE, rarity
from idiomspark.text.english.wordclasses import is_content, word_class

MAX_WORDS = 40
MAX_WORDINGS = 32
_MARKS = frozenset(",-—'\"(:/.!?;")
_JOINING_MARKS = frozenset("-'\"")
_NEVER_OWNED = wc.ARTICLES + wc.PREPOSITIONS + wc.PARTICLE
_LONG_WORD = 9  # letters; so long a word seldom meets the others by chance
# By an entry's `literal` rating: the most that two words' rarities add up to in an everyday phrase.
_EVERYDAY_RARITY = {"never": 1, "rare": 1, "sometimes": 2, "often": 2, "mostly": 2}
_TELLING = 5  # words and their rarities, added up


class Usage(NamedTuple):
    """What the lexicon says of a wording, besides its words. A bare list says nothing."""

    parts_of_speech: frozenset[str] = frozenset()
    literal: str | None = None
    hyphenated: bool = False
    unspaced: bool = False

    @property
    def seldom_literal(self) -> bool:
        return self.literal in ("never", "rare")

    @property
    def often_literal(self) -> bool:
        return self.literal in ("often", "mostly")

    @property
    def never_a_verb(self) -> bool:
        return bool(self.parts_of_speech) and "verb" not in self.parts_of_speech


class Form:
    """A wording's words, and how surely they are the idiom when they meet.

    weak      one content word: "on board"
    everyday  two at most, and common ones: "do time", "open doors"
    saying    an everyday clause with no noun phrase to open it: "never mind", "you said it"
    telling   many words or rare ones, which stay recognisable however they are bent
    """

    __slots__ = ("everyday", "saying", "telling", "usage", "weak", "words")

    def __init__(self, words: list[Word], usage: Usage) -> None:
        self.words, self.usage = words, usage
        content = [word.text for word in words if word.content]
        rarities = sum(map(rarity, content))
        self.weak = sum((w.content or w.verb) + (len(w.text) >= _LONG_WORD) for w in words) < 2
        self.everyday = (
            len(content) <= 2
            and len(words) <= 4
            and rarities <= _EVERYDAY_RARITY.get(usage.literal or "", -1)
        )
        self.saying = (
            len(words) <= 3
            and len(content) <= 1
            and rarities < RARE
            and usage.parts_of_speech == {"clause"}
            and not words[0].determiner
        )
        self.telling = len(content) > 1 and rarities + len(words) > _TELLING


def spell_out(form: str) -> list[str]:
    """The wordings of "(as) good as gold" or "beat about/around the bush"."""
    if not re.search("[()/_]", form):
        return [form]
    choices = []
    for part in re.findall(r"\([^()]*\)|[^\s()]+", form.replace("_", " ")):
        optional = part.startswith("(")
        options = (part[1:-1] if optional else part).split("/")
        choices.append([*filter(None, options), *([""] if optional else [])] or [""])
    return [" ".join(filter(None, words)) for words in islice(product(*choices), MAX_WORDINGS)]


def parse(tokens: list[str], usage: Usage) -> Form:
    """Raises ValueError, with the cause, for a form that cannot be matched."""
    if "@" in tokens:
        raise ValueError("'@' marks blanked text, which no match may cross")
    if any(wc.CLOSED_CLASS.get(a) == wc.BARRIER and b not in _MARKS for a, b in pairwise(tokens)):
        raise ValueError("it runs over a sentence end, which no match may cross")
    if not usage.never_a_verb:
        tokens = _without_infinitive_marker(tokens)
    words = _attach_slots(tokens)
    if len(words) == 1 and words[0].has_article:  # "the works" needs its article
        words = [Word("the" if words[0].determiner == wc.DEFINITE else "a"), Word(words[0].text)]
    if len(words) < 2 and not any(word.content for word in words):
        raise ValueError("it has no content word to look for")
    if len(words) == 1 and tokens[-1] in grammar.OBJECT_SLOTS and rarity(words[0].text) < 2:
        raise ValueError("it is one common word and a slot, so every use of the word would match")
    if len(words) > MAX_WORDS:
        raise ValueError(f"it has more than {MAX_WORDS} words besides articles")
    if any(word.letter == wc.BARRIER for word in words):
        raise ValueError("it holds a line break, which no match may cross")
    assign_roles(words, usage.never_a_verb, "verb" in usage.parts_of_speech)
    if usage.unspaced and usage.never_a_verb and len(words) > 2:
        words[0].verb = False  # "get-up-and-go" has no past tense
    return Form(words, usage)


def _without_infinitive_marker(tokens: list[str]) -> list[str]:
    marked = len(tokens) > 2 and tokens[0] == "to" and is_base_verb(tokens[1])
    return tokens[1:] if marked and not grammar.FIXED_INFINITIVE.match(" ".join(tokens)) else tokens


def _attach_slots(tokens: list[str]) -> list[Word]:
    words: list[Word] = []
    determiner, own, objects, comma = "", False, 0, False
    last = max((index for index, token in enumerate(tokens) if token not in _MARKS), default=0)
    owner_mark = -1
    for index, (token, following) in enumerate(pairwise([*tokens, ""])):
        if index == owner_mark:
            continue
        if token in _MARKS:
            comma |= token not in _JOINING_MARKS
        elif following == "'s" and (token in grammar.OBJECT_SLOTS or token == "one"):
            determiner, own, owner_mark = wc.POSSESSIVE, token == "one", index + 1
        elif token in grammar.OBJECT_SLOTS and (words or _opening_is_slot(tokens[index:])):
            objects += 1
        elif token in grammar.OWNER_SLOTS and index < last and _can_be_owned(following):
            determiner, own = wc.POSSESSIVE, token in grammar.OWN_OWNER_SLOTS
        elif word_class(token) in wc.ARTICLES and index < last and not determiner:
            determiner = word_class(token)
        else:
            words.append(Word(token, determiner, own, objects, comma))
            determiner, own, objects, comma = "", False, 0, False
    return words


def _opening_is_slot(tokens: list[str]) -> bool:
    """In "something in the water" it is a word: without it, too little would be left."""
    slot, *rest = tokens
    if slot == "something" and rest and sum(map(is_content, rest)) < 2:
        return False
    return not rest or not is_content(rest[0]) or is_verb(rest[0])


def _can_be_owned(text: str) -> bool:
    return text == "back" or word_class(text) not in _NEVER_OWNED
