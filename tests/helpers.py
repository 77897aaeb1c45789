"""Small things that many tests need."""

import json
import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from idiomspark.encoder.base import load_encoder_files
from idiomspark.errors import IdiomsparkError
from idiomspark.lexicon.entries import Entry, Lexicon
from idiomspark.lexicon.files import load_lexicon
from idiomspark.matching.matcher import Matcher
from idiomspark.matching.occurrences import scan
from idiomspark.records import Document, Use

ROOT = Path(__file__).parent.parent
FEW_IDIOMS = ["--idiom", "hit the roof", "spill the beans"]  # spares building the whole matcher


@cache
def matcher_for(*idioms):
    """A matcher from bare dictionary forms, or for the built-in lexicon."""
    return Matcher(Lexicon(map(Entry, idioms)) if idioms else load_lexicon())


def occurrences(text, *idioms):
    return scan([Document("d", "s", 0, text.encode())], matcher_for(*idioms)).occurrences


def matched(occurrence):
    return occurrence.use.text[occurrence.use.start : occurrence.use.end]


def rows(folder, table="occurrences"):
    """A table's rows, in an order that does not depend on its files."""
    return sorted(pq.read_table(Path(folder) / table).to_pylist(), key=repr)


def run_of(folder):
    return json.loads((Path(folder) / "run.json").read_text())


def snapshot(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def write_corpus(folder, files=6, lines=40):
    """Linear text with two idioms in every line; returns how many there are."""
    folder.mkdir(exist_ok=True)
    for file in range(files):
        texts = (
            f"@@{file}{line:04} <p> Clerk {line} spilled the beans . <p> Prices hit the roof ."
            for line in range(lines)
        )
        (folder / f"text{file}.txt").write_text("\n".join(texts) + "\n")
    return 2 * files * lines


@cache
def encoder_problem():
    try:
        load_encoder_files()
    except IdiomsparkError as error:
        return str(error)
    return None


needs_encoder = pytest.mark.skipif(encoder_problem() is not None, reason=str(encoder_problem()))
needs_torch = pytest.mark.skipif(not find_spec("peft"), reason="needs the `large` extra")


def marked_use(marked, idiom="an idiom"):
    """The use between the brackets of a text."""
    before, match, after = re.split(r"[\[\]]", marked)
    return Use(idiom, before + match + after, len(before), len(before + match))
