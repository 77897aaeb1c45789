"""The figure of `stats`: bars for one field, and lines or a heat map for two."""

from collections.abc import Sequence
from itertools import cycle, product
from math import isnan, nan

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from idiomspark.records import IDIOMATIC, LITERAL
from idiomspark.report.database import Output, Record
from idiomspark.report.fields import IN_TIME, Field, strata
from idiomspark.report.figures import canvas
from idiomspark.report.frequencies import frequencies, sizes
from idiomspark.report.selection import Selection

_MOST_ROWS, _MOST_COLUMNS, _MOST_LINES, _MOST_YEARS = 25, 12, 6, 500
_LEGEND_WIDTH = 96  # characters
_RATE = "uses per million words"


def draw(
    figure: Figure,
    output: Output,
    by: Sequence[Field],
    selection: Selection,
    order: str,
    limit: int | None,
) -> set[tuple]:
    """Returns the groups it shows. With two fields, `limit` counts the values of the first."""
    if len(by) == 2:
        first, second = sorted(by, key=lambda field: field.name in IN_TIME)
        pairs = _crossed(figure, output, first, second, selection, order, limit)
        return pairs if first == by[0] else {pair[::-1] for pair in pairs}
    in_time = len(by) == 1 and by[0].name in IN_TIME
    most = limit or (_MOST_YEARS if in_time else _MOST_ROWS)
    rows = list(frequencies(output, by, selection, order, most + 1, order == "dispersion"))
    if len(rows) > most and not limit:
        output.warn(f"the figure shows the first {most} rows; --limit changes that")
    if in_time and (dated := [row for row in rows[:most] if row[by[0].name] is not None]):
        _columns(figure, dated, by[0].name)
    else:
        figure.set_size_inches(canvas.WIDTH, 0.9 + canvas.ROW * max(len(rows[:most]), 2))
        names = [canvas.label(*(row[f.name] for f in by)) or "all" for row in rows[:most]]
        canvas.stacked_bars(axes := figure.subplots(), names, [*map(canvas.rates, rows[:most])])
        axes.set_xlabel(_RATE)
    canvas.label_legend(figure, [selection.label] if selection.label else [IDIOMATIC, LITERAL])
    return {tuple(row[field.name] for field in by) for row in rows[:most]}


def _columns(figure: Figure, rows: list[Record], name: str) -> None:
    figure.set_size_inches(canvas.WIDTH, 3)
    axes, step = figure.subplots(), 10 if name == "decade" else 1
    years = [row[name] for row in rows]
    idiomatic, literal = zip(*map(canvas.rates, rows), strict=True)
    axes.bar(years, idiomatic, 0.8 * step, color=canvas.COLOURS[IDIOMATIC])
    axes.bar(years, literal, 0.8 * step, bottom=idiomatic, color=canvas.COLOURS[LITERAL])
    axes.set(
        xlabel=name, ylabel=_RATE, ylim=(0, 1.05 * max(r["per_million"] or 0 for r in rows) or 1)
    )
    _year_axis(axes, years)


def _year_axis(axes: Axes, years: Sequence[int]) -> None:
    if max(years) - min(years) < _MOST_COLUMNS:
        axes.set_xticks(years)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.ticklabel_format(axis="x", useOffset=False)
    axes.grid(axis="y")


def _crossed(
    figure: Figure,
    output: Output,
    first: Field,
    second: Field,
    selection: Selection,
    order: str,
    limit: int | None,
) -> set[tuple]:
    in_time = second.name in IN_TIME
    order = "uses" if in_time and order == "name" else order
    names = _leading(output, first, selection, order, _MOST_ROWS, limit)
    size = "words" if second.of_documents else "uses"
    across = _leading(output, second, selection, size, _MOST_YEARS if in_time else _MOST_COLUMNS)
    across = sorted(value for value in across if value is not None) if in_time else across
    if not (names and across):
        return draw(figure, output, [first], selection, order, limit)
    # Where there is text, no use is a rate of zero. Elsewhere there is no rate.
    within = [field.name for field in strata([first, second])]
    written = {
        tuple(r[n] for n in within)
        for r in output.rows(sizes([first, second], selection))
        if r["words"]
    }
    cells = {}
    for pair in product(names, across):
        stratum = tuple(v for v, f in zip(pair, (first, second), strict=True) if f.of_documents)
        cells[pair] = 0.0 if stratum in written else nan
    measure = "per_million" if selection.label else "idiomatic_per_million"
    for row in frequencies(output, [first, second], selection, "name", dispersion=False):
        if (pair := (row[first.name], row[second.name])) in cells and row["words"]:
            cells[pair] = row[measure]
    grid = [[cells[name, value] for value in across] for name in names]
    unit = f"{selection.label or IDIOMATIC} {_RATE}"
    if in_time and len(names) <= _MOST_LINES:
        _lines(figure, names, across, grid, unit)
    else:
        _heat_map(figure, names, across, grid, unit)
    return set(cells)


def _leading(
    output: Output,
    field: Field,
    selection: Selection,
    order: str,
    most: int,
    limit: int | None = None,
) -> list:
    most = limit or most
    rows = list(frequencies(output, [field], selection, order, most + 1, order == "dispersion"))
    if len(rows) > most and not limit:
        output.warn(f"the figure shows {most} values of {field.name}, and there are more")
    return [row[field.name] for row in rows[:most]]


def _lines(
    figure: Figure, names: list, years: list[int], grid: list[list[float]], unit: str
) -> None:
    figure.set_size_inches(canvas.WIDTH, 3.3)
    axes = figure.subplots()
    lines = [
        axes.plot(years, row, marker=m, markersize=4)[0] for row, m in zip(grid, cycle("os^Dv*"))
    ]
    axes.set(ylabel=unit, ylim=(0, None))
    _year_axis(axes, years)
    labels = [canvas.label(name) for name in names]
    ncols = max(_LEGEND_WIDTH // (max(map(len, labels)) + 8), 1)
    figure.legend(lines, labels, loc="outside upper center", ncols=ncols)


def _heat_map(
    figure: Figure, names: list, across: list, grid: list[list[float]], unit: str
) -> None:
    headings = [canvas.label(value) for value in across]
    is_slanted = sum(map(len, headings)) + 2 * len(headings) > 50
    below = 0.045 * max(map(len, headings)) * is_slanted
    figure.set_size_inches(canvas.WIDTH, max(0.6 + below + canvas.ROW * len(names), 2.6 + below))
    axes = figure.subplots()
    top = max((value for row in grid for value in row if not isnan(value)), default=0) or 1
    mesh = axes.pcolormesh(
        range(len(across)),
        range(len(names)),
        grid,
        cmap="Blues",
        vmin=0,
        vmax=top,
        shading="nearest",
    )
    canvas.name_rows(axes, [canvas.label(name) for name in names])
    axes.grid(False)
    axes.spines[:].set_visible(False)
    step = -(-len(across) // (2 * _MOST_COLUMNS))
    slant: dict = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if is_slanted else {}
    axes.set_xticks(range(0, len(across), step), headings[::step], **slant)
    for row, column in product(
        range(len(names)), range(len(across) * (len(across) <= _MOST_COLUMNS))
    ):
        value = grid[row][column]
        text = (
            "–" if isnan(value) else f"{value:,.0f}" if value >= 10 or not value else f"{value:.2g}"
        )
        colour = "white" if value > 0.6 * top else "black"
        axes.text(column, row, text, ha="center", va="center", size=7, color=colour)
    figure.colorbar(mesh, label=unit, aspect=30).outline.set_visible(False)
