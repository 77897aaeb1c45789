"""Options that the commands for reading an output share."""

import argparse
import re
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from idiomspark.cli.options import positive, storage_of
from idiomspark.errors import UsageError
from idiomspark.records import IDIOMATIC, LITERAL
from idiomspark.report.database import Output, open_output
from idiomspark.report.selection import UNKNOWN, Selection, find_genres, find_idioms
from idiomspark.report.terminal import harmless
from idiomspark.storage.decoding import printable

FORMATS = ("text", "csv", "tsv", "jsonl")


def add_file_options(
    parser: argparse.ArgumentParser, formats: Sequence[str] = (), default: str | None = None
) -> None:
    parser.add_argument("folder", metavar="OUTPUT", help="a folder that `classify` wrote")
    add = parser.add_argument_group("files").add_argument
    purpose = f"the file to write (default: {default or 'standard output'})"
    add("--output", metavar="FILE", default=default, help=purpose)
    add("--overwrite", action="store_true", help="replace that file if it exists")
    if formats:
        add("--format", choices=formats, help=f"default: by the file's ending, else {formats[0]}")
    add("--s3-endpoint", metavar="URL", help="an S3 server other than Amazon's")
    add("--s3-region", metavar="NAME", help="its region; keys come from the AWS_* variables")


def add_filters(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("which uses").add_argument
    add("--idiom", metavar="NAME", nargs="+", action="extend", help="only these idioms")
    add("--label", type=_label, choices=(IDIOMATIC, LITERAL), help="only uses with this label")
    add("--min-score", metavar="P", type=_score, help="the least probability of idiomatic")
    add("--max-score", metavar="P", type=_score, help="the greatest")
    purpose = f"genres, patterns such as 'news*', or {UNKNOWN}"
    add("--genre", metavar="NAME", nargs="+", action="extend", help=purpose)
    purpose = f"years, ranges such as 1990-1999, or {UNKNOWN}"
    add("--year", metavar="YEAR", nargs="+", action="extend", type=_years, help=purpose)


def count(text: str) -> int:
    """A number above zero. Beyond any table's size, all such numbers mean the same."""
    return min(positive(text), 2**31 - 1)


def _label(text: str) -> str:
    return {"i": IDIOMATIC, "l": LITERAL}.get(text.lower(), text.lower())


def _score(text: str) -> float:
    try:
        if 0 <= (score := float(text.replace(",", "."))) <= 1:
            return score
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 1")


def _years(text: str) -> tuple[int, int] | None:
    if text.lower() == UNKNOWN:
        return None
    found = re.fullmatch(r"(\d{1,4})(?:\s*(?:[-–:]|\.\.)\s*(\d{1,4}))?", text.strip())
    if not found or int(found[1]) > int(found[2] or found[1]):
        raise argparse.ArgumentTypeError(f"{text!r} is not a year, or a range such as 1990-1999")
    return int(found[1]), int(found[2] or found[1])


def opened(arguments: argparse.Namespace) -> AbstractContextManager[Output]:
    return open_output(arguments.folder, storage_of(arguments))


def selection_of(arguments: argparse.Namespace, output: Output) -> Selection:
    low, high = arguments.min_score, arguments.max_score
    if low is not None and high is not None and low > high:
        raise UsageError(f"--min-score {low} is above --max-score {high}")
    return Selection(
        idioms=find_idioms(output, [printable(name) for name in arguments.idiom or ()]),
        label=arguments.label,
        min_score=low,
        max_score=high,
        genres=find_genres(output, arguments.genre or ()),
        years=arguments.year or (),
    )


def format_of(arguments: argparse.Namespace, formats: Sequence[str]) -> str:
    ending = Path(arguments.output or "").suffix.lower().removeprefix(".")
    ending = {"tab": "tsv", "json": "jsonl", "ndjson": "jsonl"}.get(ending, ending)
    return arguments.format or (ending if ending in formats else formats[0])


def tell(message: str) -> None:
    """On standard error, so that it never mixes with a result."""
    print(f"idiomspark: {harmless(printable(message))}", file=sys.stderr)


def tell_written(rows: int, path: Path | None) -> None:
    if path:
        tell(f"wrote {rows:,} row(s) to {path}")
    elif not rows:
        tell("no use of an idiom matches")
