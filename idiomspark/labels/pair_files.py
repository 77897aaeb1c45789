"""Reads labelled pairs of idioms: the 2015 paper's files, CSV, TSV, JSONL or Parquet."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from idiomspark.errors import UsageError
from idiomspark.lexicon.entries import Lexicon
from idiomspark.records import Definition
from idiomspark.storage.tables import Row, parse_rows, read_bytes, refuse, text_of

_SYNONYMS = {
    f"{stem}{joint}{mark}": f"{name}{number}"
    for stem, name in (("idiom", "idiom"), ("definition", "definition"), ("meaning", "definition"))
    for joint in ("", "_")
    for mark, number in ("11", "22", "a1", "b2")
} | {
    "idiom": "idiom1",
    "paraphrase": "idiom2",
    "definition": "definition1",
    "paraphrase_definition": "definition2",
    "is_paraphrase": "label",
}
_LABELS = dict.fromkeys(["1", "true", "yes", "y"], True)
_LABELS |= dict.fromkeys(["0", "false", "no", "n"], False)
_RULE = re.compile(r"={5,}")
_LINES = r".*(?:\n(?!\(\d+\)).*)*"  # up to the next numbered line
_RECORD = re.compile(
    r"(?P<label>.*)\n\(1\)(?P<idiom1>.*?)\s*\(2\)(?P<idiom2>.*)"
    rf"\n\(11\)(?P<definition1>{_LINES})\n\(22\)(?P<definition2>{_LINES})"
)
_DEVELOPMENT = re.compile(
    r"(?<![a-z])(dev|devel|development|devset|train|training|val|validation)(?![a-z])"
)
_TEST = re.compile(r"(?<![a-z])test")


class Pair(NamedTuple):
    first: Definition
    second: Definition
    label: bool
    split: str = ""


def read_pairs(path: str | Path, lexicon: Lexicon) -> list[Pair]:
    """A definition that the file does not give is taken from `lexicon`."""
    data = read_bytes(path)
    rows = parse_rows(data, path, "idiom1", _SYNONYMS)
    pairs, faults = [], []
    for row in _paper_rows(text_of(data, path), path) if rows is None else rows:
        try:
            pairs.append(_pair(row, lexicon))
        except ValueError as error:
            faults.append((row.line, str(error)))
    refuse(path, "has pairs that cannot be used", faults)
    if not pairs:
        raise UsageError(
            f"{path}: holds no pairs; give a table with the columns idiom1, idiom2 and label, "
            "or a pair file of the 2015 paper"
        )
    return pairs


def _paper_rows(text: str, path: str | Path) -> Iterator[Row]:
    if "(11)" not in text:
        return
    records: dict[int, list[str]] = {}
    lines: list[str] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if _RULE.fullmatch(line):
            lines = []
        elif line and not line.startswith("#"):
            if not lines:
                records[number] = lines
            lines.append(line.replace("_", " "))
    matches = {number: _RECORD.fullmatch("\n".join(lines)) for number, lines in records.items()}
    cause = "expected a label, then (1) and (2) on one line, then (11), then (22)"
    refuse(path, "has broken records", [(n, cause) for n, match in matches.items() if not match])
    yield from (Row(number, match.groupdict()) for number, match in matches.items() if match)


def _pair(row: Row, lexicon: Lexicon) -> Pair:
    cells = {name: " ".join(str(value).split()) for name, value in row.cells.items()}
    sides = []
    for side in "12":
        if not (idiom := cells.get(f"idiom{side}")):
            raise ValueError(f"no `idiom{side}`")
        text = cells.get(f"definition{side}") or getattr(lexicon.find(idiom), "definition", None)
        if not text:
            raise ValueError(f"no definition of {idiom!r}, here or in {lexicon.source}")
        sides.append(Definition(idiom, text))
    label = re.sub(r"(?<=\d)([.,]0+)?(e\+?0+)?$", "", cells.get("label", "").lower())
    if label not in _LABELS:
        raise ValueError(f"`label` is {label!r}; write 1 for paraphrases and 0 for others")
    return Pair(sides[0], sides[1], _LABELS[label], cells.get("split", "").lower())


def read_splits(
    paths: Sequence[str | Path], lexicon: Lexicon, unnamed_tune: bool = False
) -> tuple[list[Pair], list[Pair]]:
    """Development and test pairs: by a `split` column, else by file name, else the first file.

    With `unnamed_tune`, all pairs are for development that are not named or marked as test.
    """
    names = [Path(path).name.lower() for path in paths]
    tunes = [bool(_DEVELOPMENT.search(n)) or (unnamed_tune and not _TEST.search(n)) for n in names]
    unnamed = [index for index, name in enumerate(names) if not _TEST.search(name)]
    if len(paths) > 1 and unnamed and not any(tunes):
        tunes[unnamed[0]] = True
    development: list[Pair] = []
    test: list[Pair] = []
    for path, file_tunes in zip(paths, tunes, strict=True):
        for pair in read_pairs(path, lexicon):
            named = _DEVELOPMENT.search(pair.split)
            if pair.split and not named and not _TEST.search(pair.split):
                raise UsageError(f"{path}: `split` is {pair.split!r}; write dev or test")
            (development if (named if pair.split else file_tunes) else test).append(pair)
    return development, test


def labels_of(pairs: Sequence[Pair], what: str) -> np.ndarray:
    labels = np.array([pair.label for pair in pairs], bool)
    if labels.all() or not labels.any():
        raise UsageError(f"the {what} pairs need both labels: some paraphrases (1), some not (0)")
    return labels


def collection(pairs: Iterable[Pair], known: Iterable[Definition] = ()) -> list[Definition]:
    """Every definition once, in an order that does not depend on the files'."""
    return sorted({*known, *(side for pair in pairs for side in (pair.first, pair.second))})


def positions(pairs: Sequence[Pair], definitions: Sequence[Definition]) -> np.ndarray:
    """Two rows: each pair's lower and higher position in `definitions`."""
    position = {definition: index for index, definition in enumerate(definitions)}
    return np.sort([(position[pair.first], position[pair.second]) for pair in pairs]).T
