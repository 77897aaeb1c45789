"""The words of a match, and the few on either side of it."""

import re
from functools import lru_cache
from typing import NamedTuple

from idiomspark.text.english import wordclasses as classes

_WORD = r"can(?=not\b)|\w+(?=n['’]t\b)|n['’]t\b|['’](?:s|ve|d|m|re|ll)\b|\w+"
WORD = re.compile(rf"{_WORD}|(?<=s)['’](?= )|[,&]", re.IGNORECASE)
TOKEN = re.compile(rf"{_WORD}|\S", re.IGNORECASE)
EDGE = ""  # stands for the start or the end of the sentence
ARTICLES = ("a", "an", "the")
_REMEMBERED_WORDS = 1 << 16
_PASSED = classes.ADVERB + classes.NEGATION + classes.FILLER


class Unfit(Exception):
    """The use cannot be put in plain words well."""


class Fit(NamedTuple):
    """What takes the place of a match, and of so many characters before it."""

    text: str
    reach: int = 0


def folded(text: str) -> str:
    return text.lower().replace("’", "'")


@lru_cache(_REMEMBERED_WORDS)
def class_of(token: str) -> str:
    """The word class; any mark, and the sentence's edge, count as punctuation."""
    return classes.word_class(token) if token[-1:].isalnum() else classes.PUNCTUATION


@lru_cache(_REMEMBERED_WORDS)
def tokens_of(chunk: str) -> tuple[str, ...]:
    """The tokens of a stretch without spaces, in lower case."""
    return tuple(TOKEN.findall(folded(chunk)))


def tokens_back(before: str) -> list[str]:
    """Nearest first, and then `EDGE`."""
    tokens = [token for chunk in before.split() for token in tokens_of(chunk)]
    return [*reversed(tokens), EDGE]


def governor(before: str, previous: str) -> str:
    """The nearest token that is no adverb: "is" in "is not really"."""
    if class_of(previous) not in _PASSED:
        return previous
    return next(token for token in tokens_back(before) if class_of(token) not in _PASSED)


def reach_back(before: str, token: str) -> int:
    """How many characters back the nearest such token begins."""
    found = [match for match in TOKEN.finditer(before) if folded(match[0]) == token]
    return len(before) - found[-1].start()


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
