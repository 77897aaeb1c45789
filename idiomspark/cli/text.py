"""Classify the idioms in a sentence, or in the text on standard input. Needs no Spark."""

import argparse
import json
import sys
from typing import Any

from idiomspark.api import classify
from idiomspark.classifiers.explanation import pulls
from idiomspark.cli.options import add_encoding_option
from idiomspark.cli.resource_options import add_resource_options
from idiomspark.errors import UsageError
from idiomspark.paraphrase.plain.whole_text import rewrite_text
from idiomspark.pipeline.engine import load_engine
from idiomspark.records import IDIOMATIC, LITERAL, Use
from idiomspark.storage.decoding import check_encoding, decode_text, to_utf8

_SHOWN_WORDS = 5
_CONTROLS_TO_SPACES = dict.fromkeys([*range(32), *range(127, 160)], " ")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("text", nargs="*", help="the text; without it, or as -, standard input")
    add("--json", action="store_true", help="print a JSON list with all columns")
    add("--plain", action="store_true", help="print the text with its idioms put in plain words")
    add("--explain", action="store_true", help="show the context words that pulled each way")
    add_encoding_option(add, "standard input")
    add_resource_options(parser)


def run(arguments: argparse.Namespace) -> None:
    if not arguments.text and sys.stdin.isatty():
        raise UsageError('give a text, as in `idiomspark text "He hit the roof."`, or pipe one in')
    if arguments.plain and (arguments.json or arguments.explain):
        raise UsageError("--plain prints the text alone. Leave out --json and --explain")
    encoding = arguments.encoding and check_encoding(arguments.encoding)
    given = arguments.text not in ([], ["-"])
    data = b"" if given else sys.stdin.buffer.read()
    names = ("lexicon", "model", "method", "paraphrases", "encoder", "kind")
    choices = {name: getattr(arguments, name) for name in names}
    choices |= {"idioms": arguments.idiom or (), "add_lexicon": arguments.add_lexicon or ()}
    if arguments.plain:
        text = f"{' '.join(arguments.text)}\n" if given else to_utf8(data, encoding).decode()
        plain = rewrite_text(text, classify(text, **choices))
        sys.stdout.buffer.write(plain.encode(errors="surrogateescape"))
        return
    text = " ".join(arguments.text) if given else decode_text(data, encoding)
    rows: list[dict[str, Any]] = [dict(row) for row in classify(text, **choices)]
    annotator = load_engine(**choices).annotator
    for row in rows:
        del row["text_index"]
        if arguments.explain:
            use = Use(row["idiom"], row["context"], row["match_start"], row["match_end"])
            pulled = pulls(annotator.model, annotator.method, use)
            row["explanation"] = [{"word": word, "pull": pull} for word, pull in pulled]
    if arguments.json:
        print(json.dumps(rows, indent=1))
    else:
        print("\n\n".join(map(_describe, rows)) or "No idiom found.")


def _describe(row: dict[str, Any]) -> str:
    lines = [f"{row['idiom']}: {row['label']} (score {row['score']:.2f})"]
    details = {
        "in": row["sentence"],
        "sense": row["sense"],
        "meaning": row["meaning"],
        "as an idiom": row["label"] == LITERAL and row["definition"],
        "sentiment": row["sentiment"],
        "plain": row["plain"],
        "paraphrases": ", ".join(paraphrase["idiom"] for paraphrase in row["paraphrases"]),
    }
    if "explanation" in row:
        for label, sign in ((IDIOMATIC, 1), (LITERAL, -1)):
            words = [w for w in row["explanation"] if w["pull"] * sign > 0][:_SHOWN_WORDS]
            listed = ", ".join(f"{word['word']} {word['pull']:+.1f}" for word in words)
            details[f"toward {label}"] = listed or "no word"
    lines += [f"  {name}: {value}" for name, value in details.items() if value]
    return "\n".join(line.translate(_CONTROLS_TO_SPACES) for line in lines)
