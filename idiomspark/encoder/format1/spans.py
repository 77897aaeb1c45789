"""A format 1 encoder at work: for each use, a logit of idiomatic and a vector."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from idiomspark.encoder.base import EncoderFiles
from idiomspark.encoder.format1.graph import build_graph
from idiomspark.encoder.format1.pieces import PieceCutter, pooling
from idiomspark.encoder.format1.weights import apply_delta, check_base, read_weights
from idiomspark.encoder.onnx_encoder import start_session
from idiomspark.encoder.protocol import Encoded
from idiomspark.records import Use
from idiomspark.storage.manifests import Arrays


class Format1Encoder:
    """Built once on the driver. A copy needs neither the network nor the base model's files."""

    def __init__(self, files: EncoderFiles, delta: Arrays) -> None:
        weights = read_weights(files)
        check_base(weights, files.tokenizer, delta)
        self._graph = build_graph(apply_delta(weights, delta))
        self._words = weights["words"].astype(np.float16)
        self._tokenizer = files.tokenizer
        self.width = 4 * self._words.shape[1]  # span and context, at the top and middle layers

    def encode(self, uses: Sequence[Use]) -> Encoded:
        logit, features = np.empty(len(uses)), np.empty((len(uses), self.width), np.float32)
        # One use at a time: int8 scales come from the whole input, so a batch would leak.
        for row, use in enumerate(uses):
            ids, marks = self._cutter.cut(use)
            words = self._words[ids].astype(np.float32)
            feed = {"words": words[None], "marks": marks[None], "pooling": pooling(marks)}
            features[row], (logit[row],) = self._session.run(["features", "logit"], feed)
        return Encoded(logit, features)

    def __getstate__(self) -> dict[str, Any]:
        return {name: vars(self)[name] for name in ("_graph", "_words", "_tokenizer", "width")}

    @cached_property
    def _cutter(self) -> PieceCutter:
        return PieceCutter(self._tokenizer)

    @cached_property
    def _session(self) -> Any:
        return start_session(self._graph)
