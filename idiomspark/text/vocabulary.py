"""A hash table from 64-bit keys to row numbers that answers a whole array at a time."""

import numpy as np

from idiomspark.kernels import kernel
from idiomspark.text.normalise import Indices
from idiomspark.text.tokens import Keys


class KeyIndex:
    """Row i is `keys[i]`, the first if it repeats. An absent key gets row `len(keys)`."""

    def __init__(self, keys: Keys) -> None:
        self.absent = len(keys)
        bits = max(4, (6 * len(keys)).bit_length())
        self._shift = np.uint64(64 - bits)
        self._keys = np.append(keys, np.uint64(0))
        # Linear probing, laid out in one pass: a key sits at its slot or just after the key
        # before it. The spare slots at the end stand in for wrapping around.
        slots = (keys >> self._shift).view(np.int64)
        order = np.argsort(slots, kind="stable")
        steps = np.arange(len(keys))
        places = np.maximum.accumulate(slots[order] - steps) + steps
        self._rows = np.full(max(1 << bits, places.max(initial=0) + 1) + 1, self.absent, np.int32)
        self._rows[places] = order

    def rows(self, keys: Keys) -> Indices:
        return _look_up(
            np.require(keys, np.uint64, ["C", "W"]), self._shift, self._rows, self._keys
        )


@kernel(compile_after=300_000)
def _look_up(keys: Keys, shift: np.uint64, slots: np.ndarray, stored: Keys) -> Indices:
    absent, rows = len(stored) - 1, np.empty(len(keys), np.intp)
    for item in range(len(keys)):  # a pass without branches waits for many slots at once
        rows[item] = slots[keys[item] >> shift]
    for item in range(len(keys)):
        row = rows[item]
        if (stored[row] != keys[item]) & (row != absent):
            slot = np.intp(keys[item] >> shift)
            while row != absent and stored[row] != keys[item]:
                slot += 1
                row = slots[slot]
            rows[item] = row
    return rows
