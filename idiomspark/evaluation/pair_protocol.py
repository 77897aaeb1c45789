"""The 2015 paper's protocol: settings from development pairs, figures from test pairs."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from idiomspark.errors import UsageError
from idiomspark.evaluation.pair_report import Scored, write_report
from idiomspark.labels import pair_files
from idiomspark.lexicon.entries import Lexicon
from idiomspark.lexicon.files import load_lexicon
from idiomspark.paraphrase.methods import (
    METHODS,
    builtin_settings,
    features_of,
    method_module,
    tune,
)
from idiomspark.paraphrase.similarity import MethodContext
from idiomspark.records import Definition, ParallelMap, serial_map
from idiomspark.vectors.table import Vectors


def evaluate_pairs(
    paths: Sequence[str | Path],
    methods: Sequence[str] | None,
    folder: Path,
    *,
    vectors: Vectors | None,
    definitions: Lexicon | str | Path | None = None,
    encoder: str | None = None,
    parallel_map: ParallelMap = serial_map,
) -> dict[str, Any]:
    """Writes tables, `report.md` and a plot into `folder`; returns what `run.json` should hold.

    No methods, or "all", means all but `best`. `definitions` adds to the texts that idf is
    counted on, and supplies definitions that the files lack. Without development pairs, the
    built-in settings are used. The result has `counts`, and `results` with a row for each method.
    """
    names = _expand(methods or ["all"])
    if isinstance(definitions, str | Path):
        definitions = load_lexicon(definitions)
    development, test = pair_files.read_splits(paths, definitions or load_lexicon())
    if not test:
        raise UsageError(
            f"{paths[0]}: holds development pairs; add a file of test pairs to --pairs"
        )
    labels = pair_files.labels_of(test, "test")
    tuning = pair_files.labels_of(development, "development") if development else None
    known = (Definition(e.idiom, e.definition) for e in definitions or () if e.definition)
    texts = pair_files.collection([*development, *test], known)
    positions = pair_files.positions([*development, *test], texts)
    context = MethodContext(vectors, encoder, parallel_map)
    scored = {name: _score(texts, positions, tuning, context, name) for name in names}
    tuned_on = {frozenset((pair.first, pair.second)) for pair in development}
    counts = {
        "definitions": len(texts),
        "development_pairs": len(development),
        "test_pairs": len(test),
        "test_paraphrases": int(labels.sum()),
        "test_pairs_in_development": sum(
            frozenset((pair.first, pair.second)) in tuned_on for pair in test
        ),
    }
    return {
        "counts": counts,
        "results": write_report(folder, test, scored, counts),
        "fitted": {name: asdict(scored[name].settings) for name in names},
    }


def _expand(methods: Sequence[str]) -> list[str]:
    plain = [method for method in METHODS if method != "best"]
    names = [name for method in methods for name in (plain if method == "all" else [method])]
    for name in names:
        method_module(name)  # refuses an unknown name before any work is done
    return list(dict.fromkeys(names))


def _score(
    definitions: Sequence[Definition],
    positions: np.ndarray,
    tuning: np.ndarray | None,
    context: MethodContext,
    method: str,
) -> Scored:
    """`positions` begins with the development pairs, whose labels are `tuning`."""
    pairs = features_of(method, definitions, context).pairs(*positions)
    if tuning is None:
        settings = builtin_settings(method)
    else:
        settings, pairs = tune(method, pairs[: len(tuning)], tuning), pairs[len(tuning) :]
    return Scored(settings, settings.scores(pairs))
