"""Bytes to text."""

import codecs

from idiomspark.errors import UsageError

# Tried after a byte-order mark. Latin-1 takes the five bytes that Windows-1252 lacks. Statistical
# detectors were tried, and took short English texts for Cyrillic and tables with NULs for UTF-16.
_USUAL_ENCODINGS = ("utf-8", "windows-1252", "latin-1")


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text in the named encoding, or else in the first of the usual ones that fits."""
    if encoding or data.isascii():
        return data.decode(encoding or "ascii", "replace")
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(data, user_encodings=_USUAL_ENCODINGS).unicode_markup or ""


def decode_text(data: bytes, encoding: str | None = None) -> str:
    """A whole small file as text with "\\n" line ends."""
    text = decode(data, encoding).lstrip("\ufeff").rstrip("\x1a")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def to_utf8(data: bytes, encoding: str | None = None) -> bytes:
    """UTF-8 comes back as it is, with its byte-order mark, so that offsets in it hold."""
    if data.isascii() and not encoding:
        return data
    converted = decode(data, encoding).encode()
    return data if converted == data.removeprefix(codecs.BOM_UTF8) else converted


def marked_encoding(head: bytes) -> str | None:
    """The encoding that a byte-order mark names."""
    if head[:4].isascii():
        return None
    from bs4.dammit import EncodingDetector

    return EncodingDetector.strip_byte_order_mark(head[:4])[1]


def check_encoding(name: str) -> str:
    """The codec's own name for what `--encoding` was given."""
    try:
        b"text".decode(name, "replace")
    except (LookupError, ValueError):
        raise UsageError(
            f"--encoding {name}: no such encoding. Use a name such as utf-8, cp1251 or utf-16-le"
        ) from None
    return codecs.lookup(name).name


def printable(name: str) -> str:
    """A file name that can be stored as UTF-8, even if the file system's bytes cannot."""
    return name if name.isascii() else decode(name.encode("utf-8", "surrogateescape"))
