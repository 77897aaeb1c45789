"""`best`: `fast`, and then a small transformer for the uses where that helps."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from idiomspark.classifiers.fast.features import idiom_keys
from idiomspark.classifiers.learner import Floats
from idiomspark.classifiers.linear import Design, Linear, fit_linear
from idiomspark.classifiers.papers.fitting import labels_of
from idiomspark.records import Example, ParallelMap, Use, serial_map
from idiomspark.storage.manifests import Arrays

if TYPE_CHECKING:
    from idiomspark.encoder.spans import SpanEncoder

# The encoder is asked where `fast`'s logit is nearer to zero than this. The second limit holds
# for an idiom with fewer than FEW_LABELS of either class, the third for one with fewer in all.
LIMITS = (2.0, 2.5, 4.0)
FEW_LABELS = 3
_UNSEEN_TRUST = 0.75  # how much `fast` counts for an idiom without any label
_DELTA = "delta."
_USES_PER_TASK = 256
_STRENGTH, _BIAS, _SPAN_VECTOR = 0.3, 1.5, 12.0
_LOGIT_SCALE = 0.25
_COMMON = 0.4  # how freely the labelled idioms' weights move together, against each on its own
# With many labels, `fast` and an idiom's own weights learn the same, so `fast` should count less.
_DISCOUNT, _HALFWAY_LABELS = 0.5, 6


def delta_of(part: Arrays) -> Arrays:
    """The fine-tuned weights of a model's `best`. The built-in model's lie beside it."""
    from idiomspark.encoder.delta import load_delta

    own = {f.removeprefix(_DELTA): array for f, array in part.items() if f.startswith(_DELTA)}
    return own or load_delta()


def with_delta(part: Arrays, delta: Arrays) -> Arrays:
    return part | {_DELTA + field: array for field, array in delta.items()}


def load_encoder(part: Arrays, name: str | None) -> "SpanEncoder":
    from idiomspark.encoder.base import load_encoder_files

    files = load_encoder_files(name)  # first, since it tells of a missing extra
    from idiomspark.encoder.spans import SpanEncoder

    return SpanEncoder(files, delta_of(part))


def needs_encoder(fast_logits: Floats, label_counts: np.ndarray) -> np.ndarray:
    scarcity = (label_counts.min(axis=1) < FEW_LABELS).astype(int)
    scarcity += label_counts.sum(axis=1) < FEW_LABELS
    return np.abs(fast_logits) < np.take(LIMITS, scarcity)


def best_logits(
    head: Linear,
    encoder: "SpanEncoder",
    uses: Sequence[Use],
    fast: Floats,
    label_counts: np.ndarray,
) -> Floats:
    fast = np.where(label_counts.any(axis=1), fast, _UNSEEN_TRUST * fast)
    return head.logits(_design(uses, fast, *encoder.encode(uses)))


def fit_head(
    start: Linear | None,
    encoder: "SpanEncoder",
    examples: Sequence[Example],
    fast_logits: Floats,
    parallel_map: ParallelMap = serial_map,
) -> Linear:
    """Adds the labelled idioms' own weights to `start`; without one, weighs the two logits.

    `fast_logits` are out of fold, and the encoder must not have been fine-tuned on the examples.
    """
    uses = [example.use for example in examples]
    batches = [uses[i : i + _USES_PER_TASK] for i in range(0, len(uses), _USES_PER_TASK)]
    encoded = parallel_map(partial(type(encoder).encode, encoder), batches)
    design = _design(uses, fast_logits, *map(np.concatenate, zip(*encoded, strict=True)))
    if start is None:
        blind = design._replace(
            cues=design.cues * 0, idiom=design.idiom * 0, local=design.local * 0
        )
        return fit_linear(blind, labels_of(examples), 0.0, 1.0)
    start = start.plus(_discount(start, design))
    design, offset = design._replace(shared=design.local * _COMMON), start.logits(design)
    change = dict(fit_linear(design, labels_of(examples), offset, _STRENGTH).arrays)
    # What the labelled idioms have in common goes into the weights of each, and of no other.
    change["idiom_weights"] = change["idiom_weights"] + _COMMON * change["shared_weights"]
    change["shared_weights"] = 0 * start.arrays["shared_weights"]
    return start.plus(Linear(change))


def _discount(start: Linear, design: Design) -> Linear:
    """Weights that lessen `fast`'s say, for the idioms that get their first labels."""
    new = design.idiom[~np.isin(design.idiom, start.arrays["idioms"])]
    idioms, counts = np.unique(new, return_counts=True)
    weights = np.zeros((len(idioms), design.local.shape[1]), np.float32)
    share = _DISCOUNT * counts / (counts + _HALFWAY_LABELS)
    weights[:, -2] = -share * start.arrays["shared_weights"][0] / _LOGIT_SCALE
    return Linear(start.scaled(0).arrays | {"idioms": idioms, "idiom_weights": weights})


def _design(uses: Sequence[Use], fast: Floats, logit: Floats, vectors: np.ndarray) -> Design:
    idiom = idiom_keys([use.idiom for use in uses])
    unit = vectors / np.sqrt(np.vecdot(vectors, vectors))[:, None]
    shared = np.column_stack([fast, logit, np.ones(len(uses))]).astype(np.float32)
    local = np.hstack([_SPAN_VECTOR * unit, shared[:, :2] * _LOGIT_SCALE])
    return Design(idiom[:, None], np.array([_BIAS]), idiom, local, shared)
