"""`best` and `large`: `fast`, an encoder where there is doubt, and a head that weighs both."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from idiomspark.classifiers.fast.features import idiom_keys
from idiomspark.classifiers.learner import Floats
from idiomspark.classifiers.linear import Design, Linear, fit_linear
from idiomspark.classifiers.papers.fitting import labels_of
from idiomspark.encoder.protocol import Encoded, SpanEncoder
from idiomspark.records import Example, ParallelMap, Use, serial_map
from idiomspark.storage.manifests import Arrays

FEW_LABELS = 3
# A head's own settings. These values are those of model format 1, which stored none.
_FORMAT_1 = {
    # The encoder is asked where `fast`'s logit is nearer to zero than this. The second limit is
    # for an idiom with fewer than FEW_LABELS of either class, the third for one with fewer in all.
    "limits": np.array([2.0, 2.5, 4.0]),
    "fast_cap": np.array([np.inf]),  # on `fast`'s logit, so that it cannot outvote the encoder
}
_UNSEEN_TRUST = 0.75  # how much `fast` counts for an idiom without any label
_USES_PER_TASK = 256
_STRENGTH = 0.3
# A feature's scale sets how freely its weight may grow.
_BIAS_SCALE, _VECTOR_SCALE, _LOGIT_SCALE = 1.5, 12.0, 0.25
_COMMON = 0.4  # how freely the labelled idioms' weights move together, against each on its own
# With many labels, `fast` and an idiom's own weights learn the same, so `fast` should count less.
_DISCOUNT, _HALFWAY_LABELS = 0.5, 6
_SHARED_FAST, _LOCAL_FAST = 0, -2  # where `fast`'s logit stands among a design's columns


class EncoderHead:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = _FORMAT_1 | arrays
        self._linear = Linear(arrays)

    @classmethod
    def weighing(
        cls, weights: Sequence[float], width: int, limits: Sequence[float], fast_cap: float
    ) -> "EncoderHead":
        """`weights` are for `fast`'s logit, the encoder's and one. No idiom has its own yet."""
        no_keys = np.zeros(0, np.uint64)
        arrays: Arrays = {
            "cues": no_keys,
            "cue_weights": np.zeros(0, np.float32),
            "idioms": no_keys,
            "idiom_weights": np.zeros((0, width + 2), np.float32),
            "shared_weights": np.array(weights, np.float32),
            "limits": np.array(limits),
            "fast_cap": np.array([fast_cap]),
        }
        return cls(arrays)

    def in_doubt(self, fast: Floats, label_counts: np.ndarray) -> np.ndarray:
        scarcity = (label_counts.min(axis=1) < FEW_LABELS).astype(int)
        scarcity += label_counts.sum(axis=1) < FEW_LABELS
        return np.abs(fast) < self.arrays["limits"][scarcity]

    def logits(
        self, uses: Sequence[Use], fast: Floats, label_counts: np.ndarray, encoded: Encoded
    ) -> Floats:
        fast = np.where(label_counts.any(axis=1), fast, _UNSEEN_TRUST * fast)
        return self._linear.logits(self._design(uses, fast, encoded))

    def extended(
        self, examples: Sequence[Example], fast: Floats, encoded: Encoded
    ) -> "EncoderHead":
        """With weights of their own for the labelled idioms. `fast` is out of fold."""
        design = self._design([example.use for example in examples], fast, encoded)
        start = self._linear.plus(_discount(self._linear, design))
        design, offset = design._replace(shared=design.local * _COMMON), start.logits(design)
        change = dict(fit_linear(design, labels_of(examples), offset, _STRENGTH).arrays)
        # What the labelled idioms have in common goes into the weights of each, and of no other.
        change["idiom_weights"] = change["idiom_weights"] + _COMMON * change["shared_weights"]
        change["shared_weights"] = 0 * start.arrays["shared_weights"]
        return EncoderHead(self.arrays | start.plus(Linear(change)).arrays)

    def _design(self, uses: Sequence[Use], fast: Floats, encoded: Encoded) -> Design:
        idiom, vectors, cap = (
            idiom_keys([u.idiom for u in uses]),
            encoded.features,
            self.arrays["fast_cap"],
        )
        unit = vectors / np.sqrt(np.vecdot(vectors, vectors))[:, None]
        logits = np.column_stack([fast.clip(-cap, cap), encoded.logit]).astype(np.float32)
        local = np.hstack([_VECTOR_SCALE * unit, logits * _LOGIT_SCALE])
        shared = np.column_stack([logits, np.ones(len(uses), np.float32)])
        return Design(idiom[:, None], np.array([_BIAS_SCALE]), idiom, local, shared)


def encode_all(
    encoder: SpanEncoder, uses: Sequence[Use], parallel_map: ParallelMap = serial_map
) -> Encoded:
    batches = [uses[i : i + _USES_PER_TASK] for i in range(0, len(uses), _USES_PER_TASK)]
    encoded = parallel_map(partial(type(encoder).encode, encoder), batches)
    return Encoded(*map(np.concatenate, zip(*encoded, strict=True)))


def _discount(start: Linear, design: Design) -> Linear:
    """Lowers the weight of `fast` for the idioms that get their first labels."""
    new = design.idiom[~np.isin(design.idiom, start.arrays["idioms"])]
    idioms, counts = np.unique(new, return_counts=True)
    weights = np.zeros((len(idioms), design.local.shape[1]), np.float32)
    share = _DISCOUNT * counts / (counts + _HALFWAY_LABELS)
    weights[:, _LOCAL_FAST] = -share * start.arrays["shared_weights"][_SHARED_FAST] / _LOGIT_SCALE
    return Linear(start.scaled(0).arrays | {"idioms": idioms, "idiom_weights": weights})
