"""Character references. Only fixed tables are used: nothing that a file declares is expanded."""

import re
from functools import lru_cache
from html import unescape
from html.entities import html5

from idiomspark.records import OMISSION

_REFERENCE = re.compile(rb"&(#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});")
_BNC_SGML = {
    b"bquo": "‘".encode(),
    b"equo": "’".encode(),
    b"ft": "′".encode(),
    b"ins": "″".encode(),
    b"rehy": b"-",
    b"shilling": b"/-",
    b"formula": OMISSION,
    b"frac17": b"1/7",
    b"frac19": b"1/9",
    b"frac47": b"4/7",
}


def decode_entities(text: bytes) -> bytes:
    """UTF-8 text with its known references replaced. Others stay as they are."""
    if b"&" not in text:
        return text
    # `find` reaches the rare & several times faster than a pattern does.
    parts: list[bytes] = []
    done, at = 0, -1
    while (at := text.find(b"&", at + 1)) >= 0:
        if reference := _REFERENCE.match(text, at):
            parts += (text[done:at], character_of(reference[1]))
            done = reference.end()
    return b"".join((*parts, text[done:]))


def decode_sgml_entities(text: bytes) -> bytes:
    return _REFERENCE.sub(lambda match: _BNC_SGML.get(match[1]) or character_of(match[1]), text)


@lru_cache(maxsize=4096)
def character_of(name: bytes) -> bytes:
    reference = f"&{name.decode()};"
    if not name.startswith(b"#") and reference[1:] not in html5:
        return reference.encode()
    character = unescape(reference)
    return b" " if character < " " else character.encode()
