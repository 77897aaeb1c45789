"""Print the key idioms of one subcorpus against another, the most key first."""

import argparse
from dataclasses import replace

from idiomspark.cli import reading
from idiomspark.cli.results import FIGURES, TABLES, Result, add_file_options, warn
from idiomspark.report.keyness import MEASURES, ORDERS, SIGNIFICANCE, cautions, compare, sides
from idiomspark.report.layouts import comparison_table
from idiomspark.report.measures import CORRECTIONS

_FORMATS = TABLES + FIGURES
_ROWS_IN_A_FIGURE = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reading.add_sides(parser, required=True)
    reading.add_filters(parser, "what is compared (default: idiom), as `idiom sense` or `total`")
    add = parser.add_argument_group("the table").add_argument
    purpose = "key: typical of the focus first (the default); either: of either side; ratio; uses"
    add("--sort", choices=ORDERS, default="key", help=purpose)
    purpose = f"only the first N rows (default: all; {_ROWS_IN_A_FIGURE} in a figure)"
    add("--limit", "--top", metavar="N", type=reading.count, help=purpose)
    purpose = "test only what has N uses on both sides together"
    add("--min-count", metavar="N", type=reading.count, default=0, help=purpose)
    purpose = "for the many tests: Holm's (the default), or the false discovery rate"
    add("--correction", choices=CORRECTIONS, default="holm", help=purpose)
    add("--significant", action="store_true", help=f"only rows with a corrected p < {SIGNIFICANCE}")
    add_file_options(parser, _FORMATS)


def run(arguments: argparse.Namespace) -> None:
    result = Result.of(arguments, _FORMATS)
    limit = arguments.limit or (_ROWS_IN_A_FIGURE if result.kind in FIGURES else None)
    with reading.opened(arguments, by=["idiom"]) as (output, fields, selection, by):
        given = reading.terms(arguments.focus), reading.terms(arguments.reference)
        focus, reference = sides(fields, selection, *given)
        comparison = compare(
            output, focus, reference, by, arguments.sort, arguments.min_count, arguments.correction
        )
        rows = [row for row in comparison.rows if row["significant"] or not arguments.significant]
        comparison = replace(comparison, rows=rows[:limit])
        if result.kind in FIGURES:
            from idiomspark.report.figures.comparison import draw

            result.write_figure(lambda figure: draw(figure, comparison))
        else:
            result.write_table(comparison_table(comparison), [*(f.name for f in by), *MEASURES])
        for caution in cautions(output, comparison):
            warn(caution)
    if result.path or not comparison.tests:
        result.tell_written()
