"""Draws rows for a person to label, in the layout of a labels file."""

import re
from collections.abc import Iterator, Sequence

from idiomspark.errors import UsageError
from idiomspark.report.concordance import SHUFFLED
from idiomspark.report.database import Output, Record
from idiomspark.report.excerpts import excerpt
from idiomspark.report.selection import Selection
from idiomspark.report.sheets import cell_text, is_at_risk

COLUMNS = (
    *("idiom", "label", "use", "definition", "text", "start", "end"),
    *("genre", "year", "doc_id", "source", "occurrence_id"),
)
PREDICTION = ("predicted", "score")
ORDERS = {"random": SHUFFLED, "uncertain": f"round(abs(score - 0.5), 9), {SHUFFLED}"}
_LEAD = "… "


def draw(
    output: Output,
    selection: Selection,
    size: int,
    order: str = "random",
    seed: int = 0,
    per_idiom: int | None = None,
    excluded: Sequence[str] = (),
) -> Iterator[Record]:
    """With the same seed, a larger sample begins with the smaller one."""
    ordered = f"ORDER BY {ORDERS[order]}"
    new = "AND occurrence_id NOT IN (SELECT unnest($excluded))" if excluded else ""
    capped = f"QUALIFY row_number() OVER (PARTITION BY idiom {ordered}) <= $per_idiom"
    query = f"""
        SELECT idiom, definition, context, match_start, match_end, genre, year, doc_id, source,
            occurrence_id, label AS predicted, score
        FROM occurrences SEMI JOIN (
            SELECT idiom, occurrence_id FROM occurrences WHERE {selection.of_occurrences} {new}
            {capped if per_idiom else ""} {ordered} LIMIT {size:d}
        ) USING (idiom, occurrence_id) {ordered}
    """
    values = {"seed": str(seed), "per_idiom": per_idiom, "excluded": list(excluded)}
    return map(_sheet_row, output.rows(query, selection.values | values))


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
