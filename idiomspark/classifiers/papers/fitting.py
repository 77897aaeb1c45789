"""Fits a per-idiom method: statistics by partition, summed, then a curve fitted out of fold."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple
from zlib import crc32

import numpy as np

from idiomspark.classifiers.calibration import fit_curve
from idiomspark.classifiers.contexts import Contexts
from idiomspark.classifiers.learner import Floats, Labels, Learner
from idiomspark.classifiers.papers.per_idiom import POOLED, Margins, PerIdiom
from idiomspark.records import Example, ParallelMap, serial_map
from idiomspark.storage.manifests import Arrays
from idiomspark.text.tokens import encode
from idiomspark.vectors.table import Vectors

LEAST_EXAMPLES = 5  # of each class, for a state of the idiom's own
FOLDS = 5
PARTITION_ROWS = 2000  # fixed, so that sums do not depend on the number of cores
POOLED_CURVE_ROWS = 1500


class Group(NamedTuple):
    statistics: Arrays  # of all its examples
    examples: list[Example]  # those that its curve is fitted on
    counts: np.ndarray
    earlier: Arrays | None  # the base model's state


def fit_per_idiom(
    learner: Learner,
    examples: Sequence[Example],
    vectors: Vectors,
    base: PerIdiom | None = None,
    parallel_map: ParallelMap = serial_map,
) -> tuple[PerIdiom, Margins]:
    """Also returns the examples' margins, out of fold, where an idiom has its own state."""
    members: dict[str, list[int]] = defaultdict(list)
    for index, example in enumerate(examples):
        members[example.use.idiom].append(index)
    states = {name: base.stored(name) for name in base.groups} if base else {}
    labels = labels_of(examples)
    own = {
        name: indices
        for name, indices in sorted(members.items())
        if name in states or np.bincount(labels[indices], minlength=2).min() >= LEAST_EXAMPLES
    }
    ordered = sorted(examples, key=lambda example: example.use.idiom)
    partitions = [ordered[i : i + PARTITION_ROWS] for i in range(0, len(ordered), PARTITION_ROWS)]
    parts: dict[str, list[Arrays]] = defaultdict(list)
    for summary in parallel_map(partial(_summarise, learner, vectors, set(own)), partitions):
        for name, statistics in summary.items():
            parts[name].append(statistics)

    chosen = {name: [examples[index] for index in indices] for name, indices in own.items()}
    chosen[POOLED] = sorted(examples, key=_draw)[:POOLED_CURVE_ROWS]
    groups = [
        Group(
            learner.merge(parts.pop(name)),
            rows,
            np.bincount(labels[own[name]] if name in own else labels, minlength=2),
            states.get(name),
        )
        for name, rows in chosen.items()
    ]
    held_out = Margins.blank(len(examples))
    fitted = parallel_map(partial(_finish, learner, vectors), groups)
    for name, (state, margins) in zip(chosen, fitted, strict=True):
        states[name] = state
        if name in own:
            held_out.fill(own[name], margins, state["curve"])
            held_out.own[own[name]] = True
    return PerIdiom.of(learner, states), held_out


def labels_of(examples: Sequence[Example]) -> Labels:
    return np.array([example.idiomatic for example in examples], bool)


def contexts_of(examples: Sequence[Example], vectors: Vectors) -> Contexts:
    return Contexts([example.use for example in examples], vectors)


def folds_of(examples: Sequence[Example], folds: int = FOLDS) -> np.ndarray:
    """Deals each idiom's classes evenly over the folds, whatever the order of the examples."""
    keys = [(e.use.idiom, e.idiomatic, _draw(e)) for e in examples]
    dealt: dict[tuple[str, bool, int], int] = {}
    for key in sorted(keys):
        dealt.setdefault(key, len(dealt) % folds)  # a repeated text stays in one fold
    return np.array([dealt[key] for key in keys], np.intp)


def _draw(example: Example) -> int:
    return crc32(encode(example.use.text))


def _summarise(
    learner: Learner, vectors: Vectors, own: set[str], examples: list[Example]
) -> dict[str, Arrays]:
    contexts, labels = contexts_of(examples, vectors), labels_of(examples)
    summary = {POOLED: learner.statistics(contexts, labels)}
    for name, indices in contexts.by_idiom():
        if name in own:
            summary[name] = learner.statistics(contexts.take(indices), labels[indices])
    return summary


def _finish(learner: Learner, vectors: Vectors, group: Group) -> tuple[Arrays, Floats]:
    earlier = [group.earlier] if group.earlier else []
    contexts, labels = contexts_of(group.examples, vectors), labels_of(group.examples)
    folds = folds_of(group.examples)
    members = [np.flatnonzero(folds == fold) for fold in np.unique(folds)]
    parts = [learner.statistics(contexts.take(indices), labels[indices]) for indices in members]
    margins = np.zeros(len(labels))
    for fold, indices in enumerate(members):
        if earlier or len(set(np.delete(labels, indices))) == 2:
            state = learner.fit(learner.merge([*earlier, *parts[:fold], *parts[fold + 1 :]]))
            margins[indices] = learner.margins(state, contexts.take(indices))
    curve, counts = fit_curve(margins, labels), group.counts
    if group.earlier:
        before = group.earlier["examples"]
        curve = np.average([group.earlier["curve"], curve], 0, [before.sum(), counts.sum()])
        counts = counts + before
    state = learner.fit(learner.merge([*earlier, group.statistics]))
    return state | {"curve": curve, "examples": counts}, margins
