"""Draws rows for a person to label, in the layout of a labels file."""

import re
from collections.abc import Iterator, Sequence

from idiomspark.errors import UsageError
from idiomspark.report.concordance import chosen, shuffled
from idiomspark.report.database import Output, Record
from idiomspark.report.excerpts import excerpt
from idiomspark.report.fields import Field, selected, strata
from idiomspark.report.repeats import uses
from idiomspark.report.selection import Selection
from idiomspark.report.sheets import cell_text, is_at_risk
from idiomspark.report.sql import literals

COLUMNS = (
    *("idiom", "label", "use", "definition", "text", "start", "end"),
    *("genre", "year", "doc_id", "source", "occurrence_id"),
)
PREDICTION = ("predicted", "score")
ORDERS = {"random": "", "uncertain": "round(abs(score - 0.5), 9), "}  # before the shuffle
_LEAD = "… "


def draw(
    output: Output,
    selection: Selection,
    size: int,
    order: str = "random",
    seed: int = 0,
    per_idiom: int | None = None,
    excluded: Sequence[str] = (),
    by: Sequence[Field] = (),
) -> Iterator[Record]:
    """`size` rows from each group of `by`. With the same seed, a larger sample begins with the
    smaller one."""
    if any("context" not in run.columns for run in output.runs):
        selection = selection.where("context IS NOT NULL")
    if excluded:
        selection = selection.where(f"occurrence_id NOT IN (SELECT unnest([{literals(excluded)}]))")
    ordered = f"ORDER BY {ORDERS[order]}{shuffled(seed)}, output"
    groups = [field.sql for field in by]

    def first(rows: str, count: int, keys: list[str]) -> str:
        rank = f"row_number() OVER (PARTITION BY {', '.join(keys)} {ordered})"
        return f"(FROM {rows} QUALIFY {rank} <= {count:d})"

    rows = uses(output, selection, by)
    rows = first(rows, per_idiom, [*groups, "idiom"]) if per_idiom else rows
    rows = first(rows, size, groups) if by else f"{rows} {ordered} LIMIT {size:d}"
    query = f"""
        SELECT {selected([field for field in strata(by) if field.name not in COLUMNS])}
            idiom, definition, context, match_start, match_end, genre, year, doc_id, source,
            occurrence_id, label AS predicted, score
        FROM {chosen(rows)} {ordered}
    """
    return map(_sheet_row, output.rows(query))


def _sheet_row(row: Record) -> Record:
    text, start, end = cell_text(row["context"]), row["match_start"], row["match_end"]
    left, match, right = excerpt(text[:start], text[start:end], text[end:])
    # Spreadsheets differ on whether a leading apostrophe or space stays. This lead always does.
    lead = _LEAD if is_at_risk(text) or re.match(r"['\s\ufeff]", text) else ""
    return row | {
        "label": None,
        "use": f"{left}[[{match}]]{right}",
        "text": lead + text,
        "start": len(lead) + start,
        "end": len(lead) + end,
    }


def drawn_before(paths: Sequence[str]) -> list[str]:
    """The `occurrence_id` of each row of earlier sheets."""
    from idiomspark.storage.tables import parse_rows, read_bytes

    ids = []
    for path in paths:
        rows = parse_rows(read_bytes(path), path, "occurrence_id", {})
        if rows is None:
            raise UsageError(f"{path}: has no column `occurrence_id`; give a sheet from `sample`")
        ids += [str(row.cells.get("occurrence_id", "")).strip().lstrip("'") for row in rows]
    return ids
