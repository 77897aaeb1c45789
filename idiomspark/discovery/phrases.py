"""Reads simple noun phrases from word classes, for a whole array of starting places at once.

    the  political  beans  ,      a determiner, modifiers, and the last noun as the head
    her  brother  's  leg  and    a genitive starts the phrase afresh, as a possessive

Each gets one of Fazly's patterns:

    determiner   none  a, an  the  this, that  my, 's  other
    singular       1     2     3       4         5      10
    plural         6    10     7       8         9      10       passive: 11
"""

from typing import NamedTuple

import numpy as np

from idiomspark.discovery.block import TaggedBlock
from idiomspark.discovery.words import NONE, NOUN_OR_ADJECTIVE, NUMBER, among
from idiomspark.text.english import wordclasses as wc
from idiomspark.text.normalise import Indices

PATTERNS, OTHER, PASSIVE = 11, 10, 11
POSSESSIVE_PATTERNS = (5, 9)
_LONGEST = 7  # tokens
_BY_DETERMINER = {  # singular, plural
    "": (1, 6),
    wc.INDEFINITE: (2, OTHER),
    wc.DEFINITE: (3, 7),
    wc.DEMONSTRATIVE + wc.THAT: (4, 8),
    wc.POSSESSIVES + wc.APOSTROPHE_S: (5, 9),
    wc.QUANTIFIER + NUMBER: (OTHER, OTHER),
}
_DETERMINER = sum(kind * among(letters) for kind, letters in enumerate(_BY_DETERMINER))
_PATTERN = np.array([*_BY_DETERMINER.values()], np.uint8)
_BARE, _POSSESSIVE, _QUANTIFIER = 0, 4, 5

# How far a phrase has come.
_START, _DETERMINED, _MODIFIED, _NOUN, _PLURAL, _ENDED = range(6)
_OPENERS = wc.DETERMINERS + wc.THAT + NUMBER
_ADJECTIVES = wc.ADJECTIVE + NOUN_OR_ADJECTIVE
_NOUN_STEPS = {wc.NOUN: _NOUN, wc.PLURAL: _PLURAL}
_INSIDE = _NOUN_STEPS | {_ADJECTIVES: _MODIFIED}
_STEPS = {
    _START: _INSIDE | {_OPENERS: _DETERMINED},
    _DETERMINED: _INSIDE
    | {
        wc.QUANTIFIER + NUMBER + wc.ADVERB: _DETERMINED,
        wc.PARTICIPLES: _MODIFIED,
        wc.VERB: _NOUN,
    },
    _MODIFIED: _INSIDE | {wc.APOSTROPHE_S: _DETERMINED},
    _NOUN: _NOUN_STEPS | {wc.APOSTROPHE_S: _DETERMINED},
    _PLURAL: {wc.APOSTROPHE_S: _DETERMINED},
}
_NEXT = np.full((_ENDED, 128), _ENDED, np.uint8)
for _state, _steps in _STEPS.items():
    for _letters, _target in _steps.items():
        _NEXT[_state, among(_letters)] = _target
OPENS_PHRASE = _NEXT[_START] != _ENDED


class Phrases(NamedTuple):
    noun: Indices  # the head's token; 0 where no phrase starts
    pattern: np.ndarray


def read_phrases(block: TaggedBlock, starts: Indices) -> Phrases:
    noun, determiner = np.zeros(len(starts), np.intp), np.zeros(len(starts), np.intp)
    going, at = np.arange(len(starts)), starts
    state = np.full(len(starts), _START, np.uint8)
    for step in range(_LONGEST):
        letter = block.classes.take(at)
        state = _NEXT[state, letter]
        kept = np.flatnonzero(state != _ENDED)
        going, at, state, letter = going[kept], at[kept], state[kept], letter[kept]
        kind = np.take(_DETERMINER, letter)
        # In "his own way" and "the two sides", the first determiner counts.
        decides = (kind != _BARE) & ((step == 0) | (kind == _POSSESSIVE))
        determiner[going[decides]] = kind[decides]
        noun[going[kind == _POSSESSIVE]] = 0
        row = block.rows.take(at)
        can_be_noun = (block.words.noun.take(row) != NONE) | (row == block.words.index.absent)
        is_head = can_be_noun & (state != _DETERMINED)
        noun[going[is_head]] = at[is_head]
        at = at + 1
    is_plural = block.classes.take(noun) == ord(wc.PLURAL)
    return Phrases(noun, _PATTERN[determiner, is_plural.view(np.uint8)])
