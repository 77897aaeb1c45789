"""Finds the pairs of a block: a noun, and the verb, preposition or adjective that it goes with.

A pair is one integer. From its highest bits down: the shape, the link (the "to" of "come to
grips"), the number of the first word, and the number of the noun.
"""

from typing import Generic, NamedTuple, TypeVar

import numpy as np

from idiomspark.discovery.block import TaggedBlock
from idiomspark.discovery.phrases import OPENS_PHRASE, PASSIVE, read_phrases
from idiomspark.discovery.words import NONE, NOUN_OR_ADJECTIVE, NUMBER, among
from idiomspark.text.english import wordclasses as wc
from idiomspark.text.normalise import Indices

SHAPES = ("verb-noun", "verb-preposition-noun", "preposition-noun", "adjective-noun")
VERB_NOUN, VERB_PREPOSITION_NOUN, PREPOSITION_NOUN, ADJECTIVE_NOUN = range(len(SHAPES))
VERB_SHAPES = (VERB_NOUN, VERB_PREPOSITION_NOUN)
NOUN_BITS, LINK_SHIFT, SHAPE_SHIFT = 32, 52, 60
NOUN_MASK, WORD_MASK = (1 << NOUN_BITS) - 1, (1 << LINK_SHIFT) - (1 << NOUN_BITS)

_BEFORE_NOUNS = among(
    wc.ARTICLES + wc.POSSESSIVE + wc.QUANTIFIER + wc.ADJECTIVE + wc.DEMONSTRATIVE + NUMBER
)
_BEFORE_VERBS = among(wc.TO + wc.AUXILIARY + wc.NEGATION + wc.SUBJECT + wc.PRONOUN + wc.RELATIVE)
_ONLY_VERBS = among(wc.VERB + wc.PARTICIPLES + wc.FUNCTION_VERBS)
_BEFORE_GERUNDS_ALONE = among(wc.PREPOSITION + wc.OF + wc.BE + wc.GET)
_OPENS_OBJECT = among(wc.ARTICLES + wc.POSSESSIVES + wc.DEMONSTRATIVE + wc.OBJECT)
_RECIPIENTS, _ARTICLES = among(wc.OBJECT + wc.PRONOUN + wc.HER), among(wc.ARTICLES)
_AUXILIARIES, _NOUNS = among(wc.AUXILIARIES), among(wc.NOUNS)
_IN_VERB_GROUP = among(wc.AUXILIARIES + wc.NEGATION + wc.ADVERB + wc.APOSTROPHE_S)
_PREPOSITIONS = among(wc.PREPOSITION + wc.TO)  # "of" ties its noun to the noun before it
_ADJECTIVES = among(wc.ADJECTIVE + NOUN_OR_ADJECTIVE)
_LONGEST_VERB_GROUP = 4  # "will not have been"


class Pairs(NamedTuple):
    """Item i of each array is about use i."""

    pair: np.ndarray
    pattern: np.ndarray
    word: Indices  # the token of the verb, preposition or adjective
    noun: Indices

    def where(self, kept: np.ndarray) -> "Pairs":
        return Pairs(*(column[kept] for column in self))


_Integers = TypeVar("_Integers", int, np.ndarray)


class Parts(NamedTuple, Generic[_Integers]):
    shape: _Integers
    link: _Integers
    word: _Integers
    noun: _Integers


def parts_of(pair: _Integers) -> Parts[_Integers]:
    link = (pair & (1 << SHAPE_SHIFT) - 1) >> LINK_SHIFT
    return Parts(pair >> SHAPE_SHIFT, link, (pair & WORD_MASK) >> NOUN_BITS, pair & NOUN_MASK)


def find_pairs(block: TaggedBlock) -> Pairs:
    verbs = np.flatnonzero(block.words.verb.take(block.rows))
    active = verbs[_is_active_verb(block, verbs)]
    shapes = (
        _objects(block, active),
        _passive_subjects(block, verbs),
        _linked_objects(block, active),
        _prepositional_objects(block),
        _modified_nouns(block),
    )
    found = Pairs(*map(np.concatenate, zip(*shapes, strict=True)))
    found = found.where(np.flatnonzero(found.noun))
    noun = block.words.noun_numbers(block.rows[found.noun], block.tokens.key[found.noun])
    sizes = block.tokens.end[found.noun] - block.tokens.start[found.noun]
    odd = block.is_capitalised(found.noun) | (sizes < 2) | (noun == NONE)
    odd |= block.is_hyphenated(found.noun) | block.is_hyphenated(found.word)
    found = found._replace(pair=found.pair | noun)
    return found.where(np.flatnonzero(~odd & block.is_owned(found.noun)))


def _heads(shape: int, words: np.ndarray, links: np.ndarray | int = 0) -> np.ndarray:
    linked = np.asarray(links, np.int64) << LINK_SHIFT
    return shape << SHAPE_SHIFT | linked | words.astype(np.int64) << NOUN_BITS


def _is_active_verb(block: TaggedBlock, verbs: Indices) -> np.ndarray:
    """Most verbs can be nouns too, and the words on both sides have to tell."""
    classes = block.classes
    own, after = classes[verbs], classes[verbs + 1]
    before = classes[verbs - 1 - (classes[verbs - 1] == ord(wc.ADVERB))]
    is_gerund = own == ord(wc.GERUND)
    is_likely = _ONLY_VERBS[own] | _BEFORE_VERBS[before] | _OPENS_OBJECT[after]
    return is_likely & ~_BEFORE_NOUNS[before] & (is_gerund | ~_BEFORE_GERUNDS_ALONE[before])


def _objects(block: TaggedBlock, verbs: Indices) -> Pairs:
    classes = block.classes
    has_recipient = _RECIPIENTS[classes[verbs + 1]] & _ARTICLES[classes[verbs + 2]]
    starts = verbs + 1 + has_recipient
    is_open = OPENS_PHRASE[classes[starts]]
    # "had cut", "did work": the auxiliary of a verb that could be a noun.
    could_be_verb = block.words.verb[block.rows[starts]] != NONE
    is_auxiliary = _AUXILIARIES[classes[verbs]] & could_be_verb
    kept = is_open & ~(is_auxiliary & (classes[starts] != ord(wc.PLURAL)))
    verbs, starts = verbs[kept], starts[kept]
    noun, pattern = read_phrases(block, starts)
    noun[(noun == starts) & block.words.is_complement[block.rows[noun]]] = 0
    noun[_AUXILIARIES[classes[noun + 1]]] = 0  # a subject: "think the man is"
    return Pairs(_heads(VERB_NOUN, block.words.verb[block.rows[verbs]]), pattern, verbs, noun)


def _passive_subjects(block: TaggedBlock, verbs: Indices) -> Pairs:
    classes = block.classes
    verbs = verbs[block.words.is_participle[block.rows[verbs]]]
    before = verbs - 1 - (classes[verbs - 1] == ord(wc.ADVERB))
    is_passive = classes[before] == ord(wc.BE)
    verbs, noun = verbs[is_passive], before[is_passive]
    for _ in range(_LONGEST_VERB_GROUP):
        noun = noun - _IN_VERB_GROUP[classes[noun]]
    noun *= _NOUNS[classes[noun]] | (classes[noun] == ord(NOUN_OR_ADJECTIVE))
    heads = _heads(VERB_NOUN, block.words.verb[block.rows[verbs]])
    return Pairs(heads, np.full(len(verbs), PASSIVE, np.uint8), verbs, noun)


def _linked_objects(block: TaggedBlock, verbs: Indices) -> Pairs:
    links = block.words.link[block.rows[verbs + 1]]
    kept = (links != NONE) & ~_is_infinitive(block, verbs + 1)
    verbs, links = verbs[kept], links[kept]
    noun, pattern = read_phrases(block, verbs + 2)
    heads = _heads(VERB_PREPOSITION_NOUN, block.words.verb[block.rows[verbs]], links)
    return Pairs(heads, pattern, verbs, noun)


def _prepositional_objects(block: TaggedBlock) -> Pairs:
    prepositions = np.flatnonzero(_PREPOSITIONS.take(block.classes))
    prepositions = prepositions[~_is_infinitive(block, prepositions)]
    noun, pattern = read_phrases(block, prepositions + 1)
    return Pairs(_heads(PREPOSITION_NOUN, block.rows[prepositions]), pattern, prepositions, noun)


def _is_infinitive(block: TaggedBlock, tokens: Indices) -> np.ndarray:
    following = block.rows[tokens + 1]
    return (block.classes[tokens] == ord(wc.TO)) & (block.words.verb[following] == following)


def _modified_nouns(block: TaggedBlock) -> Pairs:
    """The pattern is that of the whole phrase, from a determiner just before the adjective."""
    classes = block.classes
    adjectives = np.flatnonzero(block.words.adjective.take(block.rows))
    adjectives = adjectives[OPENS_PHRASE[classes[adjectives + 1]]]
    noun, pattern = read_phrases(block, adjectives - _OPENS_OBJECT[classes[adjectives - 1]])
    noun *= noun == adjectives + 1
    return Pairs(_heads(ADJECTIVE_NOUN, block.rows[adjectives]), pattern, adjectives, noun)
