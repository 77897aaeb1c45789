"""Show one idiom: its senses, forms, variation, modifiers, collocates and spread."""

import argparse
import shutil
import textwrap
from collections.abc import Iterator

from idiomspark.cli import reading
from idiomspark.cli.results import FIGURES, SHEETS, TABLES, Result, add_file_options, warn
from idiomspark.errors import UsageError
from idiomspark.report import repeats
from idiomspark.report.collocates import SPAN
from idiomspark.report.fields import GENRE, IDIOM, OUTPUT, YEAR
from idiomspark.report.layouts import profile_summary, section_table
from idiomspark.report.profile import COLUMNS, Profile, profile
from idiomspark.report.tables import WRITERS, text_lines
from idiomspark.report.terminal import harmless, side_by_side

_FORMATS = TABLES + FIGURES
_LINE = 120  # columns, where no terminal says otherwise
_SHOWN_ROWS, _EXPORTED_ROWS = 8, 1000
_WIDEST_SPAN = 50


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reading.add_filters(
        parser,
        "its spread over each (default: your groups or genre, and year)",
        "the idiom (required)",
    )
    add = parser.add_argument_group("the profile").add_argument
    purpose = (
        f"rows in a section (default: {_SHOWN_ROWS}; {_EXPORTED_ROWS:,} in CSV, TSV and JSONL)"
    )
    add("--limit", "--top", metavar="N", type=reading.count, help=purpose)
    purpose = f"collocates stand within N words of the idiom (default: {SPAN})"
    add("--span", metavar="N", type=reading.count, default=SPAN, help=purpose)
    purpose = "and near N of its uses at least (default: 2)"
    add("--min-count", metavar="N", type=reading.count, default=2, help=purpose)
    add_file_options(parser, _FORMATS)


def run(arguments: argparse.Namespace) -> None:
    if len(arguments.idiom or ()) != 1:
        raise UsageError('give one idiom, in quotes: --idiom "break the ice"')
    result = Result.of(arguments, _FORMATS)
    limit = arguments.limit or (_EXPORTED_ROWS if result.kind in SHEETS else _SHOWN_ROWS)
    with reading.opened(arguments) as (output, fields, selection, spread):
        if not arguments.by:
            kinds = [*fields.groupings.values()] or [GENRE]
            spread = [*kinds, YEAR, *[OUTPUT] * (len(output.runs) > 1)]
        if bare := [run.location for run in output.runs if "context" not in run.columns]:
            warn(f"{bare[0]} was written with --no-text, so it gives no forms or collocates")
        span = min(arguments.span, _WIDEST_SPAN)
        found = profile(output, selection, spread, limit, span, arguments.min_count)
        if result.kind in FIGURES:
            from idiomspark.report.figures.profile import draw

            result.write_figure(lambda figure: draw(figure, found))
        elif result.kind in SHEETS:
            result.write_sheet(found.records(), COLUMNS)
        else:
            result.write_lines(
                _screen(found, result) if result.kind == "text" else _tables(found, result)
            )
            result.rows = len(list(found.records()))
        warn(repeats.warning(output, selection, [IDIOM]))
    result.tell_written()


def _screen(found: Profile, result: Result) -> Iterator[str]:
    columns = _LINE if result.path else shutil.get_terminal_size((_LINE, 0)).columns
    title = f"{found.idiom}: {found.definition}" if found.definition else found.idiom
    for line in (title, profile_summary(found)):
        yield from textwrap.wrap(harmless(line), columns, subsequent_indent="  ")
    blocks = [list(text_lines(section_table(section, short=True))) for section in found.sections]
    yield from side_by_side(blocks, columns)


def _tables(found: Profile, result: Result) -> Iterator[str]:
    for number, section in enumerate(found.sections):
        title = f"{found.idiom}: {profile_summary(found)}" if number == 0 else ""
        yield from WRITERS[result.kind](section_table(section)._replace(title=title))
        yield ""
