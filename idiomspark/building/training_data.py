"""The rows that the built-in model is fitted on, their splits, and what is kept out of them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import numpy as np

from idiomspark.corpus import read_documents
from idiomspark.labels.files import Labelled, read_labels
from idiomspark.labels.sentences import NearCopies, sentence_key, sentence_keys
from idiomspark.lexicon.entries import Lexicon
from idiomspark.matching.matcher import Matcher
from idiomspark.matching.occurrences import blocks, scan
from idiomspark.records import Example, Use
from idiomspark.storage.builtin import data_path

TRAIN, DEV, TEST = "train", "dev", "test"
MAGPIE, CONTRASTS, SENSE_EXAMPLES, CORPUS = "magpie", "contrasts", "sense examples", "corpus"
TAUGHT = "taught"  # corpus rows that `large` labelled
WRITTEN = (CONTRASTS, SENSE_EXAMPLES)  # balanced by design, so silent on how common a label is


class Row(NamedTuple):
    use: Use
    idiomatic: bool
    origin: str
    split: str
    sense: int | None = None  # from 1
    unseen_idiom: bool = False  # held out by the split by idiom
    found: bool = True  # by the matcher
    probability: float | None = None  # of idiomatic, where a model gave the label

    @property
    def example(self) -> Example:
        return Example(self.use, self.idiomatic)


class HoldOut:
    """Sentences that stay out of training, with their near copies."""

    def __init__(self, texts: Iterable[str] = (), uses: Iterable[Use] = ()) -> None:
        self._keys, self._near = sentence_keys(texts), NearCopies(uses)

    @classmethod
    def of_files(cls, paths: Sequence[str], lexicon: Lexicon) -> "HoldOut":
        """Corpus files or JSONL labels, and always the sentences that the docs and tests show."""
        own = [str(data_path("shown_sentences.txt")), str(data_path("sample"))]
        documents, matcher = list(read_documents([*paths, *own], strict=True)), Matcher(lexicon)
        uses = (hit.use for block in blocks(documents) for hit in scan(block, matcher).occurrences)
        return cls((document.text.decode() for document in documents), uses)

    @classmethod
    def of_rows(cls, rows: Sequence[Row]) -> "HoldOut":
        return cls((row.use.text for row in rows), (row.use for row in rows))

    def keeps_out(self, use: Use) -> bool:
        return not self._keys.isdisjoint(sentence_keys([use.text])) or use in self._near

    def filter(self, rows: Iterable[Row]) -> list[Row]:
        return [row for row in rows if not self.keeps_out(row.use)]


def split_of(sentence: str) -> str:
    """A tenth is test and a tenth dev, by a hash that one sentence has in any tokenisation."""
    tenth = int(sha256(sentence_key(sentence).encode()).hexdigest()[:8], 16) % 10
    return {1: TEST, 2: DEV}.get(tenth, TRAIN)


def magpie_rows(path: str | Path, lexicon: Lexicon) -> list[Row]:
    """`type_split`, where the file has it, is MAGPIE's official split by idiom."""
    return [
        _row(row, MAGPIE, split_of(row.example.use.text), "type_split")
        for row in read_labels([path], lexicon).rows
    ]


def contrast_rows(lexicon: Lexicon) -> list[Row]:
    rows = read_labels([data_path("examples.tsv")], lexicon).rows
    return [_row(row, CONTRASTS, row.cells["split"], "idiom_split") for row in rows]


def sense_rows(lexicon: Lexicon) -> list[Row]:
    """All are for training, as most senses have very few."""
    return [
        Row(*row.example, SENSE_EXAMPLES, TRAIN, int(row.cells.get("sense", 0)) or None)
        for row in read_labels([data_path("sense_examples.tsv")], lexicon).rows
    ]


def _row(row: Labelled, origin: str, split: str, idiom_split: str) -> Row:
    unseen = row.cells.get(idiom_split, TRAIN) != TRAIN
    use, idiomatic = row.example
    return Row(use, idiomatic, origin, split, unseen_idiom=unseen, found=row.found)


def kept_apart(rows: Sequence[Row], hold_out: HoldOut) -> list[Row]:
    """Drops the rows that `hold_out` has, and those with a copy or near copy in a later split."""
    test, dev, train = ([row for row in rows if row.split == name] for name in (TEST, DEV, TRAIN))
    return [
        *HoldOut.of_rows(test + dev).filter(hold_out.filter(train)),
        *HoldOut.of_rows(test).filter(hold_out.filter(dev)),
        *test,
    ]


def of_seen_idioms(rows: Sequence[Row]) -> list[Row]:
    """Leaves out the idioms that the split by idiom holds out, and their sentences."""
    unseen = [row for row in rows if row.unseen_idiom]
    idioms = {row.use.idiom for row in unseen}
    return HoldOut(row.use.text for row in unseen).filter(
        row for row in rows if row.use.idiom not in idioms
    )


def draw(rows: Sequence[Row], size: int, seed: int = 0) -> list[Row]:
    """An idiom's label gets a share by the root of its count, which favours the rare ones."""
    random, groups = np.random.default_rng(seed), defaultdict(list)
    for number in random.permutation(len(rows)).tolist():
        row = rows[number]
        groups[row.use.idiom, row.idiomatic, row.origin].append(number)
    turns = {
        number: (rank + random.random()) / math.sqrt(len(members))
        for members in groups.values()
        for rank, number in enumerate(members)
    }
    return [rows[number] for number in sorted(turns, key=turns.__getitem__)[:size]]
