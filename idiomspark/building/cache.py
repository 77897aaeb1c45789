"""Keeps what an encoder said of each use, so that a rebuild that was stopped need not ask again."""

import pickle
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from idiomspark.encoder.protocol import Encoded, SpanEncoder
from idiomspark.records import Use
from idiomspark.storage.manifests import checksum

_USES_PER_FILE = 1024


class CachedEncoder:
    """`folder` must belong to this encoder alone."""

    def __init__(self, encoder: SpanEncoder, folder: Path) -> None:
        self._encoder, self._folder = encoder, folder
        self._known: dict[str, Encoded] = {}
        folder.mkdir(parents=True, exist_ok=True)
        for file in folder.glob("*.pickle"):
            self._known |= pickle.loads(file.read_bytes())

    def encode(self, uses: Sequence[Use]) -> Encoded:
        keys = [checksum(repr((use.text, use.start, use.end)).encode()) for use in uses]
        asked = list(
            {k: u for k, u in zip(keys, uses, strict=True) if k not in self._known}.items()
        )
        for at in range(0, len(asked), _USES_PER_FILE):
            names, batch = zip(*asked[at : at + _USES_PER_FILE], strict=True)
            new = dict(zip(names, map(Encoded, *self._encoder.encode(batch)), strict=True))
            draft = self._folder / f"{names[0]}.tmp"
            draft.write_bytes(pickle.dumps(new))
            draft.replace(draft.with_suffix(".pickle"))
            self._known |= new
        return Encoded(*map(np.array, zip(*(self._known[key] for key in keys), strict=True)))
