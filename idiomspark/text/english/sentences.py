"""Finds the sentence around a stretch of a short text. A scan uses `matching/windows.py`."""

import re

_SENTENCE_END = re.compile(
    r"[.!?](?<!\b[A-Z]\.)(?<!\b(?:Dr|Mr|Ms|St)\.)(?<!\bMrs\.)[\"')]*\s(?=[\"'( ]*[A-Z])|\n"
)


def sentence_around(text: str, start: int, end: int) -> tuple[int, int]:
    """The bounds of the sentence, or sentences, that hold `text[start:end]`."""
    left = 0
    for stop in _SENTENCE_END.finditer(text):
        if stop.end() <= start:
            left = stop.end()
        elif stop.start() >= end:
            return left, stop.end()
    return left, len(text)
