"""The sense chooser. It belongs to the built-in lexicon, and so serves any model."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from idiomspark.classifiers.contexts import Contexts
from idiomspark.classifiers.fast.features import extract
from idiomspark.classifiers.linear import Linear
from idiomspark.classifiers.senses.candidates import Candidates, Pairs, design_of, unit
from idiomspark.encoder.protocol import SpanEncoder
from idiomspark.storage.manifests import (
    Arrays,
    read_arrays,
    read_manifest,
    write_arrays,
    write_manifest,
)
from idiomspark.text.normalise import Indices
from idiomspark.text.tokens import Keys
from idiomspark.text.uses import UseArrays, Uses, in_batches
from idiomspark.text.vocabulary import KeyIndex
from idiomspark.vectors.table import Vectors

FORMAT, VERSION, MANIFEST = "idiomspark senses", 1, "senses.json"
WORD_WEIGHTS = "words"  # the part that needs no encoder; the others are named by adapter checksum
_USES_AT_ONCE = 1024
_SURE = 0.97  # above this probability, the encoder is not asked


class Centroids:
    """Each sense's mean among an encoder's features, standardised and reduced."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self._index = KeyIndex(arrays["senses"])

    def cosines(self, features: np.ndarray, keys: Keys, pairs: Pairs) -> np.ndarray:
        """Zero for the pairs of a use that has a sense without a centroid."""
        reduced = reduce_features(features, self.arrays["mean"], self.arrays["axes"])
        rows = self._index.rows(keys)
        centroids = self.arrays["centroids"].take(rows, axis=0, mode="clip").astype(np.float32)
        complete = pairs.means((rows == self._index.absent).astype(float)) == 0
        return np.vecdot(reduced[pairs.use], centroids) * complete


def reduce_features(features: np.ndarray, mean: np.ndarray, axes: np.ndarray) -> np.ndarray:
    return unit(np.vecdot((features - mean)[:, None], axes.astype(np.float32)))


@dataclass
class SenseChooser:
    candidates: Candidates
    vectors: Vectors
    weights: Arrays
    centroids: Centroids | None = None
    encoder: SpanEncoder | None = None

    def choose(self, uses: Uses) -> Indices:
        """Each use's sense, from 0. Its idiom must be among the candidates."""
        batches = in_batches(uses, _USES_AT_ONCE)
        return np.concatenate([np.zeros(0, np.intp), *map(self._choose, batches)])

    def _choose(self, uses: UseArrays) -> Indices:
        table = self.by_words(uses)
        doubtful = np.flatnonzero(table.max(axis=1) < np.log(_SURE))
        if self.centroids and self.encoder and len(doubtful):
            asked = list(uses.take(doubtful))
            pairs = self.candidates.pairs([use.idiom for use in asked])
            features = self.encoder.encode(asked).features
            cosines = self.centroids.cosines(features, self.candidates.keys[pairs.sense], pairs)
            table[doubtful[pairs.use], pairs.rank] += self.centroids.arrays["weight"] * cosines
        return table.argmax(axis=1)

    def by_words(self, uses: Uses) -> np.ndarray:
        """The senses' log probabilities, from word vectors and neighbouring words alone."""
        contexts = Contexts(uses, self.vectors)
        pairs = self.candidates.pairs(contexts.uses.idioms)
        seen = extract(contexts, self.weights["idf"], dense=False)
        design = design_of(seen, self.candidates, pairs, self.weights["projection"])
        return pairs.table(self._linear.logits(design))

    @cached_property
    def _linear(self) -> Linear:
        return Linear(self.weights)


def save_parts(parts: dict[str, Arrays], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for stale in folder.glob("*.npz"):
        stale.unlink()
    sums = {name: write_arrays(folder / f"{name}.npz", arrays) for name, arrays in parts.items()}
    write_manifest(folder / MANIFEST, FORMAT, VERSION, {"parts": sums})


def load_part(folder: Path, name: str) -> Arrays:
    """Empty if there is no such part."""
    sums = read_manifest(folder / MANIFEST, FORMAT, VERSION)["parts"]
    return read_arrays(folder / f"{name}.npz", sums[name]) if name in sums else {}
