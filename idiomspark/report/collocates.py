"""The words that stand near an idiom, ranked by logDice.

An output holds no word list of its corpus. So, as in a word sketch, a word's own frequency is
taken within the relation: it is the number of uses, of any idiom, that it stands near.
"""

from collections import Counter
from dataclasses import replace

from idiomspark.records import IDIOMATIC, LITERAL
from idiomspark.report.database import Output, Record
from idiomspark.report.measures import log_dice
from idiomspark.report.repeats import uses
from idiomspark.report.selection import Selection
from idiomspark.text.english.wordclasses import is_content

SPAN = 5  # words on each side, within the sentence
_LONGEST_WORD = 20  # characters, with a space
_MOST_OTHERS = 200_000  # beyond so many uses of other idioms, a sample stands for them


def collocates(
    output: Output, selection: Selection, span: int = SPAN, min_count: int = 2
) -> dict[str, list[Record]]:
    """For each label: `item`, `uses` and `log_dice`, highest first. `selection` names the idiom."""
    own = uses(output, selection)
    query = f"SELECT label, count(*) AS uses FROM {own} GROUP BY ALL"
    sizes = {row["label"]: row["uses"] for row in output.rows(query)}
    output.connection.execute(
        f"CREATE OR REPLACE TEMP TABLE near AS SELECT label, word, count(*) AS uses "
        f"FROM ({_neighbours(own, span)}) GROUP BY ALL"
    )
    everything = Selection(conditions=[c for c in selection.conditions if c.of_documents])
    overall = _word_counts(output, replace(everything, unique=selection.unique), selection, span)
    found: dict[str, list[Record]] = {IDIOMATIC: [], LITERAL: []}
    for row in output.rows(f"FROM near WHERE uses >= {min_count:d}"):
        if (
            is_content((word := row["word"]).partition("'")[0])
            and not word.endswith("n't")
            and len(word) > 1
        ):
            score = log_dice(row["uses"], sizes[row["label"]], max(overall[word], row["uses"]))
            found[row["label"]].append({"item": word, "uses": row["uses"], "log_dice": score})
    for rows in found.values():
        rows.sort(key=lambda row: (-row["log_dice"], -row["uses"], row["item"]))
    return found


def _word_counts(output: Output, corpus: Selection, idiom: Selection, span: int) -> Counter[str]:
    """How many uses each of the idiom's neighbours stands near."""
    [total] = output.column(f"SELECT count(*) FROM occurrences WHERE {corpus.of_occurrences}")
    step = max(-(-total // _MOST_OTHERS), 1)
    drawn = corpus.where(f"({idiom.of_idioms} OR hash(occurrence_id) % {step} = 0)")
    query = f"""
        SELECT word, sum(CASE WHEN {idiom.of_idioms} THEN 1 ELSE {step} END) AS uses
        FROM ({_neighbours(uses(output, drawn), span)}) SEMI JOIN near USING (word) GROUP BY ALL
    """
    return Counter({row["word"]: row["uses"] for row in output.rows(query)})


def _neighbours(rows: str, span: int) -> str:
    """A row for each different word near each use."""
    reach = (span + 1) * _LONGEST_WORD
    before = f"regexp_extract(right(left(context, match_start), {reach}), '[^.!?\\n]*$')"
    after = f"regexp_extract(substr(context, match_end + 1, {reach}), '^[^.!?\\n]*')"
    word = r"[\pL\pN][\pL\pM\pN]*(?:[''-][\pL\pM\pN]+)*"
    left, right = (
        f"regexp_extract_all(lower(replace({side}, '’', '''')), '{word}')"
        for side in (before, after)
    )
    near = f"list_reverse({left})[:{span:d}] || {right}[:{span:d}]"
    return f"SELECT idiom, label, unnest(list_distinct({near})) AS word FROM {rows}"
