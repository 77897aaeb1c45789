"""Build a paraphrase table from definitions. Its output is a --paraphrases for `classify`."""

import argparse
import math
from typing import Any

from idiomspark.cli import options
from idiomspark.paraphrase.methods import ALPHA_METHODS, DEFAULT_METHOD, DEFAULT_TOP, METHODS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    options.add_lexicon_options(add, "idioms and their definitions")
    add("--method", choices=METHODS, default=DEFAULT_METHOD, help=f"default: {DEFAULT_METHOD}")
    purpose = "for the idiomsim methods: word2vec, GloVe or gensim vectors (default: built-in)"
    add("--vectors", metavar="FILE", help=purpose)
    purpose = f"the most paraphrases for an idiom (default: {DEFAULT_TOP})"
    add("--top", metavar="N", type=options.positive, default=DEFAULT_TOP, help=purpose)
    purpose = "the lowest score to keep (default: chosen on development pairs)"
    add("--threshold", metavar="X", type=_number, help=purpose)
    purpose = "for the idiomsim methods: the word vectors' share of the score, from 0 to 1"
    add("--alpha", metavar="X", type=_number, help=purpose)
    add("--encoder", metavar="NAME", help="for `best`: the encoder's folder, or its hub name")
    purpose = "labelled pairs on which to choose weights and threshold anew"
    add("--pairs", metavar="FILE", nargs="+", action="extend", help=purpose)
    options.add_job_options(parser)


def _number(text: str) -> float:
    try:
        if math.isfinite(number := float(text)):
            return number
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number such as 0.5")


def run(arguments: argparse.Namespace) -> None:
    from idiomspark.jobs import paraphrases

    finished = paraphrases.run(options.settings_from(arguments, paraphrases.ParaphrasesSettings))
    _summarise(finished.run, finished.output)
    options.print_warnings(finished.warnings)


def _summarise(run: dict[str, Any], location: str) -> None:
    counts, fitted, method = run["counts"], run["fitted"], run["settings"]["method"]
    lines: dict[str, object] = {
        "method": method
        + (f" (alpha {fitted['weights'][1]:g})" if method in ALPHA_METHODS else ""),
        "threshold": f"{fitted['threshold']:g}",
        "definitions": counts["definitions"],
        "with paraphrases": counts["idioms_with_paraphrases"],
        "pairs": counts["pairs"],
        "output": location,
    }
    options.print_summary("idiomspark: paraphrase table built", lines)
