"""Counts, rates per million words, the idiomatic share and dispersion, by any fields."""

from collections.abc import Iterator, Sequence

from idiomspark.report.database import DOCUMENT_KEY, Output, Record
from idiomspark.report.fields import IDIOM, Field, listed, selected, strata
from idiomspark.report.measures import per_million, wilson_interval
from idiomspark.report.repeats import uses
from idiomspark.report.selection import Selection
from idiomspark.report.sql import all_of, literals

MEASURES = (
    *("uses", "idiomatic", "literal", "documents", "words", "per_million"),
    *("idiomatic_per_million", "share", "share_low", "share_high", "dispersion"),
)
ORDERS = {
    "uses": "uses DESC",
    "idiomatic": "idiomatic DESC",
    "literal": "literal DESC",
    "documents": "documents DESC",
    "words": "words DESC",
    "rate": "uses / nullif(words, 0) DESC",
    "share": "idiomatic / nullif(uses, 0) DESC, uses DESC",
    "dispersion": "dispersion, uses DESC",
    "name": None,
}
_ORDERS = ORDERS | {"prominence": "uses DESC, words DESC"}
_OF_ONE_LABEL = {"label", "sense", "meaning", "sentiment", "plain"}


def frequencies(
    output: Output,
    by: Sequence[Field],
    selection: Selection,
    order: str = "uses",
    limit: int | None = None,
    dispersion: bool = True,
) -> Iterator[Record]:
    """One row for each group, with `MEASURES` and the uses in its `largest_document`. Groups
    without a use are rows too, where all fields are of documents or the idioms are named."""
    # Among the uses of one label, a share would say nothing.
    has_shares = selection.label is None and _OF_ONE_LABEL.isdisjoint(f.name for f in by)
    ordered = ", ".join(filter(None, [_ORDERS[order], *(field.column for field in by), "uses"]))
    query = f"{_query(output, by, selection, dispersion)} ORDER BY {ordered}"
    for row in output.rows(f"{query} LIMIT {limit:d}" if limit else query):
        count, idiomatic, words = row["uses"], row["idiomatic"], row["words"]
        low, high = wilson_interval(idiomatic, count) if count and has_shares else (None, None)
        yield row | {
            "per_million": per_million(count, words),
            "idiomatic_per_million": per_million(idiomatic, words),
            "share": idiomatic / count if count and has_shares else None,
            "share_low": low,
            "share_high": high,
        }


def sizes(by: Sequence[Field], selection: Selection) -> str:
    """SQL for the words of each subcorpus."""
    return f"""
        SELECT {selected(strata(by))} coalesce(sum(words), 0)::BIGINT AS words
        FROM documents WHERE {selection.of_documents} GROUP BY ALL
    """


def _query(output: Output, by: Sequence[Field], selection: Selection, dispersion: bool) -> str:
    of_uses = [field for field in by if not field.of_documents]
    lists_idioms = of_uses == [IDIOM] and bool(selection.idioms)
    is_complete = lists_idioms or not of_uses
    shared = by if is_complete else strata(by)
    names = "".join(listed([f], "sizes" if f in shared else "counts") for f in by)
    named = f", (SELECT unnest([{literals(selection.idioms)}]) AS idiom)" if lists_idioms else ""
    # A 64-bit hash of a document's key groups in a fraction of the key's memory.
    document = f"hash({''.join(f'{f.sql}, ' for f in strata(by))} {DOCUMENT_KEY}) AS document"
    return f"""
        WITH by_document AS MATERIALIZED (
            SELECT {selected(by)} {document}, count(*) AS uses,
                count(*) FILTER (label = 'idiomatic') AS idiomatic
            FROM {uses(output, selection, by)} GROUP BY ALL
        ), counts AS MATERIALIZED (
            SELECT {listed(by)} sum(uses)::BIGINT AS uses, sum(idiomatic)::BIGINT AS idiomatic,
                count(*) AS documents, max(uses) AS largest_document
            FROM by_document GROUP BY ALL
        ), sizes AS (
            FROM ({sizes(by, selection)}) {named}
        ), joined AS (
            SELECT {names} coalesce(uses, 0) AS uses, coalesce(idiomatic, 0) AS idiomatic,
                coalesce(uses - idiomatic, 0) AS literal, coalesce(documents, 0) AS documents,
                words, coalesce(largest_document, 0) AS largest_document
            FROM sizes {"LEFT" if is_complete else "INNER"} JOIN counts
                ON {_same(shared, "sizes", "counts")}
        )
        {_with_dispersion(by, selection, document) if dispersion else "FROM joined"}
    """


def _with_dispersion(by: Sequence[Field], selection: Selection, document: str) -> str:
    """DP is half the sum of |share of uses - share of words| over all documents. That equals
    the sum of the positive differences, so only documents with a use need a look."""
    return f"""
        SELECT * FROM (
            SELECT joined.*, CASE WHEN joined.uses > 0 AND joined.words > 0 THEN greatest(0,
                coalesce(dense.uses / joined.uses - dense.words / joined.words, 0)
            ) END AS dispersion
            FROM joined LEFT JOIN (
                SELECT {listed(by, "whole")} sum(part.uses) AS uses, sum(texts.words) AS words
                FROM by_document AS part JOIN (
                    SELECT {document}, sum(words)::BIGINT AS words
                    FROM documents WHERE {selection.of_documents} GROUP BY ALL
                ) AS texts USING (document)
                JOIN joined AS whole ON {_same(by, "part", "whole")}
                WHERE part.uses / whole.uses > texts.words / whole.words GROUP BY ALL
            ) AS dense ON {_same(by, "joined", "dense")}
        )
    """


def _same(fields: Sequence[Field], first: str, second: str) -> str:
    return all_of(f"{first}.{f.column} IS NOT DISTINCT FROM {second}.{f.column}" for f in fields)
