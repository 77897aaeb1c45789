"""The `idiomspark` command, which the scripts in jobs/ call too.

Each subcommand is a module here with `add_arguments(parser)` and `run(arguments)`. Only the one
that is called gets imported.
"""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from idiomspark import __version__
from idiomspark.cli.config import parse_with_config
from idiomspark.errors import IdiomsparkError

COMMANDS = {
    "classify": "find and classify the idioms of a corpus (jobs/classify_corpus.py)",
    "train": "fit a model on labelled uses (jobs/train_classifier.py)",
    "paraphrases": "build a paraphrase table from definitions (jobs/build_paraphrases.py)",
    "embeddings": "train word vectors on a corpus (jobs/train_embeddings.py)",
    "discover": "find idioms that the lexicon lacks (jobs/discover_idioms.py)",
    "evaluate": "score methods on labelled uses or pairs (jobs/evaluate.py)",
    "text": "classify the idioms in a sentence or on standard input",
    "lookup": "show an idiom's meaning, or find idioms by meaning",
    "suggest": "find idioms that say what a plain phrase or sentence says",
    "kwic": "print concordance lines from an output",
    "stats": "print frequencies from an output",
    "compare": "find the key idioms of one subcorpus against another",
    "profile": "show one idiom's forms, senses, collocates and spread",
    "report": "write an output up as one HTML page",
    "sample": "draw rows from an output as a sheet to label",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Returns the exit code: 0 done, 1 failed, 2 wrong call."""
    argv = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # corpus text in an ASCII locale
    try:
        command = _overview().parse_args(argv[:1]).command
        module = import_module(f"idiomspark.cli.{command}")
        parser = argparse.ArgumentParser(
            f"idiomspark {command}", description=module.__doc__, allow_abbrev=False
        )
        module.add_arguments(parser)
        module.run(parse_with_config(parser, command, COMMANDS, argv[1:]))
        sys.stdout.flush()
    except SystemExit as stop:  # from argparse, which has said why
        return int(stop.code or 0)
    except BrokenPipeError:  # as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (IdiomsparkError, OSError) as error:
        print(f"idiomspark: error: {error}", *_notes(error), sep="\n", file=sys.stderr)
        return getattr(error, "exit_code", 1)
    except KeyboardInterrupt as error:
        print("idiomspark: interrupted", *_notes(error), sep="\n", file=sys.stderr)
        return 130
    return 0


def _notes(error: BaseException) -> list[str]:
    return getattr(error, "__notes__", [])


def run() -> NoReturn:
    sys.exit(main())


def _overview() -> argparse.ArgumentParser:
    listing = "\n".join(f"  {name:12} {purpose}" for name, purpose in COMMANDS.items())
    parser = argparse.ArgumentParser(
        "idiomspark",
        usage="idiomspark COMMAND [options]",
        description=f"Find idioms, and tell idiomatic uses from literal ones.\n\n{listing}",
        epilog="`idiomspark COMMAND --help` lists a command's options.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help="one of the above")
    parser.add_argument("--version", action="version", version=f"idiomspark {__version__}")
    return parser
