"""What the classifiers ask of a fine-tuned encoder."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from idiomspark.records import Use


class Encoded(NamedTuple):
    logit: np.ndarray  # of idiomatic, for each use
    # The means over the match and over the rest, from a layer below the top, which keeps
    # little but the logit. Senses and a user's own labels are learnt on these.
    features: np.ndarray  # (uses, width), float32


class SpanEncoder(Protocol):
    """It can be pickled, and so be sent to executors."""

    def encode(self, uses: Sequence[Use]) -> Encoded: ...


def feature_layer(layers: int) -> int:
    return layers * 2 // 3
