"""Repeated sentences, such as a site's blurb: leaving them out, and warning of them."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from hashlib import sha256

from idiomspark.report.conditions import UNKNOWN
from idiomspark.report.database import USE_KEY, Output
from idiomspark.report.fields import IDIOM, Field, listed, selected, strata
from idiomspark.report.selection import Selection

_LEAST_REPEATS, _LEAST_SHARE = 4, 0.25  # for a warning
_NAMED, _FEW = 3, 200
_SENTENCE = """regexp_replace(lower(replace(sentence, ' ', '')), '[.!?@"''’”]+$', '')"""
# A sentence that holds the same words twice keeps both uses.
_TIMES = """greatest(1, (strlen(sentence) - strlen(replace(sentence, match_text, '')))
    // nullif(strlen(match_text), 0))"""
# "Never mind." and "Oh, bloody hell!" are said afresh each time.
_IS_FORMULA = r"""(strlen(sentence) - strlen(match_text) <= 16 AND regexp_full_match(
    replace(sentence, match_text, ''), '(?i)(\PL|oh|ah|well|yeah|yes|no|er|erm)*'))"""
# COCA and NOW blank ten words in every 200, and so spoil some copies of a blurb.
_IS_MASKED = "contains(sentence, '@ @')"
_STRETCH = 20  # characters beside the match, without spaces, by which such a copy is known


def uses(output: Output, selection: Selection, by: Sequence[Field] = ()) -> str:
    """SQL for the selected rows. `unique` keeps a sentence once in each subcorpus of `by`."""
    rows = f"FROM occurrences WHERE {selection.of_occurrences}"
    if not selection.unique:
        return f"({rows})"
    # Labels and scores play no part, so that the counts of both labels add up to the whole.
    scope = f"{selection.of_documents} AND {selection.of_idioms} AND sentence IS NOT NULL"
    later = f"({_copies(scope, strata(by))}) UNION ALL ({_masked_copies(scope, strata(by))})"
    table = f"repeats_{sha256(later.encode()).hexdigest()[:16]}"
    output.connection.execute(f"CREATE TEMP TABLE IF NOT EXISTS {table} AS {later}")
    return f"(FROM ({rows}) ANTI JOIN {table} ON {USE_KEY} = {table}.id)"


def _copies(scope: str, within: Sequence[Field]) -> str:
    """The ids of all but the earliest."""
    context = f"CASE WHEN {_IS_FORMULA} THEN hash(context) END"
    key = ", ".join([*(f.sql for f in within), context, "idiom", "lower(match_text)", _SENTENCE])
    return f"""
        SELECT id FROM (
            SELECT {USE_KEY} AS id, hash({key}) AS key, {_TIMES} AS times,
                year, doc_id, paragraph, match_start, occurrence_id, output
            FROM occurrences WHERE {scope}
        ) QUALIFY times < row_number() OVER (
            PARTITION BY key ORDER BY year, doc_id, output, paragraph, match_start, occurrence_id
        )
    """


def _masked_copies(scope: str, within: Sequence[Field]) -> str:
    """The ids of those that agree with a whole sentence on one side of the match."""
    before = "left(sentence, strpos(sentence, match_text) - 1)"
    after = "substr(sentence, strpos(sentence, match_text) + length(match_text))"
    sides = (
        f"right(replace({before}, ' ', ''), {_STRETCH}), "
        f"left(replace({after}, ' ', ''), {_STRETCH})"
    )
    shared = "".join(f"{field.sql}, " for field in within) + "idiom, match_text"

    def stretches(which: str) -> str:
        return f"""(
            SELECT id, hash(shared, text) AS stretch FROM (
                SELECT {USE_KEY} AS id, hash({shared}) AS shared, unnest([{sides}]) AS text
                FROM occurrences WHERE {scope} AND {which}
            ) WHERE length(text) = {_STRETCH}
        )"""

    masked, whole = stretches(_IS_MASKED), stretches(f"NOT {_IS_MASKED}")
    return f"SELECT id FROM {masked} AS masked SEMI JOIN {whole} AS whole USING (stretch)"


def warning(
    output: Output,
    selection: Selection,
    by: Sequence[Field],
    shown: Collection[tuple] | None = None,
    where: str = "",
) -> str | None:
    """Names the groups, of those `shown`, whose count owes the most to repeats.

    Every command pays for this, so it looks only for exact copies.
    """
    if selection.unique or not output.has_text:
        return None
    if shown and IDIOM in by and len(shown) <= _FEW:  # which spares reading most sentences
        selection = replace(selection, idioms=sorted({key[by.index(IDIOM)] for key in shown}))
    query = f"""
        SELECT {listed(by)} sum(uses) AS uses, sum(greatest(uses - times, 0)) AS repeats
        FROM (
            SELECT {selected(by)} hash(idiom, match_text, sentence), count(*) AS uses,
                max(CASE WHEN sentence IS NULL OR {_IS_FORMULA} THEN 2147483647 ELSE {_TIMES} END)
                    AS times
            FROM occurrences WHERE {selection.of_occurrences} GROUP BY ALL
        ) GROUP BY ALL
    """
    heavy = f"repeats >= greatest({_LEAST_REPEATS}, {_LEAST_SHARE} * uses)"
    named, count = [], 0
    for row in output.rows(
        f"FROM ({query}) WHERE {heavy} ORDER BY repeats DESC, {listed(by)} uses"
    ):
        key = tuple(row[field.name] for field in by)
        if shown is None or key in shown:
            count += 1
            if count <= _NAMED:
                named.append(part_of(key, row["repeats"], row["uses"]))
    if not named:
        return None
    more = f" and {count - _NAMED:,} more" if count > _NAMED else ""
    return (
        f"repeated sentences make up much of {', '.join(named)}{more}{where}; "
        "--unique counts each once"
    )


def part_of(key: tuple, part: int, whole: int) -> str:
    """Names a group in a warning."""
    name = ", ".join(UNKNOWN if value is None else str(value) for value in key)
    return (f'"{name}"' if key else "the total") + f" ({part:,} of {whole:,})"
