"""`fast`: the 2016 paper's two margins, the match's form, its neighbours and its topic."""

from collections.abc import Mapping, Sequence

import numpy as np

from idiomspark.classifiers.calibration import fit_curve
from idiomspark.classifiers.contexts import Contexts
from idiomspark.classifiers.fast import features
from idiomspark.classifiers.fast.features import NUMBERS, Features, extract, mix
from idiomspark.classifiers.fast.network import Network, fit_network
from idiomspark.classifiers.learner import Floats, Labels
from idiomspark.classifiers.linear import Design, Linear, fit_linear
from idiomspark.classifiers.papers.fitting import contexts_of, folds_of, labels_of
from idiomspark.classifiers.papers.per_idiom import Margins
from idiomspark.records import Example
from idiomspark.storage.manifests import Arrays
from idiomspark.text.tokens import Keys
from idiomspark.text.vocabulary import KeyIndex
from idiomspark.vectors.table import Vectors

_FOLDS = 4
_STRENGTH = 0.3
_MANY_EXAMPLES = 10_000  # from here, a cue must occur twice and one fold is enough to calibrate
_ROWS_AT_ONCE = 4096
_MOST_EVIDENCE = 4  # of one of the paper's margins, in log odds
_NUMBER_SCALE = 0.5  # once for the weights that all idioms share, twice for an idiom's own
_OWN_BIAS = 2.0  # the scale of the bias that only balanced examples have
# How freely added labels move the weights of the sentence, the wider window and the margins.
# Users' texts are often whole windows, of which a model fitted on sentences has seen few.
_ADDED_FREEDOM = (1, 2, 4)


class Fast:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.linear, self.network = Linear(arrays), Network(arrays)
        self._labelled = KeyIndex(arrays["labelled_idioms"])
        self._with_prior = KeyIndex(arrays.get("prior_idioms", np.zeros(0, np.uint64)))
        self._priors = np.append(arrays.get("priors", ()), 0.0)

    def logits(self, contexts: Contexts, margins: Sequence[Margins]) -> Floats:
        seen = extract(contexts, self.arrays["idf"])
        design = _design(seen, self.network.logits(seen.dense), margins)
        unseen = self.label_counts(contexts.names).sum(axis=1)[contexts.idiom] == 0
        shift = np.where(unseen, self.arrays.get("unseen_shift", 0.0), 0.0)
        return self.linear.logits(design) + self.offsets(seen.idiom) + shift

    def offsets(self, idioms: Keys) -> Floats:
        """The log odds of each idiom before anything of a use is seen."""
        return self.arrays["intercept"] + self._priors[self._with_prior.rows(idioms)]

    def label_counts(self, names: Sequence[str]) -> np.ndarray:
        """How many literal and idiomatic examples each idiom was fitted on."""
        rows = self._labelled.rows(features.idiom_keys(names))
        return np.pad(self.arrays["label_counts"], ((0, 1), (0, 0)))[rows]


def _design(seen: Features, network: Floats, margins: Sequence[Margins]) -> Design:
    evidence = [
        np.where(m.own, m.evidence, 0).clip(-_MOST_EVIDENCE, _MOST_EVIDENCE) for m in margins
    ]
    numbers = np.column_stack([network, *evidence, seen.dense[:, -NUMBERS:]]).astype(np.float32)
    numbers *= _NUMBER_SCALE
    local = np.hstack([seen.topic, numbers[:, : 1 + len(margins)] * _NUMBER_SCALE])
    return Design(seen.cues, seen.cue_values, seen.idiom, local, numbers)


def fit_fast(
    examples: Sequence[Example],
    vectors: Vectors,
    margins: Sequence[Margins],
    balanced: Labels | None = None,
    priors: Mapping[str, float] | None = None,
) -> tuple[Fast, Floats]:
    """Also returns the logits out of fold, NaN in folds that were not needed.

    `margins` are out of fold. `balanced` marks examples written in equal numbers for both
    classes, which say nothing of how common each is; they get a bias of their own.
    `priors` are log odds that the other examples of an idiom start from.
    """
    labels, folds = labels_of(examples), folds_of(examples, _FOLDS)
    balanced = np.zeros(len(labels), bool) if balanced is None else balanced
    idf = smoothed_idf(examples, vectors)
    seen = extract_all(examples, vectors, idf)
    network, network_logits = fit_network(seen.dense, labels, folds)
    design = _design(seen, network_logits, margins)
    own_biases = np.stack([mix(1, seen.idiom), mix(2, np.ones_like(seen.idiom))], axis=1)
    design = design._replace(
        cues=np.hstack([design.cues, own_biases * balanced[:, None]]),
        cue_values=np.r_[design.cue_values, _OWN_BIAS, _OWN_BIAS],
    )
    many = len(labels) >= _MANY_EXAMPLES
    priors = priors or {}
    offsets = np.array([priors.get(example.use.idiom, 0.0) for example in examples]) * ~balanced
    linear, held_out = _cross_fit(design, labels, offsets, folds, many)
    natural = np.isfinite(held_out) & ~balanced
    slope, intercept = fit_curve(held_out[natural], labels[natural])
    arrays = {"idf": idf, "intercept": np.array([intercept]), **_count_labels(seen, labels)}
    arrays["prior_idioms"] = features.idiom_keys(list(priors))
    arrays["priors"] = slope * np.array(list(priors.values()), np.float32)
    fast = Fast(arrays | network.arrays | linear.scaled(slope).arrays)
    return fast, slope * held_out + intercept


def extend_fast(
    base: Fast, examples: Sequence[Example], vectors: Vectors, margins: Sequence[Margins]
) -> tuple[Fast, Floats]:
    """Adjusts the labelled idioms' own weights. Every other idiom is decided as before."""
    labels = labels_of(examples)
    seen = extract_all(examples, vectors, base.arrays["idf"])
    design = _design(seen, base.network.logits(seen.dense), margins)
    before = base.linear.logits(design) + base.offsets(seen.idiom)
    own = slice(len(design.cue_values) // 2, None)
    widths = [vectors.dimensions, vectors.dimensions, 1 + len(margins)]
    freedom = np.repeat(_ADDED_FREEDOM, widths).astype(np.float32)
    design = design._replace(
        cues=design.cues[:, own],
        cue_values=design.cue_values[own],
        local=design.local * freedom,
        shared=design.shared * 0,
    )
    change, held_out = _cross_fit(design, labels, before, folds_of(examples, _FOLDS), False)
    change = Linear(change.arrays | {"idiom_weights": change.arrays["idiom_weights"] * freedom})
    counts = _count_labels(seen, labels, base.arrays)
    return Fast(base.arrays | counts | base.linear.plus(change).arrays), held_out


def _cross_fit(
    design: Design, labels: Labels, offset: Floats, folds: np.ndarray, many: bool
) -> tuple[Linear, Floats]:
    def fit(rows: np.ndarray) -> Linear:
        return fit_linear(design.take(rows), labels[rows], offset[rows], _STRENGTH, 1 + many)

    held_out = np.full(len(labels), np.nan)
    for fold in np.unique(folds)[: 1 if many else None]:
        rows = folds == fold
        held_out[rows] = offset[rows] + (0 if rows.all() else fit(~rows).logits(design.take(rows)))
    return fit(np.arange(len(labels))), held_out


def _batches(examples: Sequence[Example]) -> list[Sequence[Example]]:
    return [examples[i : i + _ROWS_AT_ONCE] for i in range(0, len(examples), _ROWS_AT_ONCE)]


def smoothed_idf(examples: Sequence[Example], vectors: Vectors) -> np.ndarray:
    """Smoothed, and scaled so that the rarest words weigh about one."""
    width = len(vectors.classes)
    frequency = np.zeros(width)
    for batch in _batches(examples):
        bags = contexts_of(batch, vectors).bags
        frequency += np.bincount(np.unique(bags.owners * width + bags.rows) % width, None, width)
    idf = np.log((len(examples) + 10) / (frequency + 5))
    return (1.3 * idf / idf.max()).astype(np.float32)


def extract_all(examples: Sequence[Example], vectors: Vectors, idf: np.ndarray) -> Features:
    parts = [extract(contexts_of(batch, vectors), idf) for batch in _batches(examples)]
    per_use = ("cues", "idiom", "topic", "dense")
    return parts[0]._replace(**{f: np.concatenate([getattr(p, f) for p in parts]) for f in per_use})


def _count_labels(seen: Features, labels: Labels, earlier: Arrays | None = None) -> Arrays:
    idioms, counts = seen.idiom, np.stack([~labels, labels], axis=1).astype(np.int32)
    if earlier:
        idioms = np.r_[idioms, earlier["labelled_idioms"]]
        counts = np.r_[counts, earlier["label_counts"]]
    distinct, places = np.unique(idioms, return_inverse=True)
    totals = np.zeros((len(distinct), 2), np.int32)
    np.add.at(totals, places, counts)
    return {"labelled_idioms": distinct, "label_counts": totals}
