"""What the report says, as plain data whose size does not grow with the corpus."""

from collections import Counter
from typing import Any

from idiomspark.pipeline.parts import HARMLESS_REJECTS
from idiomspark.records import IDIOMATIC
from idiomspark.report.concordance import sides
from idiomspark.report.database import Output, Record
from idiomspark.report.excerpts import REACH, excerpt
from idiomspark.report.frequencies import frequencies
from idiomspark.report.selection import Selection

_SCORE_BINS = 20
_SHOWN_REJECTS = 100  # of each sort
_SHOWN_GROUPS = {"genre": 24, "year": 250}
_SPARE_EXAMPLES = 2  # a corpus repeats sentences, and the page should not


def findings(output: Output, examples: int) -> dict[str, Any]:
    """`examples` is the most for each label of each idiom."""
    examples = examples if output.has_text else 0
    idioms = list(frequencies(output, ["idiom"], Selection()))
    _describe(output, idioms, examples)
    [corpus] = output.rows(
        "SELECT count(*) AS documents, coalesce(sum(words), 0) AS words FROM documents"
    )
    totals = {name: sum(row[name] for row in idioms) for name in ("uses", "idiomatic", "literal")}
    return {
        "run": output.run,
        "totals": corpus | totals,
        "idioms": idioms,
        "has_examples": examples > 0,
        "scores": _scores(output),
        "genres": _groups(output, "genre"),
        "years": _groups(output, "year"),
        "faults": _rejects(output, harmless=False),
        "skipped": _rejects(output, harmless=True),
    }


def _describe(output: Output, idioms: list[Record], examples: int) -> None:
    """Adds `definition`, `paraphrases` and `examples`, the surest uses of each label."""
    by_name = {row["idiom"]: row for row in idioms}
    for idiom in idioms:
        idiom.update(definition=None, paraphrases=[], examples=[])
    # An id breaks ties, so that the page is the same every time.
    doubt = "(-abs(score - 0.5), occurrence_id)"
    query = f"""
        SELECT idiom, label, score, doc_id, genre, year, definition, paraphrases,
            {sides(REACH + 1) if examples else ""}
        FROM occurrences SEMI JOIN (
            SELECT unnest(min_by(occurrence_id, {doubt}, {examples + _SPARE_EXAMPLES:d}))
                AS occurrence_id
            FROM occurrences GROUP BY idiom, label
        ) USING (occurrence_id) ORDER BY label, {doubt}
    """
    taken: Counter[tuple[str, str]] = Counter()
    for row in output.rows(query):
        idiom, key = by_name[row["idiom"]], (row["idiom"], row["label"])
        idiom["definition"] = row["definition"]
        if row["label"] == IDIOMATIC:
            idiom["paraphrases"] = [other["idiom"] for other in row["paraphrases"] or ()]
        if taken[key] < examples:
            text = excerpt(row["left"], row["match"], row["right"])
            if all(text != example["text"] for example in idiom["examples"]):
                place = [str(row[k]) for k in ("doc_id", "genre", "year") if row[k] is not None]
                example = {"label": row["label"], "score": row["score"], "place": place}
                idiom["examples"].append(example | {"text": text})
                taken[key] += 1


def _scores(output: Output) -> list[int]:
    query = f"""
        SELECT least(floor(score * {_SCORE_BINS}), {_SCORE_BINS - 1})::INT AS bin, count(*) AS uses
        FROM occurrences WHERE isfinite(score) GROUP BY ALL
    """
    uses = {row["bin"]: row["uses"] for row in output.rows(query)}
    return [uses.get(number, 0) for number in range(_SCORE_BINS)]


def _groups(output: Output, name: str) -> dict[str, Any]:
    """The genres or years with the most words, and what that leaves out."""
    [sizes] = output.rows(
        f"SELECT count(DISTINCT {name}) AS known, "
        f"coalesce(sum(words) FILTER ({name} IS NULL), 0) AS unknown_words FROM documents"
    )
    largest = output.column(
        f"SELECT {name} FROM documents WHERE {name} IS NOT NULL GROUP BY ALL "
        f"HAVING sum(words) > 0 ORDER BY sum(words) DESC, {name} LIMIT {_SHOWN_GROUPS[name]}"
    )
    if not largest:
        return sizes | {"rows": []}
    if name == "genre":
        rows = frequencies(output, [name], Selection(genres=largest), "rate")
    else:
        rows = frequencies(output, [name], Selection(years=[(y, y) for y in largest]), "name")
    return sizes | {"rows": list(rows)}


def _rejects(output: Output, harmless: bool) -> dict[str, Any]:
    kind = "split_part(reason, ':', 1)"
    rows = f"FROM rejects WHERE list_contains($kinds, {kind}) = $harmless"
    values = {"kinds": list(HARMLESS_REJECTS), "harmless": harmless}
    kinds = (
        f"SELECT {kind} AS kind, count(*) AS count {rows} GROUP BY ALL ORDER BY count DESC, kind"
    )
    counts = list(output.rows(kinds, values))
    return {
        "count": sum(row["count"] for row in counts),
        "kinds": counts,
        "rows": list(output.rows(f"{rows} ORDER BY ALL LIMIT {_SHOWN_REJECTS}", values)),
    }
