"""A user's named groups of documents, such as four registers over the BNC's genre codes."""

import re
from collections.abc import Sequence

from idiomspark.errors import UsageError
from idiomspark.report.conditions import Term, conditions, fits, is_pattern
from idiomspark.report.fields import RESERVED, Field, Fields, folded
from idiomspark.report.sql import all_of, literal
from idiomspark.storage.tables import Row, parse_rows, read_bytes, refuse

GROUP = "group"


def add_groups(fields: Fields, definitions: Sequence[str]) -> None:
    """Each is `NAME:FIELD=PATTERN`. They make the field `group`, and the first that fits wins."""
    terms: dict[str, list[Term]] = {}
    for text in definitions:
        found = re.fullmatch(r"\s*([^:=]+?)\s*:(.+=.+)", text, re.DOTALL)
        if not found:
            raise UsageError(f"{text!r} is not NAME:FIELD=PATTERN, such as 'talk:genre=S conv'")
        terms.setdefault(found[1], []).append(Term.parse(found[2]))
    if terms:
        if GROUP in fields.groupings:
            raise UsageError(f"--group makes the field `{GROUP}`, and so does a --groups file")
        cases = [(subcorpus(fields, given), name) for name, given in terms.items()]
        fields.groupings[GROUP] = _grouping(GROUP, cases)


def subcorpus(fields: Fields, terms: Sequence[Term]) -> str:
    """The SQL condition of terms that must be about documents."""
    for term in terms:
        if not fields.find(term.field).of_documents:
            raise UsageError(
                f"{term}: a subcorpus is a set of documents, but `{term.field}` belongs to single "
                f"uses. Filter with --where, or count with `--by {term.field}`"
            )
    return all_of(condition.sql for condition in conditions(fields, terms))


def add_groups_file(fields: Fields, path: str) -> None:
    """One column is named for a field and holds its values. Each other column is a new field."""
    rows = _rows(fields, path)
    columns = list(dict.fromkeys(name for row in rows for name in row.cells if name))
    keys = {name: field for name in columns if (field := fields.get(name))}
    new = [name for name in columns if name not in keys]
    if len(keys) != 1 or not new:
        raise UsageError(
            f"{path}: needs one column named for a field and others with new names, as in "
            f"`genre,register`. Of its filled columns, {', '.join(keys) or 'none'} name(s) a "
            f"field, and {', '.join(new) or 'none'} is new"
        )
    [(column, key)] = keys.items()
    if not key.of_documents:
        raise UsageError(f"{path}: groups hold documents, but `{column}` belongs to single uses")
    nameless = [
        (row.line, f"no `{column}`") for row in rows if row.cells and column not in row.cells
    ]
    refuse(path, "rows that name a group for nothing", nameless)
    for name in new:
        if RESERVED.fullmatch(name):
            raise UsageError(f"{path}: results have a column `{name}` already; rename yours")
        if cases := _cases(key, [row for row in rows if name in row.cells], column, name, path):
            fields.groupings[name] = _grouping(name, cases)
            _warn_of_strays(fields, key, fields.groupings[name], path)


def _rows(fields: Fields, path: str) -> list[Row]:
    data = read_bytes(path)
    for name in fields.names():
        if (rows := parse_rows(data, path, folded(name), {})) is not None:
            return rows
    raise UsageError(
        f"{path}: no column is named for a field; add a header row such as `genre,register`. "
        f"The fields are {', '.join(fields.names())}"
    )


def _cases(key: Field, rows: list[Row], column: str, name: str, path: str) -> list[tuple[str, str]]:
    """Values that are written out come first, and then the patterns in the file's order."""
    group_of: dict[str, str] = {}
    members: dict[str, list[str]] = {}
    patterns, conflicts = [], []
    for row in rows:
        value, group = (str(row.cells[cell]).strip() for cell in (column, name))
        if (earlier := group_of.setdefault(value.lower(), group)) != group:
            conflicts.append((row.line, f"{value!r} is in {earlier!r} already"))
        # A cell may come with no-break spaces.
        for part in dict.fromkeys([value, *(" ".join(p.split()) for p in value.split("|"))]):
            if is_pattern(part):
                patterns.append((fits(key, [part]), group))
            else:
                members.setdefault(group, []).append(part)
    refuse(path, f"a value can have only one `{name}`", conflicts)
    return [(fits(key, values), group) for group, values in members.items()] + patterns


def _grouping(name: str, cases: Sequence[tuple[str, str]]) -> Field:
    branches = " ".join(f"WHEN {condition} THEN {literal(group)}" for condition, group in cases)
    return Field(name, f"CASE {branches} END", True)


def _warn_of_strays(fields: Fields, key: Field, grouping: Field, path: str) -> None:
    """A file may list values that this corpus lacks, so a slip shows as a value left over."""
    strays = fields.output.column(
        f"SELECT value FROM (SELECT {key.sql} AS value, sum(words) AS size FROM documents "
        f"WHERE ({grouping.sql}) IS NULL GROUP BY 1) WHERE value IS NOT NULL "
        "ORDER BY size DESC, value LIMIT 4"
    )
    if strays:
        shown = ", ".join(map(repr, strays[:3])) + " and more" * (len(strays) > 3)
        fields.output.warn(f"{path} gives no {grouping.name} to the {key.name} {shown}")
