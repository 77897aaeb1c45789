"""The options that say which idioms to find and how to decide on them."""

import argparse

from idiomspark.classifiers.methods import METHODS
from idiomspark.cli.options import add_lexicon_options


def add_resource_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("what to find, and how to decide").add_argument
    add_lexicon_options(add, "your own idioms")
    add("--idiom", metavar="NAME", nargs="+", action="extend", help="only these idioms")
    add("--kind", metavar="KIND", help="only entries of this kind: vnc for verb-noun ones")
    add("--model", metavar="DIR", help="an output of `train` (default: the built-in model)")
    add("--method", choices=METHODS, help="default: the model's own, which is `fast` if it has it")
    add(
        "--encoder",
        metavar="NAME",
        help="for `best` and `large`: the base model's folder, or its hub name",
    )
    add("--paraphrases", metavar="DIR", help="an output of `paraphrases` (default: built-in)")
