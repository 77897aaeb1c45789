"""The id, genre and year of a JSONL, CSV or Parquet record, from whatever its fields hold."""

import re
from collections.abc import Iterable

from idiomspark.storage.decoding import to_utf8

_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")


def label_of(value: object) -> str | None:
    """An id or a genre as a string; None if it is missing."""
    if isinstance(value, bytes):
        value = to_utf8(value).decode()
    if isinstance(value, str):
        return value.replace("\0", " ").strip() or None
    if value is None or value != value:
        return None
    if isinstance(value, float) and value.is_integer():
        value = int(value)  # pandas turns a column of integers with gaps into floats
    return str(value)


def year_of(value: object) -> int | None:
    """The year in a number, a date or a string."""
    if value is None:
        return None
    if type(value) is int and 1000 <= value < 3000:
        return value
    year = _YEAR.search(label_of(value) or "")
    return int(year[0]) if year else None


def find_field(names: list[str], wanted: str) -> int:
    """The index of a column, by its exact name or else regardless of case and padding; or -1."""
    if wanted in names:
        return names.index(wanted)
    folded = [name.strip().casefold() for name in names]
    return folded.index(wanted.casefold()) if wanted.casefold() in folded else -1


def missing_text(field: str, names: Iterable[str]) -> str:
    listed = ", ".join(repr(name[:30]) for name in list(names)[:8]) or "none"
    return f"no field {field!r} (found: {listed}); name the text's field with --text-field"
