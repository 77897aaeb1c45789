"""Reads a lexicon: a table, a bare list, or the 2015 paper's definitions file."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from idiomspark.errors import UsageError
from idiomspark.lexicon.entries import Entry, Lexicon
from idiomspark.storage.builtin import data_path
from idiomspark.storage.tables import Row, parse_rows, read_bytes, refuse, text_of

_SYNONYMS = {
    "idioms": "idiom",
    "expression": "idiom",
    "phrase": "idiom",
    "definitions": "definition",
    "meaning": "definition",
    "alternative": "alternatives",
}
_RULE = re.compile(r"={5,}\s*")


def load_lexicon(path: str | Path | None = None) -> Lexicon:
    """The lexicon in a file, or the built-in one. Repeated entries are merged."""
    source = str(path or "the built-in lexicon")
    data = read_bytes(path or data_path("lexicon.tsv"))
    rows = parse_rows(data, source, "idiom", _SYNONYMS)
    if rows is None:
        rows = list(_headless(text_of(data, source).split("\n"), source))
    nameless = [row.line for row in rows if not _tidy(row.cells.get("idiom"))]
    refuse(source, "rows without an idiom", [(line, "no `idiom`") for line in nameless])
    entries: dict[str, Entry] = {}
    for entry in map(_entry, rows):
        key = entry.idiom.casefold().replace("’", "'")
        entries[key] = _merge(entries[key], entry) if key in entries else entry
    if not entries:
        raise UsageError(f"{source}: holds no idioms; give one a line, or a column named `idiom`")
    return Lexicon(entries.values(), source)


def _headless(lines: list[str], source: str) -> Iterator[Row]:
    filled = [(n, line.strip()) for n, line in enumerate(lines, 1) if line.strip(' \t\xa0,;"')]
    if filled and _RULE.fullmatch(filled[0][1]):
        rules = [index for index, (_, line) in enumerate(filled) if _RULE.fullmatch(line)]
        for start, end in zip(rules, [*rules[1:], len(filled)], strict=True):
            if record := filled[start + 1 : end]:
                definition = " ".join(line for _, line in record[1:])
                yield Row(record[0][0], {"idiom": record[0][1], "definition": definition})
        return
    filled = [(n, line.rstrip(",;")) for n, line in filled if not line.startswith("#")]
    has_header = bool(filled) and "definition" in re.split(r"\s*[,;\t]\s*", filled[0][1].lower())
    delimited = [re.search("[,;]", line) and "\t" not in line for _, line in filled]
    if has_header or (len(filled) > 1 and all(delimited)):
        raise UsageError(
            f"{source}: looks like a table, but no column is named `idiom`; "
            "add a header row such as `idiom,definition`"
        )
    for number, line in filled:
        idiom, _, definition = line.partition("\t")
        yield Row(number, {"idiom": idiom.strip('"'), "definition": definition})


def _tidy(cell: Any) -> str | None:
    return None if cell is None else " ".join(str(cell).split()) or None


def _entry(row: Row) -> Entry:
    listed = row.cells.get("alternatives", [])
    alternatives = map(_tidy, listed if isinstance(listed, list) else str(listed).split("|"))
    kind = _tidy(row.cells.get("kind"))
    return Entry(
        _tidy(row.cells["idiom"]) or "",
        _tidy(row.cells.get("definition")),
        kind and kind.lower(),
        tuple(filter(None, alternatives)),
        row.line,
    )


def _merge(first: Entry, second: Entry) -> Entry:
    senses = dict.fromkeys(filter(None, [first.definition, second.definition]))
    return replace(
        first,
        definition="; ".join(senses) or None,
        kind=first.kind or second.kind,
        alternatives=tuple(dict.fromkeys(first.alternatives + second.alternatives)),
    )
