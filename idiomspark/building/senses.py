"""Fits the built-in sense chooser."""

from collections.abc import Mapping, Sequence

import numpy as np

from idiomspark.building.training_data import CORPUS, DEV, TAUGHT, TEST, Row
from idiomspark.classifiers.senses.candidates import Candidates
from idiomspark.classifiers.senses.chooser import WORD_WEIGHTS, Centroids, SenseChooser
from idiomspark.classifiers.senses.fitting import (
    SenseExample,
    encoder_weight,
    fit_centroids,
    fit_words,
)
from idiomspark.encoder.protocol import SpanEncoder
from idiomspark.lexicon.entries import Lexicon
from idiomspark.storage.manifests import Arrays
from idiomspark.vectors.table import Vectors

_LEAST_CUE_WEIGHT = 0.01


def candidates_of(lexicon: Lexicon, vectors: Vectors) -> Candidates:
    entries = [entry for entry in lexicon if len(entry.senses) > 1]
    return Candidates.of(entries, entries, vectors)


def sense_examples(rows: Sequence[Row], candidates: Candidates) -> list[SenseExample]:
    return [
        SenseExample(row.use, row.sense - 1, row.origin == CORPUS)
        for row in rows
        if row.sense and row.use.idiom in candidates.spans
    ]


def fit_senses(
    rows: Sequence[Row], lexicon: Lexicon, vectors: Vectors, encoders: Mapping[str, SpanEncoder]
) -> dict[str, Arrays]:
    """`encoders` go by their adapters' checksums. The dev rows tell how far to trust each."""
    candidates = candidates_of(lexicon, vectors)
    only_sense = {entry.idiom: entry.senses[0] for entry in lexicon if len(entry.senses) == 1}
    rows = [row for row in rows if row.idiomatic and row.split != TEST and row.origin != TAUGHT]
    single = [(row.use, only_sense[row.use.idiom]) for row in rows if row.use.idiom in only_sense]
    train = sense_examples([row for row in rows if row.split != DEV], candidates)
    dev = sense_examples([row for row in rows if row.split == DEV], candidates)
    parts = {WORD_WEIGHTS: _small(fit_words(train + dev, single, candidates, vectors))}
    if encoders:
        chooser = SenseChooser(candidates, vectors, fit_words(train, single, candidates, vectors))
    for name, encoder in encoders.items():
        features = encoder.encode([example.use for example in train + dev]).features
        centroids = Centroids(fit_centroids(train, features[: len(train)], candidates))
        weight = encoder_weight(chooser, centroids, dev, features[len(train) :])
        parts[name] = fit_centroids(train + dev, features, candidates) | {"weight": weight}
    return parts


def _small(weights: Arrays) -> Arrays:
    kept = np.abs(weights["cue_weights"]) >= _LEAST_CUE_WEIGHT
    return weights | {
        "cues": weights["cues"][kept],
        "cue_weights": weights["cue_weights"][kept].astype(np.float16),
        "idiom_weights": weights["idiom_weights"].astype(np.float16),
    }
