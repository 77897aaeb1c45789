"""VNC-Tokens as published: pointers into the BNC, which give three-paragraph contexts."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from idiomspark.corpus import ReadOptions, plan_inputs, read_split
from idiomspark.errors import UsageError
from idiomspark.labels.loose_spans import loose_span
from idiomspark.matching.matcher import MARGIN
from idiomspark.matching.windows import Boundaries
from idiomspark.records import DOCUMENT_BREAK, OMISSION, SENTENCE_BREAK, Document
from idiomspark.storage.tables import Row, refuse
from idiomspark.text.tokens import tokenize

_POINTER = re.compile(r"\s*([ILQ])\s+(\w+_\w+)\s+(?:\S*[/\\])?(\w{3})(?:\.xml)?\s+(\d\w*)\s*", re.I)
_TEXT_FILE = re.compile(r"(?:^|[/\\!])(\w{3})(?:\.\w+)*$")
_STRETCH = re.compile(rb"(?:^|(?<=[\n\x1f]))[^\n\x1f]*")
_MARKS_TO_SPACES = bytes.maketrans(SENTENCE_BREAK + OMISSION, b"  ")


class Pointer(NamedTuple):
    line: int
    label: str
    idiom: str
    text_id: str
    sentence_id: str


def parse_pointers(text: str, source: str) -> list[Pointer] | None:
    """None unless most lines are like `I blow_whistle A/A0/A00 12`."""
    lines = [(n, _POINTER.fullmatch(s)) for n, s in enumerate(text.split("\n"), 1) if s.strip()]
    pointers = [Pointer(n, m[1], m[2], m[3].upper(), m[4].lstrip("0")) for n, m in lines if m]
    if 2 * len(pointers) <= len(lines):
        return None
    faults = [(n, "not a label, verb_noun, BNC text and sentence") for n, m in lines if not m]
    refuse(source, "has pointers that cannot be used", faults)
    return pointers


def follow_pointers(
    pointers: list[Pointer], bnc: str | None, source: str
) -> tuple[list[Row], list[str]]:
    """The rows, and a note on each pointer that leads nowhere."""
    if not bnc:
        raise UsageError(f"{source}: holds pointers into the BNC; give its folder as --bnc DIR")
    wanted: dict[str, list[Pointer]] = defaultdict(list)
    for pointer in pointers:
        wanted[pointer.text_id].append(pointer)
    rows: dict[int, Row] = {}
    read = set()
    for document in _documents(bnc, wanted):
        read.add(text_id := document.doc_id.upper())
        rows |= {row.line: row for row in _rows(document, wanted[text_id])}
    notes = [
        f"{source}, line {p.line}: "
        + (
            f"{p.text_id} has no sentence {p.sentence_id} with {p.idiom}"
            if p.text_id in read
            else f"{bnc} has no readable text {p.text_id}"
        )
        for p in pointers
        if p.line not in rows
    ]
    return [rows[line] for line in sorted(rows)], notes


def _documents(bnc: str, text_ids: Collection[str]) -> Iterator[Document]:
    """Files that are named after some other text are not opened."""
    options = ReadOptions()
    plan = plan_inputs([bnc], options)
    for split in plan.splits:
        named = [(part, _TEXT_FILE.search(part.source)) for part in split.parts]
        if parts := tuple(part for part, name in named if not name or name[1].upper() in text_ids):
            for item in read_split(split._replace(parts=parts), plan.tables, options):
                if isinstance(item, Document) and item.doc_id.upper() in text_ids:
                    yield item


def _rows(document: Document, pointers: list[Pointer]) -> Iterator[Row]:
    """Cuts the windows as a scan does."""
    stretches = zip(document.sentence_ids or (), _STRETCH.finditer(document.text), strict=False)
    owned = (
        range(piece.start, piece.end) if (piece := document.piece) else range(len(document.text))
    )
    sentences = {n.lstrip("0"): s for n, s in stretches if n and s[0] and s.start() in owned}
    data = DOCUMENT_BREAK * MARGIN + document.text + DOCUMENT_BREAK * MARGIN
    tokens = tokenize(data)
    boundaries, shown = Boundaries(tokens), data.translate(_MARKS_TO_SPACES)
    for pointer in pointers:
        found = sentences.get(pointer.sentence_id)
        span = loose_span(pointer.idiom, found[0].decode()) if found else None
        if found and span:
            start, end = (
                MARGIN + found.start() + len(found[0].decode()[:i].encode()) for i in span
            )
            first, after = np.searchsorted(tokens.start, [[start], [end]])
            (left,), (right,) = boundaries.windows(first, after - 1)
            before, matched = shown[left:start].decode().lstrip(), shown[start:end].decode()
            cells = {
                "id": f"{pointer.text_id} {pointer.sentence_id}",
                "idiom": pointer.idiom,
                "label": pointer.label,
                "text": f"{before}{matched}{shown[end:right].decode().rstrip()}",
                "start": len(before),
                "end": len(before) + len(matched),
            }
            yield Row(pointer.line, cells)
