"""Reads a lexicon: a table, a bare list, or the 2015 paper's definitions file."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from functools import cache, reduce
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from idiomspark.errors import UsageError
from idiomspark.lexicon.entries import (
    LITERAL_SHARES,
    PARTS_OF_SPEECH,
    SENTIMENTS,
    Entry,
    Lexicon,
    Sense,
    merged,
    split_senses,
)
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
LexiconPath = str | Path


class _BuiltinRow(NamedTuple):
    """One sense. The last three columns are filled on an entry's first row."""

    idiom: str
    definition: str
    plain: str
    part_of_speech: str
    sentiment: str
    literal: str
    kind: str
    alternatives: str


def load_lexicon(
    path: LexiconPath | None = None, added: Sequence[LexiconPath] = (), encoding: str | None = None
) -> Lexicon:
    """The lexicon in a file, or else the built-in one, with the entries of the `added` files."""
    base = _read(path, encoding) if path else builtin_lexicon()
    return reduce(Lexicon.plus, (_read(file, encoding) for file in added), base)


@cache
def builtin_lexicon() -> Lexicon:
    """Every command starts with this, so it skips the checks that a test makes of the file."""
    lines = data_path("lexicon.tsv").read_text("utf-8").splitlines()[1:]
    entries = []
    for idiom, group in groupby((line.split("\t") for line in lines), itemgetter(0)):
        rows = [_BuiltinRow(*cells) for cells in group]
        senses = (Sense(r.definition, r.plain or None, r.part_of_speech, r.sentiment) for r in rows)
        first = rows[0]
        wordings = tuple(first.alternatives.split("|")) if first.alternatives else ()
        entries.append(
            Entry(idiom, None, first.kind or None, wordings, None, tuple(senses), first.literal)
        )
    return Lexicon(entries, "the built-in lexicon")


def _read(path: LexiconPath, encoding: str | None) -> Lexicon:
    """The rows of one idiom become one entry."""
    source, data = str(path), read_bytes(path, encoding)
    rows = parse_rows(data, source, "idiom", _SYNONYMS)
    if rows is None:
        rows = list(_headless(text_of(data, source).split("\n"), source))
    nameless = [row.line for row in rows if not _tidy(row.cells.get("idiom"))]
    refuse(source, "rows without an idiom", [(line, "no `idiom`") for line in nameless])
    entries: dict[str, Entry] = {}
    for entry in map(_entry, rows):
        key = entry.idiom.casefold().replace("’", "'")
        entries[key] = merged(entries[key], entry) if key in entries else entry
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
    text = unicodedata.normalize("NFC", "" if cell is None else str(cell))
    return " ".join(text.split()) or None


def _entry(row: Row) -> Entry:
    listed = row.cells.get("alternatives", [])
    alternatives = map(_tidy, listed if isinstance(listed, list) else str(listed).split("|"))
    definition, kind = _tidy(row.cells.get("definition")), _tidy(row.cells.get("kind"))
    definitions = split_senses(definition or "")
    # What a row says of its sense is about the first, if its definition holds several.
    details = (
        _tidy(row.cells.get("plain")),
        _choice(row, "part_of_speech", PARTS_OF_SPEECH),
        _choice(row, "sentiment", SENTIMENTS),
    )
    return Entry(
        _tidy(row.cells["idiom"]) or "",
        definition,
        kind and kind.lower(),
        tuple(filter(None, alternatives)),
        row.line,
        (*(Sense(text, *details) for text in definitions[:1]), *map(Sense, definitions[1:])),
        _choice(row, "literal", LITERAL_SHARES),
    )


def _choice(row: Row, column: str, choices: Collection[str]) -> str | None:
    """Another value is passed over: a user's own column may have the name and mean otherwise."""
    value = (_tidy(row.cells.get(column)) or "").lower()
    return value if value in choices else None
