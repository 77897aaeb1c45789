"""Print the uses in an output as aligned concordance lines, or export them."""

import argparse
import shutil
import sys
from collections.abc import Iterable, Iterator

from idiomspark.cli import reading
from idiomspark.cli.results import TABLES, Result, add_file_options, tell
from idiomspark.report.concordance import COLUMNS, ORDERS, aligned, as_table, concordance
from idiomspark.report.database import Record
from idiomspark.report.fields import OUTPUT
from idiomspark.report.terminal import wants_colour

_LINE = 120  # columns, where no terminal says otherwise
_EXPORTED = 80  # characters on each side
_WIDEST = 10_000  # more than any window has
_MOST_MEANINGS = 12  # that are explained below the lines


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reading.add_filters(parser, "the lines come in groups, one for each value")
    add = parser.add_argument_group("the lines").add_argument
    purpose = "left and right go word by word from the match; none is quickest (default: idiom)"
    add("--sort", choices=ORDERS, default="idiom", help=purpose)
    add("--seed", metavar="N", type=int, default=0, help="for --sort random (default: 0)")
    add("--limit", metavar="N", type=reading.count, help="only the first N lines")
    purpose = f"context on each side (default: what fits the terminal; {_EXPORTED} in an export)"
    add("--width", metavar="N", type=reading.count, help=purpose)
    purpose = "fields to show with each line, such as meaning, plain or a key of `metadata`"
    add("--show", metavar="FIELD", nargs="+", action="extend", help=purpose)
    add_file_options(parser, TABLES)


def run(arguments: argparse.Namespace) -> None:
    result = Result.of(arguments, TABLES)
    columns = _LINE if result.path else shutil.get_terminal_size((_LINE, 0)).columns
    side = arguments.width and min(arguments.width, _WIDEST)
    # Twice the columns, since a combining mark takes none.
    characters = (2 * side if side else columns) if result.kind == "text" else side or _EXPORTED
    meanings: dict[tuple[str, int], str] = {}
    with reading.opened(arguments) as (output, fields, selection, by):
        output.require_text("concordance lines")
        extra = fields.find_all(arguments.show or ())
        extra += [OUTPUT] * (len(output.runs) > 1 and result.kind != "text")
        order, limit, seed = arguments.sort, arguments.limit, arguments.seed
        rows = concordance(output, selection, characters, order, limit, seed, by, extra)
        if result.kind == "text":
            colour = not result.path and wants_colour(sys.stdout)
            rows = _noting(result.counted(rows), meanings)
            result.write_lines(aligned(rows, columns, side, colour, by, extra))
        else:
            names = [*COLUMNS, *(field.name for field in by + extra)]
            result.write_table(as_table(rows, by + extra), names)
    if len(meanings) <= _MOST_MEANINGS and any(sense > 1 for _, sense in meanings):
        for (idiom, sense), meaning in sorted(meanings.items()):
            tell(f"{idiom} #{sense}: {meaning}")
    result.tell_written()


def _noting(rows: Iterable[Record], meanings: dict[tuple[str, int], str]) -> Iterator[Record]:
    for row in rows:
        if row["sense"]:
            meanings[row["idiom"], row["sense"]] = row["meaning"]
        yield row
