"""Options that the commands for reading an output share."""

import argparse
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

from idiomspark.cli.options import positive, storage_of
from idiomspark.cli.results import warn
from idiomspark.errors import UsageError
from idiomspark.records import IDIOMATIC, LITERAL
from idiomspark.report.conditions import UNKNOWN, Term, conditions, in_genres, in_years
from idiomspark.report.database import Output, open_outputs
from idiomspark.report.fields import BUILT_IN, Field, Fields
from idiomspark.report.groups import add_groups, add_groups_file
from idiomspark.report.mixing import reconcile
from idiomspark.report.names import find_idioms
from idiomspark.report.selection import Selection
from idiomspark.storage.decoding import printable

_TOTAL = "total"
_FIELDS = f"The fields are {', '.join(BUILT_IN)}, document, and each key of `metadata`."


class Study(NamedTuple):
    """The opened outputs, and what the options choose from them."""

    output: Output
    fields: Fields
    selection: Selection
    by: list[Field]


def add_filters(parser: argparse.ArgumentParser, by: str, idiom: str = "only these idioms") -> None:
    """`by` and `idiom` say what those options do in this command."""
    parser.add_argument(
        "folders", metavar="OUTPUT", nargs="+", help="folders that `classify` wrote"
    )
    add = parser.add_argument_group("which uses").add_argument
    add("--idiom", metavar="NAME", nargs="+", action="extend", help=idiom)
    add("--label", type=_label, choices=(IDIOMATIC, LITERAL), help="only uses with this label")
    add("--min-score", metavar="P", type=_score, help="the least probability of idiomatic")
    add("--max-score", metavar="P", type=_score, help="the greatest")
    purpose = f"genres, patterns such as 'news*', or {UNKNOWN}"
    add("--genre", metavar="NAME", nargs="+", action="extend", help=purpose)
    purpose = f"years, ranges such as 1990-1999, or {UNKNOWN}"
    add("--year", metavar="YEAR", nargs="+", action="extend", type=_years, help=purpose)
    purpose = "such as country=GB, 'variation=passive|fronted' or 'genre!=W*'; repeatable"
    add("--where", metavar="FIELD=PATTERN", action="append", help=purpose)
    add("--unique", action="store_true", help="count a repeated sentence once")
    add = parser.add_argument_group("groups", _FIELDS).add_argument
    add("--by", metavar="FIELD", nargs="+", action="extend", help=by)
    purpose = "a value of the field `group`, such as 'talk:genre=S conv'; repeatable"
    add("--group", metavar="NAME:FIELD=PATTERN", action="append", help=purpose)
    purpose = "a table such as `genre,register`, whose new columns become fields; repeatable"
    add("--groups", metavar="FILE", action="append", help=purpose)


def add_sides(parser: argparse.ArgumentParser, required: bool) -> None:
    add = parser.add_argument_group("the two subcorpora").add_argument
    purpose = "the one whose key idioms are sought; repeatable, as --where is"
    add("--focus", metavar="FIELD=PATTERN", action="append", required=required, help=purpose)
    purpose = "the one it is held against (default: the rest)"
    add("--reference", metavar="FIELD=PATTERN", action="append", help=purpose)


def terms(texts: Sequence[str] | None) -> list[Term]:
    return [Term.parse(printable(text)) for text in texts or ()]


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


@contextmanager
def opened(arguments: argparse.Namespace, by: Sequence[str] = ()) -> Iterator[Study]:
    """`by` is the default of that option."""
    with open_outputs(arguments.folders, storage_of(arguments), cache(warn)) as output:
        reconcile(output)
        fields = Fields(output)
        for path in arguments.groups or ():
            add_groups_file(fields, path)
        add_groups(fields, [printable(text) for text in arguments.group or ()])
        names = [printable(name) for name in arguments.by or by if name != _TOTAL]
        yield Study(output, fields, _selection(arguments, fields), fields.find_all(names))


def _selection(arguments: argparse.Namespace, fields: Fields) -> Selection:
    output, low, high = fields.output, arguments.min_score, arguments.max_score
    if low is not None and high is not None and low > high:
        raise UsageError(f"--min-score {low} is above --max-score {high}")
    if arguments.unique:
        output.require_text("--unique")
    chosen = conditions(fields, terms(arguments.where))
    chosen += [in_genres(output, arguments.genre)] if arguments.genre else []
    chosen += [in_years(arguments.year)] if arguments.year else []
    idioms = find_idioms(output, [printable(name) for name in arguments.idiom or ()])
    return Selection(idioms, arguments.label, low, high, chosen, arguments.unique)
