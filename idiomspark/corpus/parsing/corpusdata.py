"""The marks in COCA, COHA, GloWbE, NOW and iWeb text, whichever form it came in."""

import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from idiomspark.corpus.parsing.entities import decode_entities
from idiomspark.records import OMISSION

_DELETED = 0
_SPACE, _NEWLINE = 32, 10
_HASH = re.compile(rb'#(?<=[ \n.!?"]#)(?:(?<![A-Za-z] #)|(?! \d))(?: |$)')
_TOO_LONG = re.compile(rb"\*\*\d+;\d+;TOOLONG")
_BOILERPLATE = re.compile(rb"@qwx\d+")
_TURN = re.compile(rb" (?:qwq (?=@ ?!)|(?=@![A-Za-z]))")


def clean_texts(
    data: bytes, spans: Sequence[tuple[int, int]], to_utf8: Callable[[bytes], bytes]
) -> Iterator[bytes]:
    """The text of each span of a block of space-separated tokens."""
    codes = np.frombuffer(b"".join((b" ", data, b"    ")), np.uint8).copy()
    controls = np.flatnonzero(codes < _SPACE)
    codes[controls[codes[controls] != _NEWLINE]] = _SPACE
    tags = _break_at_tags(codes)
    has_speakers = _has_speakers(codes)
    edges = np.array(spans, np.int64).reshape(-1, 2)
    # Magazine texts have one <p> at the very end, which says nothing about their paragraphs.
    tagged = (tags.searchsorted(edges[:, 1] - 8) > tags.searchsorted(edges[:, 0])).tolist()
    view = codes[1:].data
    for (start, end), has_tags in zip(spans, tagged, strict=True):
        text = to_utf8(bytes(view[start:end]).replace(b"\0", b""))
        if not has_tags and b"#" in text:
            text = b"\n".join(map(bytes.strip, _HASH.split(b" " + text.rstrip())))
        if b"*" in text:
            text = _TOO_LONG.sub(OMISSION, text)
        if has_speakers:
            text = _TURN.sub(b"\n", _BOILERPLATE.sub(OMISSION, text))
        yield decode_entities(text).strip()


def _break_at_tags(codes: np.ndarray) -> np.ndarray:
    """Turn each <p> and <h>, with the spaces round it, into a line feed. Returns where."""
    at = np.flatnonzero(codes == ord("<"))
    letter = codes[at + 1] | 32
    at = at[((letter == ord("p")) | (letter == ord("h"))) & (codes[at + 2] == ord(">"))]
    for side in (at - 1, at + 3):
        codes[side[codes[side] == _SPACE]] = _DELETED
    codes[at] = _NEWLINE
    codes[at + 1] = codes[at + 2] = _DELETED
    return at


def _has_speakers(codes: np.ndarray) -> bool:
    """Whether `@!`, `@q` or `q @ !` occurs; quicker than searching each text."""
    at = np.flatnonzero(codes == ord("@"))
    after = codes[at + 1]
    spaced = (codes[at + 2] == ord("!")) & (codes[at - 2] == ord("q"))
    return bool(((after == ord("!")) | (after == ord("q")) | spaced).any())
