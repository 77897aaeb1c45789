"""What all figures share: their style, their labels and their file formats."""

import io
import warnings
from collections.abc import Callable, Sequence
from typing import Any

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from idiomspark.report.tables import shown
from idiomspark.report.terminal import harmless

# Dark against light, so that they differ in grey print too.
COLOURS = {"idiomatic": "#3f56c5", "literal": "#eba23a"}
FAINT = "#646a78"
WIDTH, ROW = 6.5, 0.22  # inches: a page's text, and one bar
_LONGEST_LABEL = 38
_DPI = 300
_STYLE = {
    "text.parse_math": False,  # a corpus has dollar signs
    "font.size": 8.5,
    "axes.titlesize": 9.5,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e2e2e2",
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "idiomspark",
    "pdf.fonttype": 42,  # TrueType, as publishers ask
}
_UNDATED: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": None}


def rendered(draw: Callable[[Figure], None], kind: str, warn: Callable[[str], None]) -> bytes:
    data = io.BytesIO()
    with style.context(["default", _STYLE]), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure = Figure(layout="constrained")
        draw(figure)
        figure.savefig(data, format=kind, dpi=_DPI, metadata=_UNDATED[kind])
    if kind != "svg" and any("Glyph" in str(warning.message) for warning in caught):
        warn("the figure's font lacks some characters; an SVG leaves them to the viewer's fonts")
    return data.getvalue()


def label(*values: Any, longest: int = _LONGEST_LABEL) -> str:
    """One line that XML can hold."""
    text = harmless(", ".join(map(shown, values))).replace("\ufffe", " ").replace("\uffff", " ")
    return text if len(text) <= longest else text[: longest - 1].rstrip() + "…"


def name_rows(axes: Axes, names: Sequence[str], room: int = 0) -> None:
    """From the top down, with space for `room` rows at least."""
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(max(len(names), room, 1) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")


def stacked_bars(
    axes: Axes, names: Sequence[str], pairs: Sequence[tuple[float, float]], room: int = 0
) -> None:
    """`pairs` are the idiomatic and the literal value of each name."""
    idiomatic, literal = ([pair[side] for pair in pairs] for side in (0, 1))
    axes.barh(range(len(names)), idiomatic, 0.72, color=COLOURS["idiomatic"])
    axes.barh(range(len(names)), literal, 0.72, left=idiomatic, color=COLOURS["literal"])
    name_rows(axes, names, room)
    axes.set_xlim(0, 1.04 * max(map(sum, pairs), default=0) or 1)
    is_whole = all(isinstance(value, int) for value in idiomatic)
    axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=is_whole))


def label_legend(figure: Figure, labels: Sequence[str], place: Any = "outside upper right") -> None:
    figure.legend(handles=[Patch(color=COLOURS[n], label=n) for n in labels], loc=place, ncols=2)


def rates(row: dict[str, Any]) -> tuple[float, float]:
    """Idiomatic and literal uses per million words."""
    idiomatic = row["idiomatic_per_million"] or 0.0
    return idiomatic, (row["per_million"] or 0.0) - idiomatic
