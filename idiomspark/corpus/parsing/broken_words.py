"""Words that a hyphen at a line's end, or a character without width, has cut in two."""

import re
from collections.abc import Iterator
from functools import lru_cache

from idiomspark.records import Edit

_WORD_END = re.compile(rb"(?P<hyphen>-?)(?P<letters>[A-Za-z]+)\Z")
_LONGEST_WORD = 40
_SUSPENDED = (b"and", b"or", b"to")  # "first- and second-class"
_REST = rb"(?=(?P<letters>[A-Za-z]++)(?P<hyphen>-?))"
_LINE_END = rb"[ \t]*+\r?\n[ \t\f]*+"
# A byte that a mark has, by which most texts are spared the search, and the mark's pattern.
# Whoever joined a text's lines before us may have left "bul- let".
_MARKS = [
    (sign[0], re.compile(mark + _REST))
    for sign, mark in (
        (b"-", rb"-(?<=[A-Za-z]-)(?:%b| (?=[a-z]))" % _LINE_END),
        (b"\x90", "‐".encode() + _LINE_END),
        (b"\xac", "¬".encode() + rb"\s{0,8}+"),  # as OCR programs write it
        (b"\x8b", "\u200b".encode()),
        (b"\x8c", "\u200c".encode()),
        (b"\x8d", "\u200d".encode()),
        (b"\xef", "\ufeff".encode()),
    )
]


def mend_words(data: bytes, is_wrapped: bool) -> Iterator[Edit]:
    for sign, pattern in _MARKS:
        for found in pattern.finditer(data) if sign in data else ():
            if (joint := _joint(found, is_wrapped)) is not None:
                yield Edit(*found.span(), joint)


def _joint(mark: re.Match[bytes], is_wrapped: bool) -> bytes | None:
    """What replaces the mark: nothing in "bul-let", a hyphen in "red-handed"; None to keep it."""
    before = _WORD_END.search(mark.string[max(mark.start() - _LONGEST_WORD, 0) : mark.start()])
    if not before:
        return None
    first, second = before["letters"], mark["letters"]
    if mark[0] == b"- ":  # as often a dash or a false start, so the first half must be no word
        is_cut = len(first) > 1 and second not in _SUSPENDED and not _is_word(first)
        return b"" if is_cut and _is_word(first + second) else None
    if _is_word(first + second):
        return b""
    if not is_wrapped or b"\n" not in mark[0] or second in _SUSPENDED:
        return None
    is_name = second.istitle() and not first.isupper()
    both_words = min(len(first), len(second)) > 2 and _is_word(first) and _is_word(second)
    return b"-" if before["hyphen"] or mark["hyphen"] or is_name or both_words else b""


@lru_cache(maxsize=1 << 14)
def _is_word(letters: bytes) -> bool:
    from idiomspark.text.english.morphology import table

    word = letters.decode().lower()
    return any(word in words for part in table() for words in part.values())
