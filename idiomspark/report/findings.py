"""What the report says, as plain data whose size does not grow with the corpus."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from idiomspark.pipeline.parts import HARMLESS_REJECTS
from idiomspark.records import IDIOMATIC
from idiomspark.report import keyness, repeats
from idiomspark.report.concordance import chosen, sides
from idiomspark.report.database import Output, Record
from idiomspark.report.excerpts import REACH, excerpt
from idiomspark.report.fields import GENRE, GENRE_GROUP, IDIOM, OUTPUT, YEAR, Field, Fields
from idiomspark.report.frequencies import frequencies
from idiomspark.report.layouts import comparison_table
from idiomspark.report.selection import Selection
from idiomspark.report.sql import literals

_SCORE_BINS = 20
_SHOWN_REJECTS = 100  # of each sort
_SHOWN_GROUPS, _SHOWN_YEARS = 24, 250
_MOST_GENRES = 12  # more are charted by `genre_group`
_KEY_IDIOMS = 15  # of each side
_CHECKED_FOR_REPEATS = 200  # the most frequent idioms
_SPARE_EXAMPLES = 2  # a corpus repeats sentences, and the page should not


def findings(
    fields: Fields,
    selection: Selection,
    by: Sequence[Field],
    examples: int,
    compared: tuple[keyness.Side, keyness.Side] | None = None,
) -> dict[str, Any]:
    """`examples` is the most for each label of each idiom."""
    output = fields.output
    examples = examples if output.has_text else 0
    idioms = [row for row in frequencies(output, [IDIOM], selection, "idiomatic") if row["uses"]]
    rows = repeats.uses(output, selection)
    _describe(output, rows, idioms, examples)
    [corpus] = output.rows(
        "SELECT count(*) AS documents, coalesce(sum(words), 0) AS words "
        f"FROM documents WHERE {selection.of_documents}"
    )
    totals = {name: sum(row[name] for row in idioms) for name in ("uses", "idiomatic", "literal")}
    by = by or [*fields.groupings.values(), *[OUTPUT] * (len(output.runs) > 1), GENRE, YEAR]
    leading = {(row["idiom"],) for row in idioms[:_CHECKED_FOR_REPEATS]}
    repeated = repeats.warning(output, selection, [IDIOM], leading)
    comparison = _comparison(output, *compared) if compared else None
    return {
        "runs": output.runs,
        "totals": corpus | totals,
        "idioms": idioms,
        "has_examples": examples > 0,
        "scores": _scores(output, rows),
        "charts": [chart for field in by if (chart := _chart(output, selection, field))["rows"]],
        "comparison": comparison,
        "repeated": repeated,
        "cautions": [*filter(None, [repeated]), *(comparison["cautions"] if comparison else ())],
        "faults": _rejects(output, harmless=False),
        "skipped": _rejects(output, harmless=True),
    }


def _describe(output: Output, rows: str, idioms: list[Record], examples: int) -> None:
    """Adds `definition`, `senses`, `paraphrases` and `examples`, the surest uses of each label."""
    by_name = {row["idiom"]: row for row in idioms}
    for idiom in idioms:
        idiom.update(definition=None, senses=[], paraphrases=[], examples=[])
    senses = f"""
        SELECT idiom, sense, meaning, sentiment, count(*) AS uses
        FROM {rows} WHERE sense IS NOT NULL GROUP BY ALL ORDER BY uses DESC, sense, meaning
    """
    for row in output.rows(senses):
        by_name[row.pop("idiom")]["senses"].append(row | {"paraphrases": []})
    # An id breaks ties, so that the page is the same every time.
    doubt = "(-abs(score - 0.5), occurrence_id)"
    surest = f"""(
        SELECT idiom, output,
            unnest(min_by(occurrence_id, {doubt}, {examples + _SPARE_EXAMPLES:d})) AS occurrence_id
        FROM {rows} GROUP BY idiom, label, sense, output
    )"""
    # Each sense has its turn before any has a second example.
    turn = f"row_number() OVER (PARTITION BY idiom, label, sense ORDER BY {doubt}, output)"
    query = f"""
        SELECT idiom, label, score, doc_id, genre, year, definition, paraphrases, sense, meaning,
            {f"plain, {sides(REACH + 1)}" if examples else ""}
        FROM {chosen(surest)} ORDER BY label, {turn}, {doubt}
    """
    taken: Counter[tuple[str, str]] = Counter()
    for row in output.rows(query):
        idiom, key = by_name[row["idiom"]], (row["idiom"], row["label"])
        idiom["definition"] = row["definition"]
        if row["label"] == IDIOMATIC:
            _add_paraphrases(idiom, row)
        if taken[key] < examples and row["match"] is not None:
            text = excerpt(row["left"], row["match"], row["right"])
            if all(text != example["text"] for example in idiom["examples"]):
                place = [str(row[k]) for k in ("doc_id", "genre", "year") if row[k] is not None]
                example = {name: row[name] for name in ("label", "score", "sense")}
                plain = row["plain"] if len(row["plain"] or "") <= 3 * REACH else None
                idiom["examples"].append(example | {"place": place, "text": text, "plain": plain})
                taken[key] += 1


def _add_paraphrases(idiom: Record, row: Record) -> None:
    names = [other["idiom"] for other in row["paraphrases"] or ()]
    idiom["paraphrases"] = list(dict.fromkeys(idiom["paraphrases"] + names))
    for sense in idiom["senses"]:
        if (sense["sense"], sense["meaning"]) == (row["sense"], row["meaning"]):
            sense["paraphrases"] = names


def _scores(output: Output, rows: str) -> list[int]:
    query = f"""
        SELECT least(floor(score * {_SCORE_BINS}), {_SCORE_BINS - 1})::INT AS bin, count(*) AS uses
        FROM {rows} WHERE isfinite(score) GROUP BY ALL
    """
    uses = {row["bin"]: row["uses"] for row in output.rows(query)}
    return [uses.get(number, 0) for number in range(_SCORE_BINS)]


def _chart(output: Output, selection: Selection, field: Field) -> dict[str, Any]:
    """The values with the most words, and what that leaves out. Many genres go in groups."""
    chart = _groups(output, selection, field)
    if field == GENRE and chart["known"] > _MOST_GENRES:
        grouped = _groups(output, selection, GENRE_GROUP)
        if 1 < grouped["known"] < chart["known"]:
            return grouped | {"name": "genre", "parts": chart}
    return chart


def _groups(output: Output, selection: Selection, field: Field) -> dict[str, Any]:
    if field.of_documents:
        [sizes] = output.rows(
            f"SELECT count(DISTINCT {field.sql}) AS known, "
            f"coalesce(sum(words) FILTER (({field.sql}) IS NULL), 0) AS unknown_words "
            f"FROM documents WHERE {selection.of_documents}"
        )
    else:
        known = f"SELECT count(DISTINCT {field.sql}) AS known, 0 AS unknown_words"
        [sizes] = output.rows(f"{known} FROM {repeats.uses(output, selection)}")
    most = _SHOWN_YEARS if field == YEAR else _SHOWN_GROUPS
    order = "words" if field.of_documents else "uses"
    found = (
        frequencies(output, [field], selection, order, most + 1, False) if sizes["known"] else ()
    )
    rows = [r | {"name": r[field.name]} for r in found if r[field.name] is not None and r["words"]]
    rows = sorted(
        rows[:most], key=lambda r: r["name"] if field == YEAR else -r["idiomatic_per_million"]
    )
    return sizes | {"name": field.name, "rows": rows, "parts": None}


def _comparison(output: Output, focus: keyness.Side, reference: keyness.Side) -> dict[str, Any]:
    """The most key idioms of each side."""
    whole = keyness.compare(output, focus, reference)
    ends = [
        [row for row in rows[:_KEY_IDIOMS] if sign * keyness.ORDERS["key"](row) > 0]
        for sign, rows in ((1, whole.rows), (-1, whole.rows[::-1]))
    ]
    return {
        "sides": [
            {"name": side.name, "key": key, "other": other, "rows": rows}
            for side, key, other, rows in zip(
                (focus, reference), keyness.SIDES, keyness.SIDES[::-1], ends, strict=True
            )
        ],
        "label": focus.selection.label,
        "notes": comparison_table(whole).notes[::2],
        "cautions": keyness.cautions(output, replace(whole, rows=ends[0] + ends[1])),
    }


def _rejects(output: Output, harmless: bool) -> dict[str, Any]:
    kind = "split_part(reason, ':', 1)"
    rows = f"FROM rejects WHERE ({kind} IN ({literals(HARMLESS_REJECTS)})) = {harmless}"
    kinds = (
        f"SELECT {kind} AS kind, count(*) AS count {rows} GROUP BY ALL ORDER BY count DESC, kind"
    )
    counts = list(output.rows(kinds))
    return {
        "count": sum(row["count"] for row in counts),
        "kinds": counts,
        "rows": list(output.rows(f"{rows} ORDER BY ALL LIMIT {_SHOWN_REJECTS}")),
    }
