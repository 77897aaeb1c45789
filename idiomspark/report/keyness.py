"""The key idioms of one subcorpus against another."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from idiomspark.errors import UsageError
from idiomspark.records import IDIOMATIC
from idiomspark.report import measures, repeats
from idiomspark.report.conditions import Term
from idiomspark.report.database import Output, Record
from idiomspark.report.fields import IDIOM, Field, Fields, strata
from idiomspark.report.frequencies import frequencies, sizes
from idiomspark.report.groups import subcorpus
from idiomspark.report.selection import Selection
from idiomspark.report.sql import negated

SIDES = ("focus", "reference")
MEASURES = (
    *(f"{side}_{name}" for side in SIDES for name in ("uses", "per_million", "documents", "words")),
    *("log_likelihood", "p_value", "p_adjusted", "significant"),
    *("log_ratio", "log_ratio_low", "log_ratio_high", "dispersion", "reference_dispersion"),
)
SIGNIFICANCE = 0.05
_NAMED = 3


def _keyness(row: Record) -> float:
    """Negative where the reference has the higher rate."""
    focus, reference = (row[f"{side}_per_million"] for side in SIDES)
    return row["log_likelihood"] * (1 if focus >= reference else -1)


ORDERS: dict[str, Callable[[Record], float]] = {
    "key": _keyness,
    "either": lambda row: row["log_likelihood"],
    "ratio": lambda row: row["log_ratio"] or 0,
    "uses": lambda row: row["focus_uses"],
}


@dataclass(frozen=True)
class Side:
    name: str
    selection: Selection
    documents: int
    words: int


@dataclass(frozen=True)
class Comparison:
    focus: Side
    reference: Side
    by: Sequence[Field]
    rows: list[Record]  # the fields of `by`, and `MEASURES`
    tests: int
    significant: int  # of all the tests, though `rows` may be cut short
    correction: str

    def key_of(self, row: Record) -> tuple:
        return tuple(row[field.name] for field in self.by)


def sides(
    fields: Fields, selection: Selection, focus: Sequence[Term], reference: Sequence[Term]
) -> tuple[Side, Side]:
    """A document that fits both is in the focus only. Without terms, the reference is the rest."""
    selection = replace(selection, label=selection.label or IDIOMATIC)
    output, inside, outside = fields.output, subcorpus(fields, focus), subcorpus(fields, reference)
    first = _side(output, " ".join(map(str, focus)), selection.within(inside))
    rest = selection.within(outside).within(negated(inside))
    second = _side(output, " ".join(map(str, reference)) or "the rest", rest)
    both = f"{first.selection.of_documents} AND {outside}"
    if reference and (shared := output.column(f"SELECT count(*) FROM documents WHERE {both}")[0]):
        output.warn(f"{shared:,} document(s) fit both sides, and count in the focus only")
    return first, second


def _side(output: Output, name: str, selection: Selection) -> Side:
    query = f"SELECT count(*), sum(words) FROM documents WHERE {selection.of_documents}"
    documents, words = output.column(query)
    if not words:
        raise UsageError(
            f"no text is left in {name!r}, so there is nothing to compare. A document that fits "
            "both sides counts in the focus only; `stats --by FIELD` shows the words of each value"
        )
    return Side(name, selection, documents, words)


def compare(
    output: Output,
    focus: Side,
    reference: Side,
    by: Sequence[Field] = (IDIOM,),
    order: str = "key",
    min_count: int = 0,
    correction: str = "holm",
) -> Comparison:
    """A field of documents in `by` gives a comparison within each of its values."""
    names = [field.name for field in by]
    counted = [_keyed(names, frequencies(output, by, s.selection)) for s in (focus, reference)]
    within = [field.name for field in strata(by)]
    words = [_keyed(within, output.rows(sizes(by, s.selection))) for s in (focus, reference)]
    rows = []
    for key in sorted(counted[0] | counted[1], key=lambda key: [(v is None, v) for v in key]):
        row = dict(zip(names, key, strict=True))
        stratum = tuple(row[name] for name in within)
        pair = [c.get(key) or w.get(stratum, {}) for c, w in zip(counted, words, strict=True)]
        if all(s.get("words") for s in pair) and sum(s.get("uses", 0) for s in pair) >= min_count:
            rows.append(row | _measured(*pair))
    adjusted = measures.CORRECTIONS[correction]([row["p_value"] for row in rows])
    for row, p in zip(rows, adjusted, strict=True):
        row.update(p_adjusted=p, significant=p < SIGNIFICANCE)
    rows.sort(key=ORDERS[order], reverse=True)
    significant = sum(row["significant"] for row in rows)
    return Comparison(focus, reference, by, rows, len(rows), significant, correction)


def _keyed(names: Sequence[str], rows: Iterable[Record]) -> dict[tuple, Record]:
    return {tuple(row[name] for name in names): row for row in rows}


def _measured(focus: Record, reference: Record) -> Record:
    row: Record = {}
    for side, counts in zip(SIDES, (focus, reference), strict=True):
        for name in ("uses", "documents", "words", "largest_document"):
            row[f"{side}_{name}"] = counts.get(name, 0)
        row[f"{side}_per_million"] = measures.per_million(counts.get("uses", 0), counts["words"])
    table = [row[f"{side}_{name}"] for side in SIDES for name in ("uses", "words")]
    statistic = measures.log_likelihood(*table)
    ratio = measures.log_ratio(*table) if table[0] or table[2] else (None, None, None)
    return row | {
        "log_likelihood": statistic,
        "p_value": measures.p_value(statistic),
        **dict(zip(("log_ratio", "log_ratio_low", "log_ratio_high"), ratio, strict=True)),
        "dispersion": focus.get("dispersion"),
        "reference_dispersion": reference.get("dispersion"),
    }


def cautions(output: Output, comparison: Comparison) -> list[str]:
    """Where the rows' counts come from repeats, or a significant one from a single document."""
    found, shown = [], {comparison.key_of(row) for row in comparison.rows}
    for name, side in zip(SIDES, (comparison.focus, comparison.reference), strict=True):
        where = f" in the {name}"
        found.append(repeats.warning(output, side.selection, comparison.by, shown, where))
    lumps = []
    for row in comparison.rows:
        name, side = (
            ("focus", comparison.focus)
            if _keyness(row) > 0
            else ("reference", comparison.reference)
        )
        most, count = row[f"{name}_largest_document"], row[f"{name}_uses"]
        if row["significant"] and 2 * most > count and side.documents > 2:
            lumps.append(repeats.part_of(comparison.key_of(row), most, count))
    if lumps:
        more = f" and {len(lumps) - _NAMED:,} more" if len(lumps) > _NAMED else ""
        found.append(f"one document holds most uses of {', '.join(lumps[:_NAMED])}{more}")
    return [warning for warning in found if warning]
