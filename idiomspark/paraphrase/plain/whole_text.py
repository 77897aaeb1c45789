"""Puts a whole text in plain words, and keeps the rest of it as it is."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from idiomspark.paraphrase.plain.rewriter import sentence_start

_LINE_BREAK = re.compile(r"[ \t]*[\r\n]\s*")
_MOST_BLANKS = 200


class _Change(NamedTuple):
    start: int
    end: int
    text: str


def rewrite_text(text: str, rows: Iterable[Mapping[str, Any]]) -> str:
    """`rows` are those of `classify(text)`. Of two changes that overlap, the first is made."""
    pieces, done = [], 0
    for change in sorted(filter(None, (_change(text, row) for row in rows if row["plain"]))):
        if change.start >= done:
            pieces += [text[done : change.start], change.text]
            done = change.end
    return "".join([*pieces, text[done:]])


def _change(text: str, row: Mapping[str, Any]) -> _Change | None:
    """The difference between a row's `sentence` and its `plain`, placed in the user's text."""
    sentence, plain = row["sentence"], row["plain"]
    start = row["match_start"] - sentence_start(
        row["context"], sentence, row["match_start"], row["match_end"]
    )
    end = start + len(row["match_text"])
    same_before = _shared(sentence[:start], plain)
    same_after = _shared(sentence[end:][::-1], plain[same_before:][::-1])
    before, after = sentence[same_before:start], sentence[end : len(sentence) - same_after]
    # The user's text may have other white space between the same words.
    first = re.compile(rf"{_loosely(before)}\Z").search(
        text, max(row["doc_start"] - len(before) - _MOST_BLANKS, 0), row["doc_start"]
    )
    last = re.compile(_loosely(after)).match(text, row["doc_end"])
    if not first or not last:
        return None
    words = plain[same_before : len(plain) - same_after]
    for line_break in _LINE_BREAK.findall(text, first.start(), last.end())[:1]:
        words = line_break.join(words.rsplit(" ", 1))
    return _Change(first.start(), last.end(), words)


def _shared(one: str, other: str) -> int:
    """The length of their common start."""
    differences = (n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


def _loosely(words: str) -> str:
    return r"\s+".join(map(re.escape, words.split(" ")))
