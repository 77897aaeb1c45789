"""The words of a match, and the few on either side of it."""

import re
from functools import lru_cache
from typing import NamedTuple

from idiomspark.text.english import wordclasses

_WORD = r"can(?=not\b)|\w+(?=n['’]t\b)|n['’]t\b|['’](?:s|ve|d|m|re|ll)\b|\w+"
WORD = re.compile(rf"{_WORD}|(?<=s)['’](?= )|[,&]", re.IGNORECASE)
TOKEN = re.compile(rf"{_WORD}|\S", re.IGNORECASE)
EDGE = ""  # stands for the start or the end of the sentence
_REMEMBERED_WORDS = 1 << 16


class Fit(NamedTuple):
    """What takes the place of a match, and of so many characters before and after it."""

    text: str
    left: int = 0
    right: int = 0


def folded(text: str) -> str:
    return text.lower().replace("’", "'")


def class_of(token: str) -> str:
    """The word class; any mark, and the sentence's edge, count as punctuation."""
    if token[-1:].isalnum():
        return wordclasses.word_classes().get(token, wordclasses.UNKNOWN)
    return wordclasses.PUNCTUATION


@lru_cache(_REMEMBERED_WORDS)
def tokens_of(chunk: str) -> tuple[str, ...]:
    """The tokens of a stretch without spaces, in lower case."""
    return tuple(TOKEN.findall(folded(chunk)))


def last_token(before: str) -> str:
    chunks = before.rsplit(None, 1)
    return tokens_of(chunks[-1])[-1] if chunks else EDGE


def first_token(after: str) -> str:
    chunks = after.split(None, 1)
    return tokens_of(chunks[0])[0] if chunks else EDGE


def tokens_back(before: str) -> list[str]:
    """Nearest first, and then `EDGE`."""
    tokens = [token for chunk in before.split() for token in tokens_of(chunk)]
    return [*reversed(tokens), EDGE]


def reach_back(before: str, token: str) -> int:
    """How many characters back the nearest such token begins."""
    found = [match for match in TOKEN.finditer(before) if folded(match[0]) == token]
    return len(before) - found[-1].start()


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
