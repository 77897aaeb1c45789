"""Tables for people to read: on a terminal, in Markdown and in LaTeX."""

import html
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from idiomspark.report.conditions import UNKNOWN
from idiomspark.report.database import Record
from idiomspark.report.terminal import harmless, width

_MEASURED_ROWS = 10_000  # a longer cell further down pushes its line out
_LATEX = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*"},  # which would be read as part of the \\ before
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': "''",
}


class Column(NamedTuple):
    heading: str
    cell: Callable[[Record], str]
    is_right: bool = False  # its alignment
    is_number: bool = False


class Table(NamedTuple):
    columns: Sequence[Column]
    rows: Iterable[Record]
    title: str = ""
    notes: Sequence[str] = ()

    def cells(self) -> Iterator[list[str]]:
        """The headings, and then each row."""
        yield [harmless(column.heading) for column in self.columns]
        for row in self.rows:
            yield [harmless(column.cell(row)) for column in self.columns]


def shown(value: Any) -> str:
    return f"({UNKNOWN})" if value is None else str(value)


def rate(value: float | None) -> str:
    return "-" if value is None else f"{value:.2g}" if 0 < value < 0.1 else f"{value:,.2f}"


def name_column(key: str, heading: str | None = None) -> Column:
    return Column(heading or key, lambda row: shown(row[key]))


def numeric(heading: str, cell: Callable[[Record], str]) -> Column:
    return Column(heading, cell, is_right=True, is_number=True)


def number_column(key: str, heading: str | None = None, form: str = ",") -> Column:
    return numeric(heading or key, lambda row: "-" if row[key] is None else format(row[key], form))


def rate_column(key: str, heading: str = "per million") -> Column:
    return numeric(heading, lambda row: rate(row[key]))


def text_lines(table: Table) -> Iterator[str]:
    rows = table.cells()
    first = list(islice(rows, _MEASURED_ROWS))
    widths = [max(map(width, column)) for column in zip(*first, strict=True)]
    if table.title:
        yield harmless(table.title)
    for row in chain(first, rows):
        cells = []
        for cell, size, column in zip(row, widths, table.columns, strict=True):
            gap = " " * (size - width(cell))
            cells.append(gap + cell if column.is_right else cell + gap)
        yield "  ".join(cells).rstrip()
    yield from map(harmless, table.notes)


def markdown_text(text: str) -> str:
    """Neither markup, nor mathematics, nor a link."""
    marks = r"[\\`*_\[\]|~$#^@]|:(?=\S)|(?<=www)\."
    return re.sub(marks, r"\\\g<0>", html.escape(harmless(text), quote=False))


def markdown_lines(table: Table) -> Iterator[str]:
    if table.title:
        yield from (f"**{markdown_text(table.title.strip())}**", "")
    for number, row in enumerate(table.cells()):
        yield f"| {' | '.join(map(markdown_text, row))} |"
        if number == 0:
            yield f"|{'|'.join('--:' if c.is_right else '---' for c in table.columns)}|"
    for note in table.notes:
        yield from ("", markdown_text(note))


def latex_text(text: str) -> str:
    escaped = "".join(_LATEX.get(character, character) for character in harmless(text))
    return re.sub("-(?=-)", "-{}", escaped)


def latex_lines(table: Table) -> Iterator[str]:
    """A bare `tabular`, which needs no package. Its title and notes are comments."""
    yield from (f"% {latex_text(line)}" for line in (table.title, *table.notes) if line)
    yield f"\\begin{{tabular}}{{{''.join('r' if c.is_right else 'l' for c in table.columns)}}}"
    for number, row in enumerate(table.cells()):
        if number == 0:
            yield r"\hline"
        pairs = zip(row, table.columns, strict=True)
        yield " & ".join(_latex_cell(cell, column) for cell, column in pairs) + r" \\"
        if number == 0:
            yield r"\hline"
    yield from (r"\hline", r"\end{tabular}")


def _latex_cell(cell: str, column: Column) -> str:
    if not column.is_number:
        return latex_text(cell)
    signed = re.sub(r"(?<!\S)-(?=\d)", "$-$", latex_text(cell))
    return re.sub(r"(?<=\d)-(?=\d)", "--", signed)


WRITERS = {"text": text_lines, "markdown": markdown_lines, "latex": latex_lines}
