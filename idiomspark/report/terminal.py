"""Text for a terminal: free of control characters, and measured in columns."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import TextIO

# Control characters, line separators, and the marks that reorder text.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")
_JOINER = "\u200d"  # a cut through an emoji can leave one
_GUTTER = 5


def harmless(text: str) -> str:
    """The text on one line, with a space for each character that a terminal would obey."""
    return _CONTROLS.sub(" ", text)


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def width(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    # Between spaces, as it will stand: a mark at its edge may join one.
    return wcswidth(f" {text} ") - 2


def head(text: str, columns: int) -> str:
    """The start of the text, padded to exactly so many columns."""
    text = text[: 2 * columns].strip(_JOINER)
    while (excess := width(text) - columns) > 0:
        text = text[: -max(excess // 2, 1)].strip(_JOINER)
    return text + " " * -excess


def tail(text: str, columns: int) -> str:
    """The end of the text, padded in front to exactly so many columns."""
    text = text[max(len(text) - 2 * columns, 0) :].strip(_JOINER)
    while (excess := width(text) - columns) > 0:
        text = text[max(excess // 2, 1) :].strip(_JOINER)
    return " " * -excess + text


def side_by_side(blocks: Sequence[Sequence[str]], columns: int) -> Iterator[str]:
    """Puts as many blocks of lines in a row as fit, with a blank line above each row."""
    rows: list[list[tuple[Sequence[str], int]]] = []
    for block in blocks:
        size = max(map(width, block)) + _GUTTER
        if not rows or sum(taken for _, taken in rows[-1]) + size - _GUTTER > columns:
            rows.append([])
        rows[-1].append((block, size))
    for row in rows:
        yield ""
        for lines in zip_longest(*(block for block, _ in row), fillvalue=""):
            cells = zip(lines, row, strict=True)
            yield "".join(line + " " * (size - width(line)) for line, (_, size) in cells).rstrip()
