"""One idiom: its forms, variation, senses, collocates and spread."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from idiomspark.report.changes import changes
from idiomspark.report.collocates import SPAN, collocates
from idiomspark.report.database import Output, Record
from idiomspark.report.fields import IN_TIME, Field
from idiomspark.report.frequencies import frequencies
from idiomspark.report.names import find_entry
from idiomspark.report.repeats import uses
from idiomspark.report.selection import Selection

# Of an export, in which each row fills those that its section has.
COLUMNS = (
    *("section", "item", "uses", "idiomatic", "literal", "documents", "words", "per_million"),
    *("idiomatic_per_million", "dispersion", "log_dice", "sense", "sentiment"),
)
_COUNTS = """count(*) AS uses, count(*) FILTER (label = 'idiomatic') AS idiomatic,
    count(*) FILTER (label = 'literal') AS literal"""
_LABELS = ("uses", "idiomatic", "literal")
_MODIFYING = {"modified", "alternative"}  # a wording of the entry may hold a modifier
_ALWAYS_SHOWN = ("canonical", "passive", "modified")


class Section(NamedTuple):
    name: str
    kind: str  # counts, senses, collocates or spread
    rows: list[Record]  # the first; each has an `item`
    more: int = 0  # how many were left out


class Profile(NamedTuple):
    idiom: str
    definition: str | None
    total: Record
    sections: list[Section]

    def records(self) -> Iterator[Record]:
        blank = dict.fromkeys(COLUMNS)
        yield blank | self.total | {"section": "total", "item": self.idiom}
        for section in self.sections:
            yield from (blank | row | {"section": section.name} for row in section.rows)


def profile(
    output: Output,
    selection: Selection,
    spread: Sequence[Field],
    limit: int,
    span: int = SPAN,
    min_count: int = 2,
) -> Profile:
    """`selection.idioms` are the names of one entry. Sections without a row are left out."""
    idiom, rows = selection.idioms[0], uses(output, selection)
    [total] = frequencies(output, [], selection)
    found = [("senses", "senses", _senses(output, rows))]
    found.append(("variation", "counts", _variation(output, rows)))
    if output.has_text:
        form = r"regexp_replace(lower(replace(match_text, '’', '''')), '\s+', ' ', 'g')"
        forms = f"SELECT {form} AS item, {_COUNTS} FROM {rows} WHERE item IS NOT NULL GROUP BY ALL"
        found.insert(1, ("forms", "counts", _ranked(output, forms)))
        for name, changed in _changes(output, rows, selection.idioms).items():
            found.append((name, "counts", changed))
        for label, words in collocates(output, selection, span, min_count).items():
            found.append((f"{label} collocates", "collocates", words))
    sections = [Section(n, kind, r[:limit], len(r[limit:])) for n, kind, r in found if r]
    sections += [s for field in spread if (s := _spread(output, selection, field, limit)).rows]
    [definition] = output.column(f"SELECT max(definition) FROM {rows}")
    return Profile(idiom, definition, total, sections)


def _ranked(output: Output, query: str) -> list[Record]:
    return list(output.rows(f"FROM ({query}) ORDER BY uses DESC, item"))


def _senses(output: Output, rows: str) -> list[Record]:
    senses = f"SELECT sense, meaning AS item, sentiment, {_COUNTS} FROM {rows}"
    return _ranked(output, f"{senses} WHERE sense IS NOT NULL GROUP BY ALL")


def _variation(output: Output, rows: str) -> list[Record]:
    """A use counts under each of its changes. The three that studies ask about come first."""
    kinds = f"SELECT label, unnest(string_split(variation, ',')) AS item FROM {rows}"
    found = _ranked(output, f"SELECT item, {_COUNTS} FROM ({kinds}) GROUP BY ALL")
    always = {name: {"item": name} | dict.fromkeys(_LABELS, 0) for name in _ALWAYS_SHOWN}
    return list((always | {row["item"]: row for row in found}).values()) if found else []


def _changes(output: Output, rows: str, names: Sequence[str]) -> dict[str, list[Record]]:
    query = f"""
        SELECT match_text, variation, {_COUNTS} FROM {rows}
        WHERE regexp_matches(variation, 'modified|alternative|swapped') AND match_text IS NOT NULL
        GROUP BY ALL
    """
    tallies: dict[str, defaultdict[str, Counter[str]]] = {
        name: defaultdict(Counter) for name in ("modifiers", "swaps")
    }
    wordings: list[str] = []
    for row in output.rows(query):
        if not wordings:
            entry = find_entry(output, names[0])
            wordings = [*names, *(entry.alternatives if entry else ())]
        change, counts = changes(row["match_text"], wordings), {n: row[n] for n in _LABELS}
        for words in set(change.inserted) if _MODIFYING & set(row["variation"].split(",")) else ():
            tallies["modifiers"][words].update(counts)
        for old, new in set(change.swapped) if "swapped" in row["variation"] else ():
            tallies["swaps"][f"{new} for {old}"].update(counts)
    return {
        name: sorted(({"item": item, **n} for item, n in tally.items()), key=_by_count)
        for name, tally in tallies.items()
    }


def _by_count(row: Record) -> tuple[int, str]:
    return -row["uses"], row["item"]


def _spread(output: Output, selection: Selection, field: Field, limit: int) -> Section:
    """The values with the most uses, and then the most words. Years stay in order."""
    [count, known] = output.column(
        f"SELECT count(*) AS a, count(value) AS b FROM (SELECT DISTINCT {field.sql} AS value FROM "
        + (
            f"documents WHERE {selection.of_documents})"
            if field.of_documents
            else f"{uses(output, selection)})"
        )
    )
    found = frequencies(output, [field], selection, "prominence", limit) if known else ()
    rows = [row | {"item": row[field.name]} for row in found]
    if field.name in IN_TIME:
        rows.sort(key=lambda row: (row["item"] is None, row["item"]))
    return Section(field.name, "spread", rows, count - len(rows))
