"""Options that several jobs share, and how a job's outcome is printed."""

import argparse
import sys
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from idiomspark.corpus import FORMATS, StorageOptions
from idiomspark.corpus.options import LINE_CHOICES

_Settings = TypeVar("_Settings")


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above zero")
    return int(text)


class _Once(argparse.Action):
    def __call__(self, parser: Any, given: Any, value: Any, flag: str | None = None) -> None:
        if getattr(given, self.dest) is not self.default:
            parser.error(f"{flag} is given twice; add further files with --add-lexicon")
        setattr(given, self.dest, value)


def add_lexicon_options(add: Callable[..., object], purpose: str) -> None:
    add("--lexicon", metavar="FILE", action=_Once, help=f"{purpose} (default: built-in)")
    purpose = "more entries for the lexicon in use"
    add("--add-lexicon", metavar="FILE", nargs="+", action="extend", help=purpose)


def add_job_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("every job")
    add = group.add_argument
    add("--output", metavar="DIR", help="the folder to write (required)")
    add("--overwrite", action="store_true", help="replace an earlier output in that folder")
    add("--config", metavar="FILE", help="a TOML file of options; those given here beat it")
    add("--master", metavar="URL", help="Spark's master, when not run by spark-submit")
    add("--conf", metavar="KEY=VALUE", action="append", help="a Spark property; repeatable")
    add("--s3-endpoint", metavar="URL", help="an S3 server other than Amazon's")
    add("--s3-region", metavar="NAME", help="its region; keys come from the AWS_* variables")


def add_corpus_options(parser: argparse.ArgumentParser, without_input: str) -> None:
    add = parser.add_argument_group("corpus").add_argument
    purpose = f"files, folders, archives or globs ({without_input})"
    add("--input", metavar="PATH", nargs="+", action="extend", help=purpose)
    purpose = "leave out the files, folders and archive members that fit, such as '*.md' or old/"
    add("--exclude", metavar="GLOB", nargs="+", action="extend", help=purpose)
    formats = ["auto", *(name for name in FORMATS if name != "auto")]
    add("--format", choices=formats, default="auto", help="default: detected for each file")
    for name in ("text", "id", "genre", "year"):
        purpose = f"the {name} field of JSONL, CSV, Parquet and Arrow (default: {name})"
        add(f"--{name}-field", metavar="NAME", default=name, help=purpose)
    purpose = "further fields to put in `metadata`; meta.url names a nested one"
    add("--keep-field", metavar="NAME", nargs="+", action="extend", help=purpose)
    add_encoding_option(add, "the corpus")
    purpose = "whether each line of a text is a paragraph (default: judged for each text)"
    add("--lines", choices=LINE_CHOICES, help=purpose)


def add_encoding_option(add: Callable[..., object], of_what: str) -> None:
    purpose = f"of {of_what}, such as cp1251 (default: by its mark, else UTF-8, else Windows-1252)"
    add("--encoding", metavar="NAME", help=purpose)


def storage_of(arguments: argparse.Namespace) -> StorageOptions:
    return StorageOptions(arguments.s3_endpoint, arguments.s3_region)


def settings_from(arguments: argparse.Namespace, kind: type[_Settings]) -> _Settings:
    """An option that was not given keeps the settings' default."""
    return kind(**{name: value for name, value in vars(arguments).items() if value is not None})


def print_warnings(warnings: Iterable[str]) -> None:
    sys.stdout.flush()
    for warning in warnings:
        print(f"idiomspark: warning: {warning}", file=sys.stderr)


def print_summary(title: str, lines: dict[str, object]) -> None:
    width = max(map(len, lines))
    print(f"\n{title}")
    for name, value in lines.items():
        print(
            f"  {name:{width}}  {value:,}"
            if isinstance(value, int)
            else f"  {name:{width}}  {value}"
        )
