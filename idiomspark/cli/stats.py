"""Print counts, rates per million words, the idiomatic share and dispersion, by any fields."""

import argparse

from idiomspark.cli import reading
from idiomspark.cli.results import FIGURES, TABLES, Result, add_file_options, warn
from idiomspark.report import repeats
from idiomspark.report.fields import IN_TIME
from idiomspark.report.frequencies import MEASURES, ORDERS, frequencies
from idiomspark.report.layouts import frequency_table

_FORMATS = TABLES + FIGURES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reading.add_filters(parser, "a row for each value or combination (default: idiom); or `total`")
    add = parser.add_argument_group("the table").add_argument
    add("--sort", choices=ORDERS, help="default: name if the rows go by year, else uses")
    add("--limit", "--top", metavar="N", type=reading.count, help="only the first N rows")
    add_file_options(parser, _FORMATS)


def run(arguments: argparse.Namespace) -> None:
    result, limit = Result.of(arguments, _FORMATS), arguments.limit
    with reading.opened(arguments, by=["idiom"]) as (output, _, selection, by):
        names = [field.name for field in by]
        shown: set[tuple] = set()
        order = arguments.sort or ("name" if set(IN_TIME) & set(names) else "uses")
        if result.kind in FIGURES:
            from idiomspark.report.figures.frequencies import draw

            result.write_figure(
                lambda f: shown.update(draw(f, output, by, selection, order, limit))
            )
        elif limit:
            rows = list(frequencies(output, by, selection, order, limit))
            result.write_table(frequency_table(rows, by), [*names, *MEASURES])
            shown = {tuple(row[name] for name in names) for row in rows}
        else:
            table = frequency_table(frequencies(output, by, selection, order), by)
            result.write_table(table, [*names, *MEASURES])
        warn(repeats.warning(output, selection, by, shown or None))
    result.tell_written()
