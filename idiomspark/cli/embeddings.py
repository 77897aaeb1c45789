"""Train word2vec vectors on a corpus. The output serves as --vectors."""

import argparse
import sys

from idiomspark.cli import options
from idiomspark.vectors import word2vec

_NUMBERS = {
    "dimensions": "the size of a vector",
    "window": "context words on each side",
    "min_count": "leave out words that occur fewer times",
    "max_words": "keep at most the N commonest words",
    "epochs": "passes over the corpus",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_corpus_options(parser, "required")
    add = parser.add_argument_group("word2vec").add_argument
    for name, purpose in _NUMBERS.items():
        flag, default = f"--{name.replace('_', '-')}", word2vec.Settings._field_defaults[name]
        purpose += f" (default: {default})"
        add(flag, metavar="N", type=options.positive, default=default, help=purpose)
    add("--skip-gram", action="store_true", help="instead of CBOW; slower, better for rare words")
    add("--seed", metavar="N", type=int, default=0, help="for the random start (default: 0)")
    purpose = "default: the driver's cores, up to 8; only 1 gives the same vectors on every run"
    add("--threads", metavar="N", type=options.positive, help=purpose)
    add("--strict", action="store_true", help="fail if a file or record cannot be read")
    options.add_job_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from idiomspark.jobs import embeddings

    settings = options.settings_from(arguments, embeddings.EmbeddingsSettings)
    finished = embeddings.run(settings, lambda step: print(f"idiomspark: {step}", file=sys.stderr))
    summary = {"dimensions": settings.dimensions, "output": finished.output}
    options.print_summary("idiomspark: word vectors trained", finished.run["counts"] | summary)
    options.print_warnings(finished.warnings)
