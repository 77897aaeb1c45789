"""The rows that the built-in model is fitted on: MAGPIE and the project's own examples."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from idiomspark.corpus import read_documents
from idiomspark.labels.files import Labelled, read_labels, split_name
from idiomspark.labels.sentences import sentence_keys
from idiomspark.lexicon.entries import Lexicon
from idiomspark.storage.builtin import data_path


def corpus_sentences(paths: Sequence[str]) -> set[str]:
    """The keys of all sentences in corpus files, or in labels files as JSONL."""
    return sentence_keys(document.text.decode() for document in read_documents(paths))


def without(rows: Iterable[Labelled], keys: set[str]) -> list[Labelled]:
    return [row for row in rows if keys.isdisjoint(sentence_keys([row.example.use.text]))]


def is_written(row: Labelled) -> bool:
    """Whether a row is one of the project's own examples."""
    return "idiom_split" in row.cells


def of_train_idioms(rows: Iterable[Labelled]) -> list[Labelled]:
    """Leaves out the idioms that the split by idiom holds out."""
    return [
        r for r in rows if r.cells.get("idiom_split", r.cells.get("type_split", "train")) == "train"
    ]


def builtin_splits(
    magpie: str | Path, lexicon: Lexicon, held_out: set[str]
) -> dict[str, list[Labelled]]:
    """Train, dev and test rows; none holds a sentence of a later split or of `held_out`."""
    rows = read_labels([magpie, data_path("examples.tsv")], lexicon).rows
    splits, later = {}, set(held_out)
    for name in ("test", "dev", "train"):
        own = [row for row in rows if split_name(row.cells.get("split", "")) == name]
        splits[name] = own if name == "test" else without(own, later)
        later |= sentence_keys(row.example.use.text for row in own)
    return splits
