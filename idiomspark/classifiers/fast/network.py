"""The part of `fast` that knows no idiom by name: a small network over word vectors."""

import warnings
from functools import cached_property

import numpy as np

from idiomspark.classifiers.learner import Floats, Labels
from idiomspark.storage.manifests import Arrays

_HIDDEN, _EPOCHS, _BATCH, _LEAST_STEPS = 64, 10, 256, 150
# Inputs and first-layer weights are whole numbers. Their products then sum exactly, in whatever
# order BLAS takes them, so a logit does not depend on the rest of the batch.
_INPUT_STEPS = 128
_FIELDS = ("hidden_weights", "hidden_scales", "hidden_biases", "output_weights", "output_bias")


class Network:
    """The mean of several one-layer networks, side by side in one layer."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = {field: arrays[field] for field in _FIELDS}

    @cached_property
    def _weights(self) -> np.ndarray:
        return self.arrays["hidden_weights"].astype(np.float32)

    def logits(self, inputs: np.ndarray) -> Floats:
        _, scales, biases, output_weights, output_bias = self.arrays.values()
        hidden = (np.rint(inputs * _INPUT_STEPS) @ self._weights) * scales + biases
        return np.vecdot(np.maximum(hidden, 0), output_weights) + output_bias


def fit_network(inputs: np.ndarray, idiomatic: Labels, folds: np.ndarray) -> tuple[Network, Floats]:
    """One member for each fold that it leaves out. Also returns the logits out of fold."""
    members, held_out = [], np.zeros(len(inputs))
    for fold in np.unique(folds).tolist():
        rest = folds != fold
        if len(set(idiomatic[rest])) == 2:
            members.append(_fit_member(inputs[rest], idiomatic[rest], fold))
            held_out[~rest] = Network(members[-1]).logits(inputs[~rest])
    members = members or [_fit_member(inputs, idiomatic, 0)]
    arrays = {field: np.hstack([member[field] for member in members]) for field in _FIELDS}
    arrays["output_weights"] /= len(members)
    arrays["output_bias"] = arrays["output_bias"].mean(keepdims=True)
    return Network(arrays), held_out


def _fit_member(inputs: np.ndarray, idiomatic: Labels, seed: int) -> Arrays:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    batch = min(_BATCH, len(inputs))
    member = MLPClassifier(
        (_HIDDEN,),
        alpha=0.03,
        batch_size=batch,
        learning_rate_init=2e-3,
        max_iter=max(_EPOCHS, min(3 * _EPOCHS, _LEAST_STEPS * batch // len(inputs))),
        random_state=seed,
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # stopping early is the regulariser
        member.fit(inputs, idiomatic)
    scales = np.maximum(np.abs(member.coefs_[0]).max(axis=0), 1e-9).astype(float) / 127
    values = (
        np.rint(member.coefs_[0] / scales).astype(np.int8),
        scales / _INPUT_STEPS,
        member.intercepts_[0].astype(float),
        member.coefs_[1][:, 0].astype(float),
        member.intercepts_[1].astype(float),
    )
    return dict(zip(_FIELDS, values, strict=True))
