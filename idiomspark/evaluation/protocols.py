"""Divides labelled rows into the training and test rows of each run."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np

from idiomspark.errors import UsageError
from idiomspark.evaluation.paper_2016 import TRAIN_SIZES, by_own_names
from idiomspark.labels.files import Labelled, split_name
from idiomspark.labels.sentences import text_keys
from idiomspark.text.tokens import encode

USUAL_TRAIN_SIZE = 20  # of each class, for an idiom that the paper's Table 2 lacks
LEAST_PER_CLASS = 5  # rows, for an idiom to take part in the 2016 protocol


class Run(NamedTuple):
    """The runs of one repeat test each row at most once."""

    repeat: int
    train: list[int]
    test: list[int]
    withheld: int = 0  # rows left out because they share a sentence with the other side


def rows_in(rows: Sequence[Labelled], column: str, names: Collection[str]) -> list[int]:
    wanted = set(map(split_name, names))
    return [i for i, row in enumerate(rows) if split_name(row.cells.get(column, "")) in wanted]


def given_splits(
    rows: Sequence[Labelled], column: str, train: Collection[str], test: Collection[str]
) -> list[Run]:
    """One run, or one for each repeat where rows have several splits, as the VNC files do."""
    if set(map(split_name, train)) & set(map(split_name, test)):
        raise UsageError("--train-split and --test-split name the same rows")
    keys, runs = _keys(rows), []
    for repeat, view in enumerate(_repeats(rows) if column == "split" else [rows]):
        sides = require_rows(view, column, train, "train"), require_rows(view, column, test, "test")
        runs.append(_apart(repeat, *sides, keys))
    return runs


def require_rows(
    rows: Sequence[Labelled], column: str, names: Collection[str], side: str
) -> list[int]:
    if chosen := rows_in(rows, column, names):
        return chosen
    values = sorted({str(row.cells[column]) for row in rows if column in row.cells})
    raise UsageError(
        f"no row has {' or '.join(names)} in the column `{column}`"
        + (f", which holds {', '.join(values[:8])}" if values else ", for there is no such column")
        + f". Set --split-column or --{side}-split, or choose another --protocol"
    )


def _repeats(rows: Sequence[Labelled]) -> list[Sequence[Labelled]]:
    sides = [s if isinstance(s := row.cells.get("splits"), dict) else {} for row in rows]
    return [
        [
            row._replace(cells={"split": own.get(name, "")}) if own else row
            for row, own in zip(rows, sides, strict=True)
        ]
        for name in sorted({name for own in sides for name in own})
    ] or [rows]


def k_folds(rows: Sequence[Labelled], folds: int, seed: int) -> list[Run]:
    """Each idiom's two classes are dealt evenly over the folds."""
    order = np.random.default_rng(seed).permutation(len(rows)).tolist()
    order.sort(key=lambda i: (rows[i].example.idiomatic, rows[i].example.use.idiom))
    return _rotated(rows, [order[fold::folds] for fold in range(folds)])


def held_out_idioms(rows: Sequence[Labelled], folds: int, seed: int) -> list[Run]:
    """Folds of whole idioms."""
    groups = list(_by_idiom(rows).values())
    if len(groups) < 2:
        raise UsageError("--protocol idioms needs the labels of two idioms or more")
    order = np.random.default_rng(seed).permutation(len(groups))
    return _rotated(rows, [[i for g in order[f::folds] for i in groups[g]] for f in range(folds)])


def balanced_samples(
    rows: Sequence[Labelled], repeats: int, seed: int, size: int | None = None
) -> list[Run]:
    """The 2016 protocol: for each idiom, as many examples of each class, and the rest as test.

    A fifth of the rarer class stays for the test. Since the training set must keep its size,
    a row that shares a sentence with it is withheld from the test instead.
    """
    groups, keys, runs = _by_idiom(rows), _keys(rows), []
    sizes = by_own_names(TRAIN_SIZES, list(groups))
    for idiom, members in groups.items():
        classes = [[i for i in members if rows[i].example.idiomatic == c] for c in (True, False)]
        if (rarer := min(map(len, classes))) < LEAST_PER_CLASS:
            continue
        count = min(int(size or sizes.get(idiom, USUAL_TRAIN_SIZE)), rarer * 4 // 5)
        for repeat in range(repeats):
            random = np.random.default_rng([seed, repeat, crc32(encode(idiom))])
            train = sorted(i for own in classes for i in random.permutation(own)[:count].tolist())
            test = _unshared(members, train, keys)
            runs.append(Run(repeat, train, test, len(members) - len(train) - len(test)))
    if not runs:
        raise UsageError(
            f"the 2016 protocol needs an idiom with {LEAST_PER_CLASS} rows of each class, and no "
            "idiom has them. Label more, or use --protocol folds"
        )
    return runs


def _by_idiom(rows: Sequence[Labelled]) -> dict[str, list[int]]:
    groups = defaultdict(list)
    for index, row in enumerate(rows):
        groups[row.example.use.idiom].append(index)
    return dict(sorted(groups.items()))


def _keys(rows: Sequence[Labelled]) -> list[set[str]]:
    return [text_keys(row.example.use.text) for row in rows]


def _unshared(candidates: Iterable[int], others: list[int], keys: list[set[str]]) -> list[int]:
    taken = {key for index in others for key in keys[index]}
    return [index for index in candidates if taken.isdisjoint(keys[index])]


def _apart(repeat: int, train: list[int], test: list[int], keys: list[set[str]]) -> Run:
    kept = _unshared(train, test, keys)
    return Run(repeat, kept, test, len(train) - len(kept))


def _rotated(rows: Sequence[Labelled], folds: list[list[int]]) -> list[Run]:
    keys, every = _keys(rows), set(range(len(rows)))
    return [_apart(0, sorted(every.difference(f)), sorted(f), keys) for f in folds if f]
