"""Markup and typography inside running text, as edits that leave the words a reader would see."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from idiomspark.corpus.parsing import inline_tags
from idiomspark.corpus.parsing.broken_words import mend_words
from idiomspark.corpus.parsing.entities import character_of
from idiomspark.records import Edit

_SOFT_HYPHEN, _WORD_JOINER, _BYTE_ORDER_MARK = "\xad".encode(), "\u2060".encode(), b"\xef\xbb\xbf"
_LIGATURES = zip("ﬀﬁﬂﬃﬄﬅﬆſ", b"ff fi fl ffi ffl st st s".split(), strict=True)
_CHARACTERS = {sign.encode(): letters for sign, letters in _LIGATURES}
_CHARACTERS |= {_SOFT_HYPHEN: b"", _WORD_JOINER: b""}
_CHARACTER_SIGNS = b"\xef\xc5\xad\x81"  # each of them has one of these bytes
_LINK_TARGET = rb"""\((?:[^\s()]|\([^\s()]*+\)){1,2000}+(?: "[^"\n]{0,300}+")?\)"""

Match = re.Match[bytes]


class _Rule(NamedTuple):
    sign: int  # a byte that every match has; looking for it first spares most texts the pattern
    pattern: re.Pattern[bytes]
    edits: Callable[[Match], list[Edit]]


def _replace(replacement: Callable[[Match], bytes | None]) -> Callable[[Match], list[Edit]]:
    return lambda found: [] if (new := replacement(found)) is None else [Edit(*found.span(), new)]


def _entity(found: Match) -> bytes:
    character = character_of(found[1])
    return _CHARACTERS.get(character, character)


def _keep_label(found: Match) -> list[Edit]:
    return [Edit(found.start(), found.start(1), b""), Edit(found.end(1), found.end(), b"")]


def _link(found: Match) -> list[Edit]:
    if not re.search(rb"[/#]|\.\w", found[2]):
        return []  # "[he](sic)"
    if (
        found.string[found.start() - 1 : found.start()] == b"!"
    ):  # an image, whose label is not shown
        return [Edit(found.start() - 1, found.end(), b" ")]
    return _keep_label(found)


def _rule(sign: bytes, pattern: bytes, edits: Callable[[Match], list[Edit]]) -> _Rule:
    return _Rule(sign[0], re.compile(pattern, re.DOTALL), edits)


_DELETE = _replace(lambda _: b"")
_LETTERS = _replace(lambda found: _CHARACTERS[found[0]])
_TAG = _replace(inline_tags.replacement)
_RULES = (
    _rule(b"&", inline_tags.ESCAPED, _TAG),
    # Exports often escape twice: "&amp;#39;".
    _rule(
        b"&", rb"&(?:amp;)?(#\d{1,7}|#[xX][0-9A-Fa-f]{1,6}|[A-Za-z]\w{1,31});", _replace(_entity)
    ),
    _rule(b"<", inline_tags.UNSEEN, _DELETE),
    _rule(b"<", inline_tags.TAG, _TAG),
    _rule(b"]", rb"\[([^\[\]]{0,500}+)\](%b)" % _LINK_TARGET, _link),
    _rule(b"]", rb"\[\[(?:[^\[\]|\n]{1,200}+\|)?([^\[\]|\n]{1,200}+)\]\]", _keep_label),
    _rule(b"]", inline_tags.BBCODE, _DELETE),
    _rule(b"]", rb"\[(?<=[A-Za-z]\[)\d{1,3}\](?= )", _DELETE),  # a footnote's mark
    _rule(b"@", rb" @([-,.])@ ", _replace(lambda found: found[1])),  # as WikiText writes them
    _rule(b"\xad", rb"%b(?:[ \t]*+\r?\n[ \t]*+(?=\w))?" % _SOFT_HYPHEN, _DELETE),
    _rule(b"\x81", _WORD_JOINER, _DELETE),
    _rule(b"\xef", rb"\xef\xac[\x80-\x86]", _LETTERS),
    _rule(b"\xc5", "ſ".encode(), _LETTERS),
    _rule(b"\x1b", rb"\x1b\[[0-9;]{0,20}m", _DELETE),  # a terminal's colour code
)


def find_edits(data: bytes, is_wrapped: bool) -> list[Edit]:
    """The edits in order, none inside another."""
    edits = [Edit(0, len(_BYTE_ORDER_MARK), b"")] if data.startswith(_BYTE_ORDER_MARK) else []
    for sign, pattern, edits_of in _RULES:
        if sign in data:
            for found in pattern.finditer(data):
                edits += edits_of(found)
    edits += mend_words(data, is_wrapped)
    if len(edits) < 2:
        return edits
    kept: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
        if not kept or edit.start >= kept[-1].end:
            kept.append(edit)
    return kept


def plain_letters(data: bytes) -> bytes:
    """Without ligatures and soft hyphens, for a text that needs no offsets."""
    if any(sign in data for sign in _CHARACTER_SIGNS):
        for character, letters in _CHARACTERS.items():
            data = data.replace(character, letters)
    return data


def whole_words(data: bytes) -> bytes:
    """With the words joined that a line's end has cut, for a text that needs no offsets."""
    return apply_edits(data, sorted(mend_words(data, is_wrapped=False)))


def apply_edits(data: bytes, edits: Sequence[Edit]) -> bytes:
    if not edits:
        return data
    edited, done = bytearray(), 0
    for start, end, replacement in edits:
        edited += data[done:start]
        edited += replacement
        done = end
    return bytes(edited + data[done:])
