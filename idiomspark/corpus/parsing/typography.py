"""Markup and typography inside running text, as edits that leave the words a reader would see."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from idiomspark.corpus.parsing.entities import character_of
from idiomspark.records import Edit

_SOFT_HYPHEN, _WORD_JOINER, _BYTE_ORDER_MARK = "\xad".encode(), "\u2060".encode(), b"\xef\xbb\xbf"
_LIGATURES = zip("ﬀﬁﬂﬃﬄﬅﬆ", b"ff fi fl ffi ffl st st".split(), strict=True)
_CHARACTERS = {sign.encode(): letters for sign, letters in _LIGATURES}
_CHARACTERS |= {_SOFT_HYPHEN: b"", _WORD_JOINER: b""}

# Only HTML's own names count, since "a <b and c> d" and "<nick>" are text.
_INLINE = (
    b"a abbr b big cite code del em font i ins mark q s small span strike strong sub sup tt u wbr"
)
_SPACING = b"img td th"
_BLOCK = (
    b"article aside blockquote body center dd div dl dt figcaption figure footer h1 h2 h3 h4 h5 h6"
    b" head header hr html li nav ol p pre section table tbody thead title tr ul"
)
_TAGS = {
    **dict.fromkeys(_INLINE.split(), b""),
    **dict.fromkeys(_SPACING.split(), b" "),
    **dict.fromkeys(_BLOCK.split(), b"\n\n"),
    b"br": b"\n",
}
_ATTRIBUTES = rb"""(?:\s++[\w:-]++=(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]++)[^<>]{0,2000}+)?"""
_LINK_TARGET = rb"""\((?:[^\s()]|\([^\s()]*+\)){1,2000}+(?: "[^"\n]{0,300}+")?\)"""
_WORD_END = re.compile(rb"(-?)([A-Za-z]+)\Z")
_LONGEST_WORD = 40
_SUSPENDED = (b"and", b"or", b"to")  # "first- and second-class"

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


def _tag(found: Match) -> bytes | None:
    name, following = found[1].lower(), found.string[found.end() : found.end() + 4]
    if name == b"br" and following.lstrip()[:1].islower():
        return b" "  # a line break inside a sentence
    return _TAGS.get(name)


def _link(found: Match) -> list[Edit]:
    if not re.search(rb"[/#]|\.\w", found[2]):
        return []  # "[he](sic)"
    return [Edit(found.start(), found.start(1), b""), Edit(found.end(1), found.end(), b"")]


def _rule(sign: bytes, pattern: bytes, edits: Callable[[Match], list[Edit]]) -> _Rule:
    return _Rule(sign[0], re.compile(pattern, re.DOTALL), edits)


_DELETE = _replace(lambda _: b"")
_SCRIPT = rb"<(?:!--.{0,4000}?-->|(?i:(script|style)\b[^<>]*+>(?:[^<]++|<(?!/?\1))*+</\1>))"
_RULES = (
    _rule(b"&", rb"&(?:amp;)?lt;/?(\w{1,10}) ?/?&(?:amp;)?gt;", _replace(_tag)),
    # Exports often escape twice: "&amp;#39;".
    _rule(
        b"&", rb"&(?:amp;)?(#\d{1,7}|#[xX][0-9A-Fa-f]{1,6}|[A-Za-z]\w{1,31});", _replace(_entity)
    ),
    _rule(b"<", _SCRIPT, _DELETE),
    _rule(b"<", rb"</?(\w{1,10})%b\s*+/?>" % _ATTRIBUTES, _replace(_tag)),
    _rule(b"]", rb"\[([^\[\]]{0,500}+)\](%b)" % _LINK_TARGET, _link),
    _rule(b"@", rb" @([-,.])@ ", _replace(lambda found: found[1])),  # as WikiText writes them
    _rule(b"\xad", rb"%b(?:[ \t]*+\r?\n[ \t]*+(?=\w))?" % _SOFT_HYPHEN, _DELETE),
    _rule(b"\x81", _WORD_JOINER, _DELETE),
    _rule(b"\xef", rb"\xef\xac[\x80-\x86]", _replace(lambda found: _CHARACTERS[found[0]])),
    _rule(b"\x1b", rb"\x1b\[[0-9;]{0,20}m", _DELETE),  # a terminal's colour code
)
_LINE_END_HYPHEN = re.compile(rb"-(?<=[A-Za-z]-)[ \t]*+\r?\n[ \t]*+(?=([A-Za-z]++)(-?))")


def find_edits(data: bytes, is_wrapped: bool) -> list[Edit]:
    """The edits in order, none inside another."""
    edits = [Edit(0, len(_BYTE_ORDER_MARK), b"")] if data.startswith(_BYTE_ORDER_MARK) else []
    for sign, pattern, edits_of in _RULES:
        if sign in data:
            for found in pattern.finditer(data):
                edits += edits_of(found)
    if ord("\n") in data:
        for found in _LINE_END_HYPHEN.finditer(data):
            if (hyphen := _broken_word(found, is_wrapped)) is not None:
                edits.append(Edit(*found.span(), hyphen))
    if len(edits) < 2:
        return edits
    kept: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
        if not kept or edit.start >= kept[-1].end:
            kept.append(edit)
    return kept


def plain_letters(data: bytes) -> bytes:
    """Without ligatures and soft hyphens, for a text that needs no offsets."""
    for sign, letters in _CHARACTERS.items() if not data.isascii() else ():
        data = data.replace(sign, letters)
    return data


def apply_edits(data: bytes, edits: Sequence[Edit]) -> bytes:
    if not edits:
        return data
    edited, done = bytearray(), 0
    for start, end, replacement in edits:
        edited += data[done:start]
        edited += replacement
        done = end
    return bytes(edited + data[done:])


def _broken_word(found: Match, is_wrapped: bool) -> bytes | None:
    """What stands for a hyphen and a line end: nothing in "bul-let", a hyphen in "red-handed"."""
    before = _WORD_END.search(found.string[max(found.start() - _LONGEST_WORD, 0) : found.start()])
    assert before
    (earlier_hyphen, first), (second, later_hyphen) = before.groups(), found.groups()
    if _is_word(first + second):
        return b""
    if not is_wrapped or second in _SUSPENDED:
        return None
    is_name = second.istitle() and not first.isupper()
    both_words = min(len(first), len(second)) > 2 and _is_word(first) and _is_word(second)
    return b"-" if earlier_hyphen or later_hyphen or is_name or both_words else b""


@lru_cache(maxsize=1 << 14)
def _is_word(letters: bytes) -> bool:
    from idiomspark.text.english.morphology import table

    word = letters.decode().lower()
    return any(word in words for part in table() for words in part.values())
