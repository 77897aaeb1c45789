"""From bytes as people save them to UTF-8. Nothing here can fail."""

import codecs
import re

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Keyed by what `surrogateescape` makes of a byte. Windows-1252 leaves five bytes undefined.
_WINDOWS_1252 = {
    chr(0xDC00 + byte): bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)
}
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")


def decode_text(data: bytes) -> str:
    """A whole small file as text with "\\n" line ends, whatever its encoding."""
    encoding = wide_encoding(data[:4096])
    text = data.decode(encoding, "replace") if encoding else to_utf8(data).decode()
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def wide_encoding(head: bytes) -> str | None:
    """The codec of UTF-16 or UTF-32 data, told by its mark or by where its zero bytes fall."""
    for mark, encoding in _BOMS:
        if head.startswith(mark):
            return encoding
    head = head[:4096]
    if b"\0" not in head or len(head) < 4:
        return None
    even, odd, units = head[0::2].count(0), head[1::2].count(0), len(head) // 2
    if odd > units * 0.5 and even < units * 0.1:
        return "utf-16-le"
    if even > units * 0.5 and odd < units * 0.1:
        return "utf-16-be"
    return None


def to_utf8(data: bytes) -> bytes:
    """Keep valid UTF-8, and read every other byte as Windows-1252.

    Deciding byte by byte suits mixed files, and gives the same text wherever a file is split.
    """
    if data.isascii():
        return data
    try:
        data.decode()
    except UnicodeDecodeError:
        text = data.decode("utf-8", "surrogateescape")
        position = 0
        while stray := _ESCAPED_BYTE.search(text, position):
            text = text.replace(stray[0], _WINDOWS_1252[stray[0]])
            position = stray.end()
        return text.encode()
    return data


def printable(name: str) -> str:
    """A file name that can be stored as UTF-8, even if the file system's bytes cannot."""
    return name if name.isascii() else to_utf8(name.encode("utf-8", "surrogateescape")).decode()
