"""Ids, genres and years, from whatever a record's fields hold."""

import json
import re
import time
import uuid
from collections.abc import Iterable
from functools import lru_cache

from idiomspark.storage.decoding import decode

# Not a fraction of a second, nor a time zone: "10:00:00.1234 +1000 2019".
_YEAR = re.compile(r"(?<![\d+])(?<!:\d\d[.,-])(?<!:\d\d -)[12]\d{3}(?!\d)")
_COMPACT_DATE = re.compile(r"(1[5-9]\d\d|20\d\d)(?:0[1-9]|1[0-2])(?:[0-3]\d(?:T?[0-2]\d{3,5}Z?)?)?")
_UNIX_TIME = re.compile(r"(\d{9,10}?)(?:\d{3}){0,3}(?:\.\d+)?")  # seconds, down to nanoseconds
_UUID_BYTES = 16


def label_of(value: object) -> str | None:
    """An id, a genre or a kept field as a string; None if it is missing."""
    if type(value) is int:
        return str(value)
    if isinstance(value, bytes):
        value = decode(value)
    elif isinstance(value, (dict, list)):
        value = json.dumps(value, ensure_ascii=False, default=label_of)
    if isinstance(value, str):
        # JSON lets half a surrogate pair through.
        whole = value if value.isascii() else value.encode(errors="replace").decode()
        return whole.replace("\0", " ").strip() or None
    if value is None or value != value:
        return None
    if isinstance(value, float) and value.is_integer():
        value = int(value)  # pandas turns a column of integers with gaps into floats
    return str(value)


def readable(value: bytes) -> str:
    """A binary id as its own text if it is text, else as a UUID or in hexadecimal."""
    if (text := value.decode(errors="surrogateescape")).isprintable():
        return text
    return str(uuid.UUID(bytes=value)) if len(value) == _UUID_BYTES else value.hex()


def year_of(value: object) -> int | None:
    """The year in a number, a date, a Unix time or a string."""
    if value is None:
        return None
    if type(value) is int and 1000 <= value < 3000:
        return value
    text = label_of(value) or ""
    if len(text) > 4:
        # 1703011200 can be read as a date too, but is far likelier a time.
        if (date := _COMPACT_DATE.fullmatch(text)) and (len(text) not in (10, 13) or text > "19"):
            return int(date[1])
        if seconds := _UNIX_TIME.fullmatch(text):
            return time.gmtime(int(seconds[1])).tm_year
    year = _YEAR.search(text)
    return int(year[0]) if year else None


@lru_cache(maxsize=1024)
def find_field(names: tuple[str, ...], wanted: str) -> str | None:
    """The name that is `wanted`, exactly or else regardless of case and padding."""
    if wanted in names:
        return wanted
    return next((name for name in names if name.strip().casefold() == wanted.casefold()), None)


def look_up(record: object, path: str) -> object:
    """A field of a record, by its name or by a path such as `meta.year`."""
    if not isinstance(record, dict):
        return None
    if name := find_field(tuple(record), path):
        return record[name]
    first, dot, rest = path.partition(".")
    return look_up(look_up(record, first), rest) if dot else None


def missing_text(field: str, names: Iterable[str]) -> str:
    listed = ", ".join(repr(name[:30]) for name in list(names)[:12]) or "none"
    return f"no field {field!r} (found: {listed}); name the text's field with --text-field"
