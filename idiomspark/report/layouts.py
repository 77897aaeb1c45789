"""The tables of `stats`, `compare` and `profile`, as people read them."""

from collections.abc import Iterable, Sequence

from idiomspark.report.database import Record
from idiomspark.report.fields import Field, strata
from idiomspark.report.keyness import SIGNIFICANCE, Comparison, Side
from idiomspark.report.profile import Profile, Section
from idiomspark.report.tables import (
    Column,
    Table,
    name_column,
    number_column,
    numeric,
    rate,
    rate_column,
)

_CORRECTIONS = {"holm": "Holm's", "fdr": "Benjamini and Hochberg's"}
_LEAST_P = 0.001
_DP = number_column("dispersion", "DP", ".2f")


def frequency_table(rows: Iterable[Record], by: Sequence[Field]) -> Table:
    has_words = bool(strata(by)) or not by  # or every row would show the same number
    counts = ["uses", "idiomatic", "literal", "documents", *["words"] * has_words]
    columns = [*(name_column(field.name) for field in by), *map(number_column, counts)]
    columns += [rate_column("per_million"), number_column("share", form=".1%")]
    return Table([*columns, numeric("95% interval", _share_interval), _DP], rows)


def _share_interval(row: Record) -> str:
    return "-" if row["share"] is None else f"{100 * row['share_low']:.1f}-{row['share_high']:.1%}"


def comparison_table(comparison: Comparison) -> Table:
    columns = [
        *(name_column(field.name) for field in comparison.by),
        number_column("focus_uses", "focus"),
        rate_column("focus_per_million", "pmw"),
        number_column("reference_uses", "reference"),
        rate_column("reference_per_million", "pmw"),
        number_column("log_likelihood", "LL", ",.1f"),
        numeric("p", _p),
        number_column("log_ratio", "Log Ratio", "z.2f"),
        numeric("95% interval", _ratio_interval),
        number_column("focus_documents", "documents"),
        _DP,
    ]
    label = comparison.focus.selection.label
    notes = [
        f"Focus: {_described(comparison.focus)}. Reference: {_described(comparison.reference)}.",
        f"Counts are of {label} uses; pmw is per million words; documents and DP are the focus's.",
        correction_note(comparison),
    ]
    return Table(columns, comparison.rows, notes=notes)


def correction_note(comparison: Comparison) -> str:
    return (
        f"p has {_CORRECTIONS[comparison.correction]} correction for {comparison.tests:,} test(s); "
        f"{comparison.significant:,} are below {SIGNIFICANCE}."
    )


def _described(side: Side) -> str:
    return f"{side.name}, {side.words:,} words in {side.documents:,} document(s)"


def _p(row: Record) -> str:
    return f"<{_LEAST_P}" if row["p_adjusted"] < _LEAST_P else f"{row['p_adjusted']:.3f}"


def _ratio_interval(row: Record) -> str:
    if row["log_ratio"] is None:
        return "-"
    return f"{row['log_ratio_low']:z.1f} to {row['log_ratio_high']:z.1f}"


def profile_summary(profile: Profile) -> str:
    total = profile.total
    spread = "" if total["dispersion"] is None else f"; DP {total['dispersion']:.2f}"
    return (
        f"{total['uses']:,} use(s), {total['idiomatic']:,} idiomatic and {total['literal']:,} "
        f"literal, in {total['documents']:,} document(s); {rate(total['per_million'])} per million "
        f"words{spread}"
    )


def section_table(section: Section, short: bool = False) -> Table:
    """`short` suits a terminal, where several tables share a line."""
    labels = [number_column(n, n[0].upper() if short else n) for n in ("idiomatic", "literal")]
    item = name_column("item", section.name)
    columns: dict[str, list[Column]] = {
        "counts": [item, *labels],
        "senses": [
            Column(section.name, lambda row: f"{row['sense']}. {row['item']}"),
            name_column("sentiment"),
            number_column("uses"),
        ],
        "collocates": [item, number_column("uses"), number_column("log_dice", "logDice", ".1f")],
        "spread": [
            item,
            *labels,
            rate_column("idiomatic_per_million", "I pmw" if short else "idiomatic pmw"),
        ],
    }
    notes = [f"and {section.more:,} more"] if section.more else []
    return Table(columns[section.kind], section.rows, notes=notes)
