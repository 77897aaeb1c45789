"""The figure of `compare`: each row's Log Ratio with its interval, beside its counts."""

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from idiomspark.report.figures import canvas
from idiomspark.report.keyness import SIGNIFICANCE, Comparison

_COLOUR = canvas.COLOURS["idiomatic"]
_FIGURES = {
    "focus": "focus_uses",
    "ref.": "reference_uses",
    "docs": "focus_documents",
    "DP": "dispersion",
}


def draw(figure: Figure, comparison: Comparison) -> None:
    rows = comparison.rows
    figure.set_size_inches(canvas.WIDTH, 1.4 + canvas.ROW * max(len(rows), 2))
    axes, beside = figure.subplots(1, 2, width_ratios=(2, 1))
    axes.axvline(0, color=canvas.FAINT, linewidth=0.8)
    for place, row in enumerate(rows):
        if row["log_ratio"] is not None:
            axes.plot(
                [row["log_ratio_low"], row["log_ratio_high"]],
                [place] * 2,
                color=_COLOUR,
                linewidth=1,
            )
            axes.plot(row["log_ratio"], place, **_marker(row["significant"]))
    canvas.name_rows(axes, [canvas.label(*comparison.key_of(row)) or "all" for row in rows])
    axes.set_xlabel("Log Ratio, with its 95% interval")
    beside.set(xlim=(-0.8, len(_FIGURES) - 1), ylim=axes.get_ylim())
    beside.axis("off")
    for column, (heading, key) in enumerate(_FIGURES.items()):
        beside.text(column, -0.7, heading, ha="right", va="bottom", size=7.5, weight="bold")
        for place, row in enumerate(rows):
            text = "–" if row[key] is None else format(row[key], ".2f" if heading == "DP" else ",")
            beside.text(column, place, text, ha="right", va="center", size=7.5)
    focus, reference = (
        canvas.label(side.name) for side in (comparison.focus, comparison.reference)
    )
    figure.suptitle(f"{focus} against {reference}", weight="bold")
    names = {True: f"corrected p < {SIGNIFICANCE}", False: "not significant"}
    handles = [Line2D([], [], label=name, **_marker(filled)) for filled, name in names.items()]
    figure.legend(handles=handles, loc="outside lower center", ncols=2)


def _marker(filled: bool) -> dict:
    face = _COLOUR if filled else "white"
    return {
        "marker": "o",
        "markersize": 5,
        "color": _COLOUR,
        "markerfacecolor": face,
        "linestyle": "",
    }
