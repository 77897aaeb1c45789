"""Fits the sense chooser on uses whose sense is known."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from idiomspark.classifiers.fast.classifier import extract_all, smoothed_idf
from idiomspark.classifiers.fast.features import Features
from idiomspark.classifiers.linear import Linear, fit_linear
from idiomspark.classifiers.senses.candidates import Candidates, design_of, meaning_vectors, unit
from idiomspark.classifiers.senses.chooser import Centroids, SenseChooser, reduce_features
from idiomspark.lexicon.entries import Sense
from idiomspark.records import Example, Use
from idiomspark.storage.manifests import Arrays
from idiomspark.vectors.table import Vectors

_STRENGTH = 0.15
_RIDGE = 30.0  # times the mean squared length of a topic vector
_DIMENSIONS = 192  # of the centroids
_LEAST_SPREAD = 1e-3  # so that the axes fit in float16
_ENCODER_WEIGHTS = np.arange(0.0, 40.0, 0.5)
_BIAS_CUE, _RANK = 0, -1  # the columns that tell how common a sense is


class SenseExample(NamedTuple):
    use: Use
    rank: int  # of its sense, from 0
    natural: bool  # drawn from a corpus, and so evidence of how common the sense is


def fit_words(
    examples: Sequence[SenseExample],
    single: Sequence[tuple[Use, Sense]],
    candidates: Candidates,
    vectors: Vectors,
) -> Arrays:
    """`single` are uses of idioms with one sense. They teach what contexts a meaning has."""
    others = [Example(use, True) for use, _ in single]
    idf = smoothed_idf(others, vectors)
    meanings = meaning_vectors([sense for _, sense in single], vectors)
    projection = _ridge(extract_all(others, vectors, idf), meanings - meanings.mean(axis=0))
    seen = extract_all([Example(example.use, True) for example in examples], vectors, idf)
    pairs = candidates.pairs([example.use.idiom for example in examples])
    design = design_of(seen, candidates, pairs, projection)
    chosen = pairs.rank == np.array([example.rank for example in examples])[pairs.use]
    written = ~np.array([example.natural for example in examples])[pairs.use]
    design.cues[written, _BIAS_CUE] = design.shared[written, _RANK] = 0
    even_odds = -np.log(pairs.sizes[pairs.use] - 1)
    # The shared weights go first and alone, since they are all that an unknown sense gets.
    blind = design._replace(cues=0 * design.cues, idiom=0 * design.idiom, local=0 * design.local)
    shared = fit_linear(blind, chosen, even_odds, 1.0)
    own = design._replace(shared=0 * design.shared)
    linear: Linear = shared.plus(
        fit_linear(own, chosen, even_odds + shared.logits(design), _STRENGTH)
    )
    return linear.arrays | {"idf": idf, "projection": projection}


def _ridge(seen: Features, targets: np.ndarray) -> np.ndarray:
    from sklearn.linear_model import Ridge

    penalty = _RIDGE * np.vecdot(seen.topic, seen.topic).mean()
    return Ridge(penalty).fit(seen.topic, targets).coef_.astype(np.float32)


def fit_centroids(
    examples: Sequence[SenseExample], features: np.ndarray, candidates: Candidates
) -> Arrays:
    """The axes are those along which one idiom's uses differ, since only those part its senses."""
    idioms = np.unique([example.use.idiom for example in examples], return_inverse=True)[1]
    mean, spread = features.mean(axis=0), features.std(axis=0) + _LEAST_SPREAD
    standard = (features - mean) / spread
    within = standard - _group_means(standard, idioms)[idioms]
    directions = np.linalg.eigh(within.T @ within)[1][:, ::-1][:, :_DIMENSIONS]
    axes = (directions.T / spread).astype(np.float16)
    keys = candidates.keys[[candidates.spans[e.use.idiom][e.rank] for e in examples]]
    senses, groups = np.unique(keys, return_inverse=True)
    centroids = unit(_group_means(reduce_features(features, mean, axes), groups))
    return {"mean": mean, "axes": axes, "senses": senses, "centroids": centroids.astype(np.float16)}


def encoder_weight(
    chooser: SenseChooser,
    centroids: Centroids,
    examples: Sequence[SenseExample],
    features: np.ndarray,
) -> np.ndarray:
    """The weight of the cosines that makes `examples` likeliest. Neither part has seen them."""
    uses, ranks = [example.use for example in examples], [example.rank for example in examples]
    pairs = chooser.candidates.pairs([use.idiom for use in uses])
    by_words = chooser.by_words(uses)[pairs.use, pairs.rank]
    cosines = centroids.cosines(features, chooser.candidates.keys[pairs.sense], pairs)
    fits = [
        pairs.table(by_words + w * cosines)[np.arange(len(uses)), ranks].sum()
        for w in _ENCODER_WEIGHTS
    ]
    return _ENCODER_WEIGHTS[[np.argmax(fits)]]


def _group_means(rows: np.ndarray, groups: np.ndarray) -> np.ndarray:
    sums = np.zeros((groups.max() + 1, rows.shape[1]), np.float32)
    np.add.at(sums, groups, rows)
    return sums / np.bincount(groups)[:, None].astype(np.float32)
