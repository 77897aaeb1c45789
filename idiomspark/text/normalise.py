"""Rewrites UTF-8 in place so that tokens can be cut by comparing bytes with a space.

The result has the length of the input, so offsets carry over. Word bytes are above `SPACE`,
and each punctuation mark is one code below it. Letters are lower case, which frees the
capitals to mark clitics: "didn't", "did n't" and "didn’t" all become `did` and `T`.
"""

import re
import unicodedata
from functools import cache

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Indices = NDArray[np.intp]

STOP, EXCLAMATION, QUESTION, COMMA, HYPHEN, APOSTROPHE, QUOTE, DASH, BRACKET = range(1, 10)
PARAGRAPH, COLON, SEMICOLON, BLANK, SYMBOL, AMPERSAND = range(10, 16)
DOCUMENT, OMITTED, SENTENCE, SPACE = range(29, 33)
PADDING = 8  # spaces on both sides, so that eight bytes can be loaded anywhere

MARKS = {
    STOP: ".…",
    EXCLAMATION: "!",
    QUESTION: "?",
    COMMA: ",",
    HYPHEN: "-‐‑",
    APOSTROPHE: "'`’‘ʼ´′",
    QUOTE: '"“”„«»*_~',
    DASH: "—–―",
    BRACKET: "()[]{}",
    PARAGRAPH: "\n",
    COLON: ":",
    SEMICOLON: ";",
    BLANK: "@",
    SYMBOL: "/",
    AMPERSAND: "&",
    DOCUMENT: "\x1d",
    OMITTED: "\x1e",
    SENTENCE: "\x1f",
}
CLITICS = {"'s": "S", "'d": "D", "'m": "M", "'re": "Re", "'ve": "Ve", "'ll": "Ll", "n't": "T"}
_TITLES = (b"mr", b"mrs", b"ms", b"dr", b"prof", b"st", b"vs")
_ENDINGS = b"com org net edu gov htm php asp jpg jpe png gif pdf".split()  # of hosts and files
_ENDING_CODES = np.array([int.from_bytes(ending, "little") for ending in _ENDINGS], np.uint64)
_ADDRESS = re.compile(
    rb"(?<![\w.-])(?:(?:[a-z]{2,5}://|www\.|(?:[a-z\d-]++\.)+(?:[a-z]{2}|info|%(ending)b)/"
    rb"|/[\w.-]++/)[!#-;=?-\[\]-~]*[\w/]|\w[\w.@/-]*\.(?:%(ending)b)[lxg]?\b)"
    % {b"ending": b"|".join(_ENDINGS)},
    re.IGNORECASE,
)
_LONGEST_HOST = 80
_CODES = {mark: code for code, marks in MARKS.items() for mark in marks}


@cache
def _code(point: int) -> int:
    """The code of a character, or 0 for part of a word."""
    character = chr(min(point, 0x10FFFF))
    category = unicodedata.category(character)
    if character in _CODES:
        return _CODES[character]
    if category[0] in "LMN" and not 0xFE00 <= point <= 0xFE0F:
        return 0
    return SPACE if category[0] == "Z" or category in ("Cc", "Cf", "Mn") else SYMBOL


_TABLE = bytes(_code(byte) or ord(chr(byte).lower()) for byte in range(128)) + bytes(
    range(128, 256)
)


def normalise(data: bytes) -> tuple[Bytes, Indices]:
    """Returns the rewritten bytes, padded, and the offsets where a word was split in two."""
    padded = b"".join((b" " * PADDING, data, b" " * PADDING))
    raw = np.frombuffer(padded, np.uint8)
    text = np.frombuffer(bytearray(padded).translate(_TABLE), np.uint8)
    if not data.isascii():
        _rewrite_non_ascii(text)
    _keep_addresses_whole(text, padded)
    marks = np.flatnonzero(text <= APOSTROPHE)
    codes = text[marks]
    joins = [
        _split_clitics(text, raw, marks[codes == APOSTROPHE]),
        _open_compounds(text, raw, marks[codes == HYPHEN]),
        _drop_inner_stops(text, raw, marks[codes == STOP]),
        _drop_digit_commas(text, marks[codes == COMMA]),
    ]
    return text, np.sort(np.concatenate(joins)) - PADDING


def eight_bytes(text: Bytes) -> NDArray[np.uint64]:
    """A view whose item i holds `text[i:i + 8]`, the first byte lowest."""
    return np.ndarray((len(text) - 7,), "<u8", text, strides=(1,))


def _rewrite_non_ascii(text: Bytes) -> None:
    leads = np.flatnonzero(text >= 0xC2)
    first, second, third, fourth = (text[leads + i].astype(np.int32) for i in range(4))
    size = 2 + (first >= 0xE0) + (first >= 0xF0)
    bits = (second & 63) << 12 | (third & 63) << 6 | fourth & 63
    points = ((first & (0x7F >> size)) << 18 | bits) >> (6 * (4 - size))
    distinct, which = np.unique(points, return_inverse=True)
    codes = np.array([_code(point) for point in distinct.tolist()], np.uint8)[which]
    text[leads[(points >= 0xC0) & (points <= 0xDE)] + 1] += 32  # Latin-1 capitals
    leads, size, codes = leads[codes > 0], size[codes > 0], codes[codes > 0]
    for offset in range(3):
        text[leads[size > offset] + offset] = SPACE
    text[leads + size - 1] = codes


def _keep_addresses_whole(text: Bytes, padded: bytes) -> None:
    """A web or mail address, or a path, is one word: the "break-the-ice" in it is no idiom."""
    raw = np.frombuffer(padded, np.uint8)
    signs = np.flatnonzero(raw - np.uint8(ord(".")) < 2)  # stops and slashes
    signs = signs[(raw[signs - 1] > SPACE) & (raw[signs + 1] > SPACE)]
    if not len(signs):
        return
    is_slash = raw[signs] == ord("/")
    after_www = (text[signs - 1] == ord("w")) & (text[signs - 2] == ord("w"))
    following = eight_bytes(text)[signs + 1] & np.uint64(0xFFFFFF)
    before_ending = (following[:, None] == _ENDING_CODES).any(axis=1)
    done = 0
    for sign in signs[is_slash | after_www | before_ending].tolist():
        if sign >= done:
            floor = max(sign - _LONGEST_HOST, done)
            start = max(padded.rfind(b" ", floor, sign), floor)
            if near := _ADDRESS.search(padded, start, sign + len(".html")):
                whole = _ADDRESS.match(padded, near.start()) or near
                done = whole.end()
                text[whole.start() : done] = np.frombuffer(whole[0].lower(), np.uint8)


def _before(raw: Bytes, marks: Indices) -> Indices:
    """The offset of the byte before each mark, which sits on its character's last byte."""
    return marks - 1 - (raw[marks] >= 0x80) - ((raw[marks] >= 0x80) & (raw[marks - 1] < 0xC0))


def _split_clitics(text: Bytes, raw: Bytes, marks: Indices) -> Indices:
    before = _before(raw, marks)
    one, two, three = (text[marks + i] for i in (1, 2, 3))
    pair = one.astype(np.uint16) << 8 | two
    negation = (one == ord("t")) & (two <= SPACE) & (text[before] == ord("n"))
    short = ((one == ord("s")) | (one == ord("d")) | (one == ord("m"))) & (two <= SPACE)
    long = ((pair == 0x7265) | (pair == 0x7665) | (pair == 0x6C6C)) & (three <= SPACE)  # re ve ll
    clitic = negation | short | long
    inner = clitic | ((text[before] > SPACE) & (one > SPACE))
    text[marks[inner]] = SPACE
    text[marks[clitic] + 1] -= 32
    text[before[negation]] = SPACE
    return marks[inner]


def _open_compounds(text: Bytes, raw: Bytes, marks: Indices) -> Indices:
    inner = marks[(text[_before(raw, marks)] > SPACE) & (text[marks + 1] > SPACE)]
    doubled = marks[text[marks + 1] == HYPHEN]
    text[inner] = SPACE
    text[doubled] = text[doubled + 1] = DASH
    return inner


def _drop_inner_stops(text: Bytes, raw: Bytes, marks: Indices) -> Indices:
    """Removes the stops of "3.5", "example.org", "U.S. banks" and "Mr. Li", not of "end.Next"."""
    attached = text[marks - 1] > SPACE
    initial = text[marks - 2] <= SPACE
    capital_follows = (raw[marks + 1] >= ord("A")) & (raw[marks + 1] <= ord("Z"))
    inner = attached & (text[marks + 1] > SPACE) & (initial | ~capital_follows)
    small_follows = (raw[marks + 2] >= ord("a")) & (raw[marks + 2] <= ord("z"))
    abbreviation = attached & (text[marks - 2] == STOP) & small_follows
    preceding = eight_bytes(text)[marks - 8]
    for title in _TITLES:
        spelled = preceding >> np.uint64(64 - 8 * len(title)) == int.from_bytes(title, "little")
        abbreviation |= spelled & (text[marks - len(title) - 1] <= SPACE)
    text[marks[inner | abbreviation]] = SPACE
    return marks[inner]


def _drop_digit_commas(text: Bytes, marks: Indices) -> Indices:
    inner = marks[(text[marks - 1] - np.uint8(48) < 10) & (text[marks + 1] - np.uint8(48) < 10)]
    text[inner] = SPACE
    return inner
