"""Draw uses from an output as a sheet to label, which `train` and `evaluate` then read."""

import argparse

from idiomspark.cli import reading
from idiomspark.cli.results import SHEETS, Result, add_file_options, tell
from idiomspark.report.fields import strata
from idiomspark.report.sampling import COLUMNS, ORDERS, PREDICTION, draw, drawn_before


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reading.add_filters(parser, "draw --size rows for each value")
    add = parser.add_argument_group("the sample").add_argument
    add("--size", "-n", metavar="N", type=reading.count, default=100, help="rows (default: 100)")
    purpose = "uncertain: scores nearest 0.5 first (default: random)"
    add("--order", choices=ORDERS, default="random", help=purpose)
    add("--seed", metavar="N", type=int, default=0, help="default: 0")
    add("--per-idiom", metavar="N", type=reading.count, help="at most N rows of one idiom")
    purpose = "earlier sheets, whose rows are not drawn again"
    add("--exclude", metavar="FILE", nargs="+", action="extend", help=purpose)
    add("--predictions", action="store_true", help="add the model's label and score")
    add_file_options(parser, SHEETS)


def run(arguments: argparse.Namespace) -> None:
    result = Result.of(arguments, SHEETS)
    excluded = drawn_before(arguments.exclude or ())
    columns = COLUMNS + PREDICTION if arguments.predictions else COLUMNS
    with reading.opened(arguments) as (output, _, selection, by):
        output.require_text("a sheet to label")
        size, order, seed = arguments.size, arguments.order, arguments.seed
        rows = draw(output, selection, size, order, seed, arguments.per_idiom, excluded, by)
        # A field of the use, such as its sense, would give the model's label away.
        result.write_sheet(rows, [*columns, *(field.name for field in strata(by))])
    result.tell_written()
    if 0 < result.rows < arguments.size:
        tell(f"only {result.rows:,} use(s) could be drawn, not {arguments.size:,}")
    if result.path and result.rows:
        tell("write I or L under `label`, save as CSV, and give that to `train --labels`")
