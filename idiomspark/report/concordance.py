"""Concordance lines: each match between its left and right context."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from idiomspark.records import IDIOMATIC
from idiomspark.report.database import Output, Record
from idiomspark.report.fields import Field, selected
from idiomspark.report.repeats import uses
from idiomspark.report.selection import Selection
from idiomspark.report.tables import Column, Table, name_column, number_column, shown
from idiomspark.report.terminal import harmless, head, tail, width

COLUMNS = (
    *("left", "match", "right", "idiom", "label", "score", "variation", "genre", "year"),
    *("doc_id", "paragraph", "sentence_id", "source", "occurrence_id"),
    *("sense", "meaning", "sentiment", "plain"),
)

_PLACE = "source, doc_id, paragraph, match_start, occurrence_id"
_WORDS = r"regexp_extract_all(lower(strip_accents({})), '[\pL\pN]+')"
_LEFT = _WORDS.format("right(left(context, match_start), 60)")
_RIGHT = _WORDS.format("substr(context, match_end + 1, 60)")
ORDERS = {
    "idiom": f"idiom, {_PLACE}",
    "corpus": _PLACE,
    "left": f"array_to_string(list_reverse({_LEFT}), ' '), occurrence_id",
    "right": f"array_to_string({_RIGHT}, ' '), occurrence_id",
    "match": f"lower(match_text), {_PLACE}",
    "score": "score DESC, occurrence_id",
    "random": None,  # see `shuffled`
    "none": None,
}
_MEASURED_LINES = 1000
_COLOURS = {True: "\x1b[1;36m", False: "\x1b[1;33m"}
_FAINT, _PLAIN = "\x1b[2m", "\x1b[0m"
_WIDEST_ID, _NARROWEST_SIDE = 16, 10
_FIXED_COLUMNS = 14  # the label, the score and the gaps
_SENSE_COLUMNS = 3


def shuffled(seed: int) -> str:
    """The rank of a row in a seeded shuffle; MD5 is the same in every release of DuckDB."""
    return f"md5_number('{seed:d}:' || occurrence_id)"


def chosen(rows: str) -> str:
    """The same rows. Choosing them by their keys first spares reading the text of all others."""
    keys = f"SELECT idiom, occurrence_id, output FROM {rows}"
    return f"occurrences SEMI JOIN ({keys}) USING (idiom, occurrence_id, output)"


def sides(characters: int) -> str:
    """SQL for the columns `left`, `match` and `right`."""
    return (
        f'right(left(context, match_start), {characters:d}) AS "left", match_text AS "match", '
        f'substr(context, match_end + 1, {characters:d}) AS "right"'
    )


def concordance(
    output: Output,
    selection: Selection,
    characters: int,
    order: str = "idiom",
    limit: int | None = None,
    seed: int = 0,
    by: Sequence[Field] = (),
    extra: Sequence[Field] = (),
) -> Iterator[Record]:
    """Rows of `COLUMNS` and the fields, with at most so many `characters` on each side."""
    if any("context" not in run.columns for run in output.runs):
        selection = selection.where("context IS NOT NULL")
    rows = uses(output, selection, by)
    keys = [field.sql for field in by]
    keys += [shuffled(seed)] if order == "random" else filter(None, [ORDERS[order]])
    ordered = f"ORDER BY {', '.join(keys)}, output" if keys else ""
    limited = f"LIMIT {limit:d}" if limit else ""
    if limit and order not in ("left", "right", "none"):
        rows = chosen(f"{rows} {ordered} {limited}")
    fields = [field for field in dict.fromkeys([*by, *extra]) if field.name not in COLUMNS]
    columns = f"{selected(fields)} {sides(characters)}, {', '.join(COLUMNS[3:])}"
    query = f"SELECT {columns} FROM {rows} {ordered} {limited}"
    for row in output.rows(query):
        yield row | {side: row[side].replace("\n", " ¶ ") for side in ("left", "right")}


def as_table(rows: Iterable[Record], fields: Sequence[Field]) -> Table:
    columns = [
        Column("left", lambda row: row["left"].strip(), is_right=True),
        name_column("match"),
        Column("right", lambda row: row["right"].strip()),
        name_column("label"),
        number_column("score", form=".2f"),
        number_column("sense"),
        name_column("doc_id"),
    ]
    names = [field.name for field in fields if field.name not in [c.heading for c in columns]]
    return Table([*columns, *map(name_column, dict.fromkeys(names))], rows)


def aligned(
    rows: Iterable[Record],
    columns: int,
    side: int | None = None,
    colour: bool = False,
    by: Sequence[Field] = (),
    extra: Sequence[Field] = (),
) -> Iterator[str]:
    """Lines of `columns` at most, or with `side` columns of context on each side of the match.

    A heading opens each group of `by`, and the `extra` fields stand below their line.
    """
    rows = iter(rows)
    first = list(islice(rows, _MEASURED_LINES))
    if not first:
        return
    ids = min(max(width(harmless(row["doc_id"])) for row in first), _WIDEST_ID)
    matches = sorted(width(harmless(row["match"])) for row in first)
    usual = matches[len(matches) * 9 // 10]  # a longer match takes room from its right context
    has_senses = any((row["sense"] or 1) > 1 for row in first)
    fixed = ids + usual + _FIXED_COLUMNS + _SENSE_COLUMNS * has_senses
    side = side or max((columns - fixed) // 2, _NARROWEST_SIDE)
    heading = ""
    for row in chain(first, rows):
        if heading != (group := ", ".join(f"{f.name}: {shown(row[f.name])}" for f in by)):
            yield from [""] * bool(heading) + [harmless(heading := group)]
        name, left, match, right = (harmless(row[k]) for k in ("doc_id", "left", "match", "right"))
        name = head(name, ids) if width(name) <= ids else "…" + tail(name, ids - 1)
        spare = usual - width(match)
        lead = f"{name}  {row['label'][0].upper()} {row['score']:.2f}"
        if has_senses:
            lead += f" #{row['sense']}" if row["sense"] else " " * _SENSE_COLUMNS
        left, right = tail(left.rstrip(), side), head(right.lstrip(), max(side + min(spare, 0), 0))
        if colour:
            lead = f"{_FAINT}{lead}{_PLAIN}"
            match = f"{_COLOURS[row['label'] == IDIOMATIC]}{match}{_PLAIN}"
        yield f"{lead}  {left}  {match}{' ' * spare}  {right}".rstrip()
        for name in (field.name for field in extra if row[field.name] is not None):
            yield harmless(f"{' ' * ids}  {name}: {row[name]}")
