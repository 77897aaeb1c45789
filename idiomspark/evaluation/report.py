"""Writes predictions on labelled uses up: Parquet tables, a Markdown report and plots."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from idiomspark.evaluation import metrics, plots
from idiomspark.evaluation.protocols import Run
from idiomspark.evaluation.tables import markdown_table, write_parquet
from idiomspark.labels.files import Labelled
from idiomspark.records import IDIOMATIC, LITERAL

if TYPE_CHECKING:
    import pandas as pd

REPORT = "report.md"
_SHOWN_IDIOMS = 60
OVERALL = {
    "accuracy": "accuracy",
    "macro_f1": "macro-F1",
    "recall": "idiomatic recall",
    "literal_recall": "literal recall",
    "idiom_accuracy": "accuracy, mean over idioms",
    "idiom_balanced_accuracy": "balanced accuracy, mean over idioms",
    "calibration_error": "calibration error",
}
AS_IN_PAPER = {
    "idiom_precision": "precision",
    "idiom_recall": "recall",
    "idiom_accuracy": "accuracy",
    "idiom_literal_recall": "literal recall",
    "idiom_balanced_accuracy": "balanced accuracy",
}


def write_report(
    folder: Path,
    predictions: "pd.DataFrame",
    rows: Sequence[Labelled],
    runs: Sequence[Run],
    introduction: str,
    balanced: bool,
) -> dict[str, Any]:
    """Returns the figures for `run.json`. `balanced` lays them out as the 2016 paper does."""
    results, idioms = metrics.by_method(predictions), metrics.by_idiom(predictions)
    correlations = metrics.idiomaticity_correlations(idioms) if balanced else []
    _write(folder / "results", results)
    _write(folder / "idioms", idioms)
    _write(folder / "predictions", _labelled(predictions, rows))
    sections = [f"# Idiom recognition\n\n{introduction}", *_overview(folder, results, balanced)]
    if predictions["score"].notna().any():
        plots.plot_calibration(folder / "calibration.png", predictions)
        sections.append("![Scores against the share of idiomatic rows](calibration.png)")
    if balanced:
        sections += ["## Rows in a run", _sizes(idioms, rows, runs)]
    sections += _by_idiom(folder, idioms)
    if correlations:
        title = "## Accuracy against the idiomaticity ranks of the paper's Table 5"
        lines = [(c["method"], c["idioms"], f"{c['r']:.2f}", f"{c['p']:.3f}") for c in correlations]
        sections += [title, markdown_table(["method", "idioms", "Pearson's r", "p"], lines)]
    (folder / REPORT).write_text("\n\n".join(sections) + "\n", "utf-8", "replace")
    figures = json.loads(results.to_json(orient="records", double_precision=4))
    return {"results": figures} | ({"idiomaticity": correlations} if balanced else {})


def _write(folder: Path, frame: "pd.DataFrame") -> None:
    write_parquet(
        folder, pa.Table.from_pandas(frame, preserve_index=False).replace_schema_metadata()
    )


def _labelled(predictions: "pd.DataFrame", rows: Sequence[Labelled]) -> "pd.DataFrame":
    """Labels as words, and what a reader needs to find a row again."""
    which = predictions["row"].to_numpy()
    ids = [str(row.cells.get("id", number)) for number, row in enumerate(rows)]
    uses = [row.example.use for row in rows]
    words = [use.text[use.start : use.end].encode(errors="replace").decode() for use in uses]
    return predictions[["method", "repeat", "run", "row", "idiom"]].assign(
        id=np.array(ids, object)[which],
        match_text=np.array(words, object)[which],
        found=np.array([row.found for row in rows])[which],
        label=np.where(predictions["truth"], IDIOMATIC, LITERAL),
        predicted=np.where(predictions["predicted"], IDIOMATIC, LITERAL),
        score=predictions["score"],
        decided_by=predictions["decided_by"],
    )


def _overview(folder: Path, results: "pd.DataFrame", balanced: bool) -> list[str]:
    shown: Mapping[str, str] = AS_IN_PAPER if balanced else OVERALL
    plotted = list(shown)[:3] if balanced else ["accuracy", "macro_f1", "literal_recall"]
    plots.plot_methods(folder / "methods.png", results, {name: shown[name] for name in plotted})
    lines = [
        [row["method"], *(_with_interval(row, name) for name in shown)]
        for row in results.to_dict("records")
    ]
    note = "Means over idioms. " * balanced + "In brackets is the 95% interval."
    return [
        "## Methods",
        note,
        markdown_table(["method", *shown.values()], lines),
        "![Methods](methods.png)",
    ]


def _sizes(idioms: "pd.DataFrame", rows: Sequence[Labelled], runs: Sequence[Run]) -> str:
    trained = {rows[run.train[0]].example.use.idiom: len(run.train) // 2 for run in runs}
    lines = [
        (row.idiom, trained[row.idiom], round(row.idiomatic_rows), round(row.literal_rows))
        for row in idioms.drop_duplicates("idiom").itertuples()
    ]
    return markdown_table(
        ["idiom", "training, each class", "test, idiomatic", "test, literal"], lines
    )


def _by_idiom(folder: Path, idioms: "pd.DataFrame") -> list[str]:
    sizes = idioms.groupby("idiom")["rows"].first()
    shown = sorted(sizes.nlargest(_SHOWN_IDIOMS).index)

    def grid(name: str) -> "pd.DataFrame":
        table = idioms.pivot(index="idiom", columns="method", values=name)
        return table.loc[shown, idioms["method"].unique()]

    def table(*names: str) -> str:
        grids = [grid(name) for name in names]
        lines = [
            [idiom, *(" / ".join(_number(g.at[idiom, m], 2) for g in grids) for m in grids[0])]
            for idiom in shown
        ]
        return markdown_table(["idiom", *grids[0]], lines)

    plots.plot_idioms(folder / "idioms.png", grid("accuracy"))
    part = f"The {len(shown)} idioms with the most test rows; `idioms/` has all {len(sizes):,}."
    return [
        "## By idiom: precision / recall / accuracy",
        *([part] if len(shown) < len(sizes) else []),
        table("precision", "recall", "accuracy"),
        "![Accuracy by idiom](idioms.png)",
        "## By class: idiomatic recall / literal recall",
        table("recall", "literal_recall"),
    ]


def _number(value: float, places: int = 3) -> str:
    return "–" if np.isnan(value) else f"{value:.{places}f}"


def _with_interval(row: Mapping[Any, Any], name: str) -> str:
    low, high = row[f"{name}_low"], row[f"{name}_high"]
    return _number(row[name]) + ("" if np.isnan(low) else f" ({low:.3f}–{high:.3f})")
