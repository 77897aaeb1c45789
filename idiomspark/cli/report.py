"""Write outputs up as one self-contained HTML page."""

import argparse

from idiomspark.cli import reading
from idiomspark.cli.results import add_file_options, tell, warn
from idiomspark.errors import UsageError
from idiomspark.report.findings import findings
from idiomspark.report.keyness import sides
from idiomspark.report.rendering import render
from idiomspark.report.target import check_target, writing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the page").add_argument
    add("--title", metavar="TEXT", default="Idioms in the corpus", help="its heading")
    purpose = "examples of each label for each idiom, 0 to 10; 0 shows no corpus text (default: 2)"
    add("--examples", metavar="N", type=int, choices=range(11), default=2, help=purpose)
    reading.add_filters(parser, "a chart for each (default: your groups, output, genre and year)")
    reading.add_sides(parser, required=False)
    add_file_options(parser, default="report.html")


def run(arguments: argparse.Namespace) -> None:
    path = check_target(arguments.output, arguments.overwrite)
    focus, reference = reading.terms(arguments.focus), reading.terms(arguments.reference)
    if reference and not focus:
        raise UsageError("--reference needs --focus")
    with reading.opened(arguments) as (_, fields, selection, by):
        compared = sides(fields, selection, focus, reference) if focus else None
        found = findings(fields, selection, by, arguments.examples, compared)
    with writing(path) as stream:
        stream.write(render(found | {"filters": _filters(arguments)}, arguments.title))
    for caution in found["cautions"]:
        warn(caution)
    if path:
        tell(f"wrote {path}; open it in a browser")


def _filters(arguments: argparse.Namespace) -> list[str]:
    """In words, so that the page is not taken for one of the whole corpus."""
    years = (f"{span[0]}-{span[1]}" if span else "none" for span in arguments.year or ())
    given = {
        "idiom=": "|".join(arguments.idiom or ()),
        "label=": arguments.label,
        "score from ": arguments.min_score,
        "score up to ": arguments.max_score,
        "genre=": "|".join(arguments.genre or ()),
        "year=": "|".join(years),
    }
    filters = [f"{name}{value}" for name, value in given.items() if value not in (None, "")]
    return filters + (arguments.where or []) + ["a repeated sentence once"] * arguments.unique
