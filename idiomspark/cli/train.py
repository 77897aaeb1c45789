"""Fit a model on labelled uses. Its output is a --model for `classify`."""

import argparse

from idiomspark.classifiers.methods import DEFAULT_METHOD, METHODS
from idiomspark.cli import label_options, options
from idiomspark.vectors.files import MAX_WORDS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--labels", metavar="FILE", nargs="+", action="extend", help="JSONL, CSV, TSV or Parquet")
    add("--split", metavar="NAME", nargs="+", action="extend", help="only rows with this `split`")
    purpose = f"default: {DEFAULT_METHOD}; `all` is every method that needs no extra"
    add("--method", choices=[*METHODS, "all"], nargs="+", action="extend", help=purpose)
    purpose = "add the labels to a model, the built-in one unless DIR is given"
    add("--extend", metavar="DIR", nargs="?", const="builtin", help=purpose)
    add("--vectors", metavar="FILE", help="word2vec, GloVe or gensim vectors (default: built-in)")
    purpose = f"keep the first N words of --vectors, and the labels' own (default: {MAX_WORDS})"
    add("--max-words", metavar="N", type=options.positive, default=MAX_WORDS, help=purpose)
    options.add_lexicon_options(add, "names and wordings of the idioms")
    add(
        "--encoder",
        metavar="NAME",
        help="for `best` and `large`: the base model's folder, or its hub name",
    )
    label_options.add_label_file_options(parser)
    options.add_job_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from idiomspark.jobs import train

    finished = train.run(options.settings_from(arguments, train.TrainSettings))
    counts = finished.run["counts"]
    lines: dict[str, object] = {
        "examples": f"{counts['examples']:,} ({counts['idiomatic']:,} idiomatic)",
        "idioms": counts["idioms"],
        "methods": ", ".join(finished.run["methods"]),
        "output": finished.output,
    }
    options.print_summary("idiomspark: model trained", lines)
    options.print_warnings(finished.warnings)
