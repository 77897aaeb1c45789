"""Makes the built-in word vectors: each word through the encoder alone, then PCA."""

import json
from collections.abc import Iterable

import numpy as np

from idiomspark.encoder.base import EncoderFiles, sentence_vectors
from idiomspark.text.english import morphology
from idiomspark.vectors.table import Vectors

DIMENSIONS = 128
_COMMON_WORDS = 10_000  # the encoder's list is roughly in order of frequency


def distil(files: EncoderFiles, extra_words: Iterable[str]) -> Vectors:
    """Vectors for the encoder's whole words, the commoner ones' inflections and `extra_words`."""
    pieces = json.loads(files.tokenizer)["model"]["vocab"]
    whole = [word for word in sorted(pieces, key=pieces.get) if word.isascii() and word.isalpha()]
    rows = morphology.table().rows
    cells = (cell for w in whole for part in ("noun", "verb") for cell in rows[part].get(w, []))
    inflected = {form for cell in cells for form in cell.split("/")}
    others = sorted(word for word in inflected.union(extra_words) if word.isalpha())
    words = list(dict.fromkeys([*whole, *others]))
    matrix = sentence_vectors(words, files)
    matrix -= matrix[:_COMMON_WORDS].mean(axis=0)
    axes = np.linalg.svd(matrix[:_COMMON_WORDS], full_matrices=False)[2][:DIMENSIONS]
    matrix = matrix @ axes.T
    return Vectors.of(words, matrix / np.linalg.norm(matrix, axis=1, keepdims=True), quantise=True)
