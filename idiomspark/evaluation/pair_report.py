"""Writes scored test pairs up: Parquet tables, a Markdown report and the paper's Figure 1."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from idiomspark.evaluation.tables import markdown_table, write_parquet
from idiomspark.labels.pair_files import Pair
from idiomspark.paraphrase import pair_metrics as metrics
from idiomspark.paraphrase.methods import ALPHA_METHODS
from idiomspark.paraphrase.similarity import Settings

REPORT, PLOT = "report.md", "precision_recall.png"
_EXAMPLES = 10
_RESULTS = (
    "highest_f highest_f_low highest_f_high average_precision f precision recall threshold alpha"
)
_COMPARISONS = "highest_f_difference bootstrap_p accuracy_difference t_test_p"
_SIDES = "idiom1 definition1 idiom2 definition2"

Rows = list[dict[str, Any]]


class Scored(NamedTuple):
    settings: Settings
    scores: np.ndarray

    @property
    def called(self) -> np.ndarray:
        return self.scores >= self.settings.threshold


def write_report(
    folder: Path, pairs: Sequence[Pair], scored: Mapping[str, Scored], counts: Mapping[str, int]
) -> Rows:
    """Returns the rows of the `results` table."""
    labels = np.array([pair.label for pair in pairs])
    resampled = {name: metrics.resampled_highest_f(s.scores, labels) for name, s in scored.items()}
    results = [_result(name, scored[name], labels, resampled[name]) for name in scored]
    comparisons = _comparisons(scored, labels, resampled)
    curves = {name: metrics.curve(s.scores, labels) for name, s in scored.items()}
    points = [
        {"method": name, **curve.point(number)._asdict()}
        for name, curve in curves.items()
        for number in range(len(curve.threshold))
    ]
    scores = [
        _row(f"method {_SIDES} label predicted score", name, *p.first, *p.second, p.label, *outcome)
        for name, s in scored.items()
        for p, *outcome in zip(pairs, s.called.tolist(), s.scores.tolist(), strict=True)
    ]
    _write(folder / "results", results, "method", _RESULTS)
    _write(folder / "comparisons", comparisons, "method other", _COMPARISONS)
    _write(folder / "curves", points, "method", "threshold precision recall f")
    _write(folder / "scores", scores, f"method {_SIDES}", "score", "label predicted")
    _plot(folder / PLOT, curves, labels.mean())
    sections = [_overview(counts, results), _significance(comparisons)]
    sections += [
        _examples(name, [row for row in scores if row["method"] == name]) for name in scored
    ]
    (folder / REPORT).write_text("\n\n".join(filter(None, sections)) + "\n", "utf-8")
    return results


def _row(names: str, *values: Any) -> dict[str, Any]:
    return dict(zip(names.split(), values, strict=True))


def _result(name: str, scored: Scored, labels: np.ndarray, resampled: np.ndarray) -> dict[str, Any]:
    settings, scores = scored
    point = metrics.at_threshold(scores, labels, settings.threshold)
    return _row(
        f"method {_RESULTS}",
        name,
        metrics.highest_f(scores, labels).f,
        *np.quantile(resampled, [0.025, 0.975]).tolist(),
        metrics.average_precision(scores, labels),
        point.f,
        point.precision,
        point.recall,
        point.threshold,
        settings.weights[1] if name in ALPHA_METHODS else None,
    )


def _comparisons(
    scored: Mapping[str, Scored], labels: np.ndarray, resampled: Mapping[str, np.ndarray]
) -> Rows:
    highest = {name: metrics.highest_f(s.scores, labels).f for name, s in scored.items()}
    right = {name: s.called == labels for name, s in scored.items()}
    return [
        _row(
            f"method other {_COMPARISONS}",
            better,
            worse,
            highest[better] - highest[worse],
            metrics.bootstrap_p(resampled[better], resampled[worse]),
            right[better].mean() - right[worse].mean(),
            metrics.paired_t_p(right[better], right[worse]),
        )
        for better, worse in combinations(sorted(scored, key=lambda name: -highest[name]), 2)
    ]


def _write(folder: Path, rows: Rows, texts: str, numbers: str, flags: str = "") -> None:
    kinds = (texts, pa.string()), (numbers, pa.float64()), (flags, pa.bool_())
    schema = pa.schema([(name, kind) for names, kind in kinds for name in names.split()])
    write_parquet(folder, pa.Table.from_pylist(rows, schema))


def _plot(path: Path, curves: Mapping[str, metrics.Curve], share: float) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 5), layout="constrained")
    axes = figure.subplots()
    for name, points in curves.items():
        axes.step(points.recall, points.precision, where="pre", label=name, linewidth=1.2)
    axes.axhline(share, color="grey", linestyle=":", label="chance")
    axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1.02))
    axes.legend(loc="lower left", ncols=3)
    figure.savefig(path, dpi=130)


def _table(header: str, rows: Iterable[Iterable[Any]]) -> str:
    cells = ([f"{cell:.3f}" if isinstance(cell, float) else cell for cell in row] for row in rows)
    return markdown_table(header.split(", "), cells)


def _overview(counts: Mapping[str, int], results: Rows) -> str:
    true, total = counts["test_paraphrases"], counts["test_pairs"]
    source = "are the built-in ones"
    if counts["development_pairs"]:
        source = f"were chosen on {counts['development_pairs']:,} development pairs"
    if repeated := counts["test_pairs_in_development"]:
        source += f", which also hold {repeated:,} of the test pairs"
    header = (
        "method, highest F, 95% from, to, average precision, F, precision, recall, threshold, α"
    )
    return (
        f"# Idiom paraphrases\n\n{total:,} test pairs, of which {true:,} are paraphrases. "
        f"Calling every pair a paraphrase gives F {2 * true / (true + total):.3f}. "
        f"Weights and thresholds {source}.\n\n"
        "Highest F is the best point of the test curve, with its bootstrap interval. "
        "F, precision and recall are at the threshold.\n\n"
        f"{_table(header, (row.values() for row in results))}\n\n"
        f"![Precision against recall]({PLOT})"
    )


def _significance(comparisons: Rows) -> str:
    header = "method, against, highest F gained, p (bootstrap), accuracy gained, p (t-test)"
    return (
        "## Significance\n\nBoth tests are paired and two-sided, with no correction for their "
        "number. The t-test compares right and wrong decisions at the thresholds.\n\n"
        + _table(header, (row.values() for row in comparisons))
        if comparisons
        else ""
    )


def _examples(method: str, rows: Rows) -> str:
    rows = sorted(rows, key=lambda row: (-row["score"], row["idiom1"], row["idiom2"]))
    kinds = {
        "Best true pairs": [row for row in rows if row["label"] and row["predicted"]],
        "False positives": [row for row in rows if row["predicted"] and not row["label"]],
        "False negatives": [row for row in rows[::-1] if row["label"] and not row["predicted"]],
    }
    parts = [f"## {method}"]
    for title, found in kinds.items():
        shown = [[row[name] for name in ("score", *_SIDES.split())] for row in found[:_EXAMPLES]]
        parts.append(f"### {title} ({len(shown)} of {len(found)})")
        parts += [_table("score, idiom, definition, idiom, definition", shown)] if shown else []
    return "\n\n".join(parts)
