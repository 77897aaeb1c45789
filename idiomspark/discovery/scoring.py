"""Combines a candidate's measures into the probability that a lexicon would have it."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from idiomspark.classifiers.fast.network import Network, fit_network
from idiomspark.classifiers.learner import Floats, Labels
from idiomspark.discovery.measures import Measures, count_measures
from idiomspark.discovery.totals import Totals
from idiomspark.storage.builtin import data_path
from idiomspark.storage.manifests import (
    Arrays,
    pack_strings,
    read_arrays,
    read_manifest,
    unpack_strings,
    write_arrays,
    write_manifest,
)

FORMAT, VERSION = "idiomspark discovery scorer", 1
SHORTLIST, SCORE = "shortlist", "score"  # the first needs nothing but a pair's counts
# In standard deviations. A corpus of another size has measures beyond any that were fitted on.
_FURTHEST = 4


class Scorer(NamedTuple):
    """A small network over the standardised measures."""

    arrays: Arrays

    def logits(self, measures: Measures) -> Floats:
        return Network(self.arrays).logits(_inputs(self.arrays, measures))

    def logits_of_counts(self, totals: Totals, counts: pa.Table) -> Floats:
        return self.logits(count_measures(counts, totals))

    def save(self, folder: Path, name: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        content = {"checksum": write_arrays(folder / f"{name}.npz", self.arrays)}
        write_manifest(folder / f"{name}.json", FORMAT, VERSION, content)


def load_scorer(name: str, folder: Path | None = None) -> Scorer:
    folder = folder or data_path("discovery")
    manifest = read_manifest(folder / f"{name}.json", FORMAT, VERSION)
    return Scorer(read_arrays(folder / f"{name}.npz", manifest["checksum"]))


def fit_scorer(measures: Measures, is_idiom: Labels, folds: np.ndarray) -> tuple[Scorer, Floats]:
    """Also returns the logits out of fold."""
    columns = np.column_stack([*measures.values()])
    arrays = {
        "measures": pack_strings([*measures]),
        "means": columns.mean(axis=0),
        "deviations": np.maximum(columns.std(axis=0), 1e-6),
    }
    network, held_out = fit_network(_inputs(arrays, measures), is_idiom, folds)
    return Scorer(arrays | network.arrays), held_out


def _inputs(arrays: Arrays, measures: Measures) -> np.ndarray:
    columns = np.column_stack([measures[name] for name in unpack_strings(arrays["measures"])])
    standard = (columns - arrays["means"]) / arrays["deviations"]
    return standard.clip(-_FURTHEST, _FURTHEST).astype(np.float32)
