"""The word lists by which the matcher reads dictionary forms and the words around a match."""

import re

from idiomspark.text.english.morphology import Forms


def _words(text: str) -> Forms:
    return frozenset(text.split())


# How dictionaries write their slots.
OBJECT_SLOTS = _words("someone somebody something sb sth")
OWNER_SLOTS = _words("your his her its their ones someones")
OWN_OWNER_SLOTS = _words("your ones one")  # the owner is the subject: "lose your temper"
# After these, "to" belongs to the idiom and is not a dictionary's infinitive marker.
FIXED_INFINITIVE = re.compile(
    r"to (say the|be (honest|fair|sure|frank)|tell the truth|put it|coin a|beat the band|die for"
    r"|name (but|a few)|top it|cap it|err is)"
)

LIGHT_VERBS = _words("have do get make take")
VERBS_WITHOUT_PASSIVE = _words("be go come fall")
DITRANSITIVE_VERBS = _words("give bring lend pay buy teach show")
MOVABLE_PARTICLES = _words("up down out off away back in on over")
# Prepositions that also stand without an object, as in "go under".
ADVERBIAL_PREPOSITIONS = _words("under off over through across along around round behind by in on")
QUANTITY_NOUNS = _words("few lot")
# Adverbs that can belong to the next word: "get even closer", "go straight home".
DEGREE_ADVERBS = _words("even straight far nowhere")

SUBJECTS = _words("i you he she we they one it")
OBJECTS = _words("me you him her us them ya")
OBJECTS_OR_SUBJECTS = _words("it you this that")
RELATIVES = _words("that which")
DROPPED_SUBJECTS = _words("i you it that there")  # "(I) beg your pardon"
_REFLEXIVES = _words(
    "myself yourself himself herself itself ourselves yourselves themselves oneself"
)
_NOT, _AND, _UNTIL = _words("not n't never"), _words("and & n"), _words("till until til")
# What else may stand for a word of a dictionary form.
EQUIVALENTS = {
    "yourself": _REFLEXIVES,
    "oneself": _REFLEXIVES,
    "not": _NOT,
    "n't": _NOT,
    "and": _AND,
    "&": _AND,
    "till": _UNTIL,
    "until": _UNTIL,
    "on": _words("upon onto"),
    "among": _words("amongst"),
    "towards": _words("toward"),
    "backwards": _words("backward"),
    "them": _words("em"),
    "em": _words("them"),
}
CLITIC_VERBS = {"'m": "be", "'re": "be", "'ve": "have", "'ll": "will", "'d": "would"}
ROUND = _words("round around")
# A saying keeps its subject and its verb, but can be shortened or told in the past.
SAYING_VERBS = dict.fromkeys(("is", "'s"), _words("is 's was")) | dict.fromkeys(
    ("are", "'re"), _words("are 're")
)
# Words that are written as one or as two.
SPLIT_WORDS = {"into": ("in", "to"), "onto": ("on", "to"), "cannot": ("can", "not")}
JOINED_WORDS = {parts: word for word, parts in SPLIT_WORDS.items()} | {("ca", "n't"): "cannot"}
# With "the" and "of" these are prepositions: "in the face of danger" is not "in danger's face".
COMPLEX_PREPOSITIONS = frozenset({("in", "face"), ("in", "place")})

HESITATIONS = _words("ah eh hmm mm mhm uhm umm")
EXPLETIVES = _words(
    "fucking fuckin bloody damn damned goddamn goddamned effing flipping freaking frigging "
    "friggin sodding blooming ruddy darn proverbial"
)
COUNTING_WORDS = _words(
    "all every each other several both either neither one two three four five six seven "
    "eight nine ten"
)
DEGREE_NOUNS = _words("bit lot")  # "a bit" and "a lot" are like "a little"
DISCOURSE_WORDS = _words("cos coz okay ok yep yup nah ooh aye hey please anyway mr mrs ms dr")
# Adjectives or adverbs by their class, but nouns after a noun: "at sea level".
COMPOUND_HEADS = _words("level front top side standard light model material official final")

# The words whose own preposition or particle it is, as in "rely on paper" or "turn out cold".
GOVERNORS = {
    "too": _words("not n't never"),  # "not too bad"
    "mean": _words("i"),  # "I mean, well"
    "out": _words("turn find point figure sort carry set check try start work rule single"),
    "up": _words("make pick set sign give open come"),
    "on": _words(
        "depend rely base focus concentrate insist comment impact effect emphasis dependent "
        "reliant reliance dependence information research spend impose influence"
    ),
    "in": _words(
        "interest involve involvement believe result invest investment increase decrease rise "
        "reduction decline change difference variation experience specialise specialize engage "
        "participate role growth improvement"
    ),
    "at": _words("look stare glance gaze aim smile laugh point"),
    "for": _words(
        "look ask wait search call arrange hope apply account responsible need demand vote award"
    ),
    "to": _words(
        "belong refer listen relate relation due according access lead respond response "
        "contribute add similar apply attention compare sentence"
    ),
    "of": _words("freedom lack kind sort type range number amount matter question because"),
    "with": _words("deal cope associate compare agree"),
}
