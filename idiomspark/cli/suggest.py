"""Find idioms that say what a plain phrase or sentence says."""

import argparse
import json
import warnings

from idiomspark.cli.lookup import add_search_options, listing, open_dictionary
from idiomspark.cli.options import print_warnings
from idiomspark.errors import IdiomsparkError
from idiomspark.pipeline.dictionary import SUGGEST_METHODS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("text", nargs="+", help='plain words, such as "reveal a secret"')
    add_search_options(parser)
    purpose = "default: `best` if the `encoder` extra is installed"
    add("--method", choices=SUGGEST_METHODS, help=purpose)
    add("--encoder", metavar="NAME", help="for `best`: the encoder's folder, or its hub name")


def run(arguments: argparse.Namespace) -> None:
    text, dictionary = " ".join(arguments.text), open_dictionary(arguments)
    with warnings.catch_warnings(record=True) as caught:
        found = dictionary.suggest(text, arguments.top, arguments.method, arguments.encoder)
    print_warnings(str(warning.message) for warning in caught)
    if not found and not arguments.json:
        raise IdiomsparkError(f"no idiom in {dictionary.lexicon.source} means {text!r}")
    print(json.dumps(found, indent=1) if arguments.json else listing(found))
