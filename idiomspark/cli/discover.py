"""Find the phrases of a corpus that behave as idioms do, and say which the lexicon lacks."""

import argparse

from idiomspark.cli import options
from idiomspark.report.tables import Table, name_column, number_column, text_lines

_SHOWN = 20
_COLUMNS = (
    name_column("idiom", "not in the lexicon"),
    number_column("score", form=".2f"),
    number_column("frequency"),
    number_column("documents"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_corpus_options(parser, "required")
    add = parser.add_argument_group("discovery").add_argument
    options.add_lexicon_options(add, "the idioms that are known already")
    numbers = {
        "--min-count": "leave out pairs of words in fewer different sentences (default: 10)",
        "--max-candidates": "read the uses of the N most promising pairs (default: 30000)",
        "--sheet-rows": "the new candidates to put in new_idioms.csv (default: 500)",
        "--top": f"the new candidates to print (default: {_SHOWN})",
    }
    for flag, purpose in numbers.items():
        add(flag, metavar="N", type=options.positive, help=purpose)
    add("--model", metavar="DIR", help="an output of `train` (default: the built-in model)")
    add("--no-text", action="store_true", help="leave out the examples")
    add("--strict", action="store_true", help="fail if a file or record cannot be read")
    options.add_job_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from idiomspark.jobs import discover

    top = vars(arguments).pop("top") or _SHOWN
    found = discover.run(options.settings_from(arguments, discover.DiscoverSettings))
    if len(found.new):
        print(*text_lines(Table(_COLUMNS, found.new.slice(0, top).to_pylist())), sep="\n")
    counts = found.run["counts"]
    lines = {
        "documents": counts["documents"],
        "words": counts["words"],
        "pairs": f"{counts['pairs']:,} ({counts['frequent_pairs']:,} reach --min-count)",
        "candidates": f"{counts['candidates']:,} ({counts['new']:,} not in the lexicon)",
        "rejects": counts["rejects"],
        "output": found.output,
        "sheet": f"{found.output}/{discover.SHEET}: prune it, and give it to --add-lexicon",
    }
    options.print_summary("idiomspark: discovery done", lines)
    options.print_warnings(found.warnings)
