"""Score methods on labelled uses, or on pairs of definitions. Writes tables, a report and plots."""

import argparse
from typing import Any

from idiomspark.cli import label_options, options
from idiomspark.evaluation.report import AS_IN_PAPER, OVERALL, REPORT
from idiomspark.jobs import evaluate
from idiomspark.vectors.files import MAX_WORDS

_PAIR_FIGURES = {"highest_f": "highest F", "f": "F", "average_precision": "average precision"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def several(flag: str, metavar: str, purpose: str) -> None:
        add(flag, metavar=metavar, nargs="+", action="extend", help=purpose)

    add = parser.add_argument
    several("--labels", "FILE", "labelled uses: JSONL, CSV, TSV, Parquet, or a public set")
    several("--pairs", "FILE", "development and test pairs, for the 2015 protocol")
    several(
        "--method",
        "NAME",
        "`all`, every method that needs no extra, is the default; with a model, its own",
    )
    purpose = "score a model as it is, the built-in one unless DIR is given"
    add("--model", metavar="DIR", nargs="?", const="builtin", help=purpose)
    purpose = "train by adding to a model, the built-in one unless DIR is given"
    add("--extend", metavar="DIR", nargs="?", const="builtin", help=purpose)
    add("--vectors", metavar="FILE", help="word2vec, GloVe or gensim vectors (default: built-in)")
    purpose = f"keep the first N words of --vectors, and the labels' own (default: {MAX_WORDS})"
    add("--max-words", metavar="N", type=options.positive, default=MAX_WORDS, help=purpose)
    options.add_lexicon_options(add, "the idioms' wordings and definitions")
    add(
        "--encoder",
        metavar="NAME",
        help="for `best` and `large`: the base model's folder, or its hub name",
    )
    add = parser.add_argument_group("protocol, for --labels").add_argument
    purpose = "default: splits if the labels have train and test rows, else folds"
    add("--protocol", choices=evaluate.PROTOCOLS, help=purpose)
    add("--split-column", metavar="NAME", help="splits: the column (default: split)")
    several("--train-split", "NAME", "splits: the rows to train on (default: train)")
    several("--test-split", "NAME", "splits and --model: the rows to score (default: test)")
    add("--folds", metavar="K", type=options.positive, help="folds and idioms (default: 5)")
    add("--runs", metavar="N", type=options.positive, help="2016: random samples (default: 20)")
    purpose = "2016: training examples of each class (default: the paper's Table 2, else 20)"
    add("--train-size", metavar="N", type=options.positive, help=purpose)
    add("--seed", metavar="N", type=int, default=0, help="for folds and samples (default: 0)")
    several("--idiom", "NAME", "only the rows of these idioms")
    add("--found-only", action="store_true", help="score only the rows that the matcher finds")
    label_options.add_label_file_options(parser)
    options.add_job_options(parser)


def run(arguments: argparse.Namespace) -> None:
    finished = evaluate.run(options.settings_from(arguments, evaluate.EvaluateSettings))
    record = finished.run
    if arguments.pairs:
        title, shown = f"{record['counts']['test_pairs']:,} test pairs", _PAIR_FIGURES
    else:
        title = f"{record['counts']['scored_rows']:,} rows, {record['description']}"
        shown = {name: OVERALL[name] for name in ("accuracy", "macro_f1", "literal_recall")}
        shown["idiom_accuracy"] = "mean over idioms"
        shown = AS_IN_PAPER if record["protocol"] == "2016" else shown
    _summarise(title, record["results"], shown, finished.output)
    if note := record.get("baseline"):
        print(f"\n{note}")
    options.print_warnings(finished.warnings)


def _summarise(
    title: str, results: list[dict[str, Any]], shown: dict[str, str], location: str
) -> None:
    lines: dict[str, object] = {"method": "  ".join(f"{name:>5}" for name in shown.values())}
    for row in results:
        figures = {shown[name]: "–" if row[name] is None else f"{row[name]:.3f}" for name in shown}
        lines[row["method"]] = "  ".join(text.rjust(len(name)) for name, text in figures.items())
    options.print_summary(f"idiomspark: {title}", lines | {"report": f"{location}/{REPORT}"})
