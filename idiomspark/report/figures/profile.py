"""The figure of `profile`: a panel of bars for each section."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from idiomspark.records import IDIOMATIC, LITERAL
from idiomspark.report.figures import canvas
from idiomspark.report.layouts import profile_summary
from idiomspark.report.profile import Profile, Section

_UNITS = {"collocates": "logDice", "spread": "uses per million words"}
_LONGEST_LABEL = 28
_AROUND = 4  # rows' worth of height for a panel's title and axis


def draw(figure: Figure, profile: Profile) -> None:
    pairs = [profile.sections[start : start + 2] for start in range(0, len(profile.sections), 2)]
    rooms = [max(len(section.rows) for section in pair) for pair in pairs]
    figure.set_size_inches(canvas.WIDTH, 0.9 + 0.17 * sum(room + _AROUND for room in rooms))
    figure.suptitle(
        f"{canvas.label(profile.idiom, longest=80)}\n{profile_summary(profile)}", size=9
    )
    if not pairs:
        return
    grid = figure.add_gridspec(len(pairs), 2, height_ratios=[room + 0.2 for room in rooms])
    for row, (pair, room) in enumerate(zip(pairs, rooms, strict=True)):
        for column, section in enumerate(pair):
            _panel(figure.add_subplot(grid[row, column]), section, room)
    canvas.label_legend(figure, [IDIOMATIC, LITERAL], "outside lower center")


def _panel(axes: Axes, section: Section, room: int) -> None:
    if section.kind == "spread":
        pairs = [canvas.rates(row) for row in section.rows]
    elif section.kind == "collocates":
        is_literal = section.name.startswith(LITERAL)
        pairs = [(0.0, r["log_dice"]) if is_literal else (r["log_dice"], 0.0) for r in section.rows]
    else:
        pairs = [(row[IDIOMATIC], row[LITERAL]) for row in section.rows]
    names = [canvas.label(row["item"], longest=_LONGEST_LABEL) for row in section.rows]
    canvas.stacked_bars(axes, names, pairs, room)
    part = f" ({len(names)} of {len(names) + section.more:,})" if section.more else ""
    axes.set_title(canvas.label(section.name) + part)
    axes.set_xlabel(_UNITS.get(section.kind, "uses"))
    axes.tick_params(labelsize=7.5)
