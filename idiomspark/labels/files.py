"""Reads labels files, and places each row's idiom in its text."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from idiomspark.errors import UsageError
from idiomspark.labels.public_sets import VncSplits, from_magpie, is_vnc_splits
from idiomspark.labels.vnc_pointers import follow_pointers, parse_pointers
from idiomspark.lexicon.entries import Entry, Lexicon, NameIndex
from idiomspark.matching.locate import locate
from idiomspark.records import Example, Use
from idiomspark.storage.tables import Row, parse_rows, read_bytes, refuse, text_of

_SYNONYMS = {
    "context": "text",
    "match_start": "start",
    "match_end": "end",
    "expression": "idiom",
    "mwe": "idiom",
}
_SPLITS = {"training": "train", "development": "dev", "validation": "dev", "testing": "test"}
_LABELS = {"idiomatic": True, "i": True, "literal": False, "l": False}
_ABSENT = ("", "nan", "na", "n/a", "null")  # as pandas, R and databases export an empty cell
_UNDECIDED = (*_ABSENT, "?", "q", "unknown")


class Labelled(NamedTuple):
    example: Example
    found: bool  # by the matcher; otherwise the span is the file's own
    cells: dict[str, Any]  # the whole row, for columns such as `split`


@dataclass
class LabelSet:
    rows: list[Labelled] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # file, line and cause of each row left out

    @property
    def examples(self) -> list[Example]:
        return [row.example for row in self.rows]


class _Parsed(NamedTuple):
    row: Row
    name: str
    text: str
    span: tuple[int, int] | None
    idiomatic: bool


def read_labels(
    paths: Sequence[str | Path],
    lexicon: Lexicon,
    splits: Sequence[str] = (),
    *,
    bnc: str | None = None,
    min_confidence: float = 0.0,
    encoding: str | None = None,
) -> LabelSet:
    """Idioms take the lexicon's names where it has them. `splits` picks rows by their `split`."""
    labels, vnc_splits, files = LabelSet(), VncSplits(), []
    for source in map(str, paths):
        rows = _read_rows(source, encoding, bnc, labels.skipped)
        files.append((source, vnc_splits.new_rows(rows, source) if is_vnc_splits(rows) else rows))
    wanted = set(map(split_name, splits))
    for source, rows in files:
        if wanted and any("split" in row.cells for row in rows):
            rows = [row for row in rows if split_name(row.cells.get("split", "")) in wanted]
        add_rows(labels, _confident(rows, min_confidence, source, labels.skipped), lexicon, source)
    if not labels.rows:
        where = f" in the split {' or '.join(splits)}" if splits else ""
        if labels.skipped:
            where += f"; the first of {len(labels.skipped)} left out is {labels.skipped[0]}"
        raise UsageError(f"{', '.join(map(str, paths))}: no usable labelled row{where}")
    return labels


def split_name(cell: Any) -> str:
    """One spelling for "Train" and "training"."""
    name = str(cell).strip().lower()
    return _SPLITS.get(name, name)


def _read_rows(source: str, encoding: str | None, bnc: str | None, skipped: list[str]) -> list[Row]:
    data = read_bytes(source, encoding)
    rows = parse_rows(data, source, "idiom", _SYNONYMS)
    if rows is not None:
        # An output of `classify` has a `sentence` too, but its offsets count in `context`.
        rows = [
            Row(line, {"text": cells["sentence"]} | cells if "sentence" in cells else cells)
            for line, cells in rows
        ]
        return from_magpie(rows, source)
    pointers = parse_pointers(text_of(data, source), source)
    if pointers is None:
        raise UsageError(f"{source}: has no header with the columns `idiom`, `label` and `text`")
    rows, notes = follow_pointers(pointers, bnc, source)
    skipped += notes
    return rows


def _confident(rows: list[Row], least: float, source: str, skipped: list[str]) -> list[Row]:
    if not least:
        return rows
    kept, faults = [], []
    for row in rows:
        confidence = str(row.cells.get("confidence", least))
        try:
            if float(confidence.replace(",", ".")) >= least:
                kept.append(row)
            else:
                skipped.append(f"{source}, line {row.line}: confidence {confidence}")
        except ValueError:
            faults.append((row.line, f"`confidence` is {confidence!r}, not a number"))
    refuse(source, "has rows that cannot be used", faults)
    return kept


def add_rows(labels: LabelSet, rows: Sequence[Row], lexicon: Lexicon, source: str) -> None:
    parsed, faults = [], []
    for row in rows:
        if str(row.cells.get("label", "")).strip().lower() in _UNDECIDED:
            labels.skipped.append(f"{source}, line {row.line}: no label")
            continue
        try:
            parsed.append(_parse(row))
        except ValueError as error:
            faults.append((row.line, str(error)))
    refuse(source, "has rows that cannot be used", faults)
    if not parsed:
        return
    entries = _entries(parsed, lexicon)
    located = locate([p.text for p in parsed], [entries[p.name] for p in parsed], source)
    for (row, name, text, given, idiomatic), spans in zip(parsed, located, strict=True):
        # The matcher's span beats the file's, so that training sees what a scan will see.
        least, most = given or (0, len(text))
        spans = [(start, end) for start, end in spans if start < most and least < end]
        if span := spans[0] if spans else given:
            example = Example(Use(entries[name].idiom, text, *span), idiomatic)
            labels.rows.append(Labelled(example, bool(spans), row.cells))
        else:
            cause = f"{name!r} is not found in the text; give `start` and `end`"
            labels.skipped.append(f"{source}, line {row.line}: {cause}")


def _parse(row: Row) -> _Parsed:
    cells = row.cells
    label = str(cells["label"]).strip().removesuffix(".")
    if label.lower() not in _LABELS:
        raise ValueError(f"the label {label!r} is not idiomatic, literal, I or L")
    if missing := [column for column in ("idiom", "text") if column not in cells]:
        raise ValueError(f"no `{missing[0]}`")
    text, span = str(cells["text"]), None
    if any(
        str(cells.get(column, "")).strip().lower() not in _ABSENT for column in ("start", "end")
    ):
        start, end = span = _offset(cells, "start"), _offset(cells, "end")
        if not 0 <= start < end <= len(text):
            raise ValueError(f"{start} to {end} is no span of a {len(text)}-character text")
    return _Parsed(row, " ".join(str(cells["idiom"]).split()), text, span, _LABELS[label.lower()])


def _offset(cells: dict[str, Any], column: str) -> int:
    value = str(cells.get(column, "")).strip().lstrip("'")
    whole = value.removesuffix(".0").removesuffix(".00").removesuffix(",0").removesuffix(",00")
    if not whole.isdecimal():
        raise ValueError(f"`{column}` is {value!r}, not a whole number")
    return int(whole)


def _entries(parsed: list[_Parsed], lexicon: Lexicon) -> dict[str, Entry]:
    """An entry for each name. Spellings of one idiom outside the lexicon share the fullest."""
    lines = {p.name: p.row.line for p in reversed(parsed)}
    entries = {name: entry for name in lines if (entry := lexicon.find(name))}
    others = sorted(lines.keys() - entries.keys(), key=lambda name: (-len(name), name))
    index = NameIndex(others)
    for name in others:
        fullest = index.first_like(name)
        entries[name] = Entry(fullest.replace("_", " "), line=lines[fullest])
    return entries
