"""A document from the fields of a JSON, CSV, Parquet or Arrow record."""

from collections.abc import Sequence
from typing import Any

from idiomspark.corpus import lookalikes, summary
from idiomspark.corpus.parsing.fields import label_of
from idiomspark.corpus.parsing.paragraphs import Cleaned, clean_text
from idiomspark.corpus.reader import Reading
from idiomspark.records import Document
from idiomspark.storage import limits


def running_text(data: bytes, reading: Reading, lines: str | None = None) -> Cleaned:
    """`data` is UTF-8. `lines` is the format's own choice, which --lines beats."""
    cleaned = clean_text(data, reading.options.lines or lines)
    reading.counts[summary.RUNNING_TEXTS] += 1
    if cleaned.is_unwrapped:
        reading.counts[summary.UNWRAPPED] += 1
    return cleaned


def record_document(
    values: Sequence[Any], position: int, number: int, reading: Reading
) -> Document | str:
    """`values` are those of `ReadOptions.fields`, and `number` makes a missing id.

    Gives a reject reason for a record without text.
    """
    options = reading.options
    text, doc_id, genre, date, *kept = values
    if type(text) is not bytes:
        if type(text) is list and all(isinstance(part, str | None) for part in text):
            text = "\n\n".join(filter(None, text))
        if text is None:
            return f"empty: the field {options.text_field!r} is null"
        if type(text) is not str:
            return f"malformed: the field {options.text_field!r} is not a string"
        text = text.encode("utf-8", "replace")
    if len(text) > limits.RECORD_BYTES:
        return limits.record_reason()
    metadata = None
    if options.named_fields:
        for name, value in zip(options.fields, values, strict=True):
            reading.counts[summary.field_key(name)] += value is not None and value != ""
        labels = zip(options.keep_field, map(_kept, kept), strict=True)
        metadata = {name: label for name, label in labels if label}
    if reading.is_at_first_record:
        reading.is_at_first_record = False
        reading.counts[summary.TAGGED_FIELDS] += lookalikes.has_pos_tags(text)
    cleaned = running_text(text, reading)
    return reading.document(
        label_of(doc_id) or f"{reading.stem}:{number}",
        position,
        cleaned.text,
        None if genre is None else label_of(genre),
        None if date is None else reading.year(date),
        metadata=metadata,
        origin=cleaned.origin,
    )


def _kept(value: object) -> str | None:
    return str(value).lower() if isinstance(value, bool) else label_of(value)
