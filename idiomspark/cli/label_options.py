"""The options for labelled data that `train` and `evaluate` share."""

import argparse

from idiomspark.cli.options import add_encoding_option


def add_label_file_options(parser: argparse.ArgumentParser) -> None:
    add_encoding_option(parser.add_argument, "the labels files")
    add = parser.add_argument_group("public sets in their original form").add_argument
    add("--bnc", metavar="DIR", help="the BNC, for a VNC-Tokens pointer file in --labels")
    purpose = "leave out rows whose `confidence`, as in MAGPIE, is below X (0 to 1)"
    add("--min-confidence", metavar="X", type=_share, default=0.0, help=purpose)


def _share(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or float(text) > 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 1")
    return float(text)
