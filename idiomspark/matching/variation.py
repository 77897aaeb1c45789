"""The ways in which a use can differ from its dictionary form, as bits."""

from functools import cache

NAMES = (
    "inflected",
    "determiner",
    "modified",
    "possessive",
    "object",
    "passive",
    "fronted",
    "particle",
    "auxiliary",
    "alternative",
    "spelling",
    "contracted",
    "hyphenated",
    "punctuation",
    "case",
    "swapped",
)
(
    INFLECTED,
    DETERMINER,
    MODIFIED,
    POSSESSIVE,
    OBJECT,
    PASSIVE,
    FRONTED,
    PARTICLE,
    AUXILIARY,
    ALTERNATIVE,
    SPELLING,
    CONTRACTED,
    HYPHENATED,
    PUNCTUATION,
    CASE,
    SWAPPED,
) = (1 << bit for bit in range(len(NAMES)))

# Not yet a change: "the" stands where an owner should, so "of" and the owner must follow.
OWNER_FOLLOWS = 1 << len(NAMES)

# Changes after which the words may well be a chance meeting.
LOOSE = DETERMINER | MODIFIED | PASSIVE | FRONTED | PARTICLE


@cache
def describe(changes: int) -> str:
    names = [name for bit, name in enumerate(NAMES) if changes >> bit & 1]
    return ",".join(names) or "canonical"
