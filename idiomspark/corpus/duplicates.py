"""Corpora that are delivered in several forms. Each text is read from one of them."""

import re
from collections.abc import Iterable
from hashlib import blake2b

from idiomspark.corpus.reader import Items
from idiomspark.corpus.splits import Part, Split
from idiomspark.corpus.tables.lookup import Tables
from idiomspark.records import Document, Reject

FORMS = ("linear", "wlp", "database")  # of COCA and its kin, the quickest to read first
_NOT_A_LETTER = re.compile(rb"[^a-z]+")
_OPENING_BYTES, _OPENING_LETTERS = 400, 16


def tagged_copies(parts: Iterable[Part]) -> dict[str, str]:
    """A reject reason for each BNC2014 conversation that is there untagged as well."""
    forms = [(part.source, part.shape) for part in parts if part.shape and part.shape.text_id]
    untagged = {shape.text_id: source for source, shape in forms if shape.variant == "untagged"}
    return {
        source: f"duplicate: the same conversation is read from {untagged[shape.text_id]}"
        for source, shape in forms
        if shape.variant == "tagged" and shape.text_id in untagged
    }


def better_forms(splits: list[Split]) -> dict[str, list[Split]]:
    """The splits of each form that is preferred to another in the input.

    The forms divide their texts among files differently, so texts are compared, not files.
    """
    by_form: dict[str, list[Split]] = {form: [] for form in FORMS}
    for split in splits:
        # A small file without tabs has not been looked into yet, and may be linear text.
        for form in {part.shape.format if part.shape else "linear" for part in split.parts}:
            by_form.get(form, []).append(split)
    present = [form for form in FORMS if by_form[form]]
    return {form: by_form[form] for form in present[:-1]}


def fingerprints_of(items: Items, form: str) -> list[int]:
    return [_fingerprint(i) for i in items if isinstance(i, Document) and i.format == form]


def without_duplicates(items: Items, tables: Tables) -> Items:
    for item in items:
        if isinstance(item, Document) and (form := _better_form(item, tables)):
            reason = f"duplicate: text {item.doc_id} is read from its {form} form"
            yield Reject(item.source, f"byte {item.position}", reason)
        else:
            yield item


def _better_form(document: Document, tables: Tables) -> str | None:
    for form in FORMS[: FORMS.index(document.format)] if document.format in FORMS else ():
        known, own = tables.texts.get(form), _fingerprint(document)
        if (
            known is not None
            and len(known)
            and known.take(known.searchsorted(own), mode="clip") == own
        ):
            return form
    return None


def _fingerprint(document: Document) -> int:
    """Of the id and the first letters, since different corpora reuse each other's ids."""
    opening = _NOT_A_LETTER.sub(b"", document.text[:_OPENING_BYTES].lower())[:_OPENING_LETTERS]
    digest = blake2b(document.doc_id.encode() + b" " + opening, digest_size=8).digest()
    return int.from_bytes(digest, signed=True)
