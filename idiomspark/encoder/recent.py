"""Spares an encoder from reading a use twice, once for its label and once for its sense."""

from collections.abc import Sequence

import numpy as np

from idiomspark.encoder.protocol import Encoded, SpanEncoder
from idiomspark.records import Use

_KEPT = 4096  # uses; more than a batch of hits has


class RememberingEncoder:
    def __init__(self, encoder: SpanEncoder) -> None:
        self._encoder = encoder
        self._recent: dict[tuple[str, int, int], Encoded] = {}

    def __reduce__(self) -> tuple[type, tuple[SpanEncoder]]:
        return RememberingEncoder, (self._encoder,)

    def encode(self, uses: Sequence[Use]) -> Encoded:
        if not uses:
            return self._encoder.encode(uses)
        keys = [(use.text, use.start, use.end) for use in uses]
        known = dict(self._recent)
        if new := {key: use for key, use in zip(keys, uses, strict=True) if key not in known}:
            known |= zip(new, map(Encoded, *self._encoder.encode([*new.values()])), strict=True)
            self._recent = dict(list(known.items())[-_KEPT:])
        return Encoded(*map(np.array, zip(*(known[key] for key in keys), strict=True)))
