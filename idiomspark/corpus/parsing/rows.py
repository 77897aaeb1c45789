"""Tab-separated lines as arrays of offsets. There is no quoting and no missing value."""

import numpy as np

from idiomspark.corpus.parsing.stretches import blank_controls, gather

_TAB, _NEWLINE, _RETURN, _SPACE = 9, 10, 13, 32
_NOT_A_DIGIT = 99
_DIGITS = np.array(
    [int(chr(c), 36) if bytes([c]).isalnum() else _NOT_A_DIGIT for c in range(256)], np.int8
)
_MOST_DIGITS = 12
_LARGE_BYTES = 32 << 20  # beyond this, offsets take half the memory, and are slower to index by


class Rows:
    """The lines of a block: `codes[starts[n]:ends[n]]` is line n, and has `widths[n]` cells."""

    def __init__(self, data: bytes) -> None:
        self.data = data if data.endswith(b"\n") else data + b"\n"
        self.codes = np.frombuffer(self.data, np.uint8)
        self._cuts = np.flatnonzero(self.codes - _TAB <= _NEWLINE - _TAB)
        if len(data) > _LARGE_BYTES:
            self._cuts = self._cuts.astype(np.int32)
        self._last = np.flatnonzero(self.codes.take(self._cuts) == _NEWLINE)
        self._last = self._last.astype(self._cuts.dtype, copy=False)
        self._first = np.insert(self._last[:-1] + 1, 0, 0)
        ends = self._cuts.take(self._last)
        self.starts = np.concatenate(([0], ends[:-1] + 1))
        self.ends = ends - (self.codes.take(ends - 1) == _RETURN)
        self.widths = self._last - self._first + 1

    def __len__(self) -> int:
        return len(self.starts)

    def line(self, row: int) -> bytes:
        return self.data[self.starts[row] : self.ends[row]]

    def column(self, number: int) -> tuple[np.ndarray, np.ndarray]:
        """Where one cell starts and ends in each line; empty in a line that is too short."""
        cut = self._first + number
        ends = np.minimum(self._cuts.take(cut, mode="clip"), self.ends)
        if number == 0:
            return self.starts, ends
        return np.minimum(self._cuts.take(cut - 1, mode="clip") + 1, ends), ends

    def numbers(self, starts: np.ndarray, ends: np.ndarray, base: int = 10) -> np.ndarray:
        """The cells as integers; -1 for any that is not one."""
        lengths = ends - starts
        bad = (lengths == 0) | (lengths > _MOST_DIGITS)
        values = np.zeros(len(starts), np.int64)
        for back in range(int(lengths[~bad].max(initial=0)), 0, -1):
            digits = _DIGITS.take(self.codes.take(ends - back, mode="clip")) * (lengths >= back)
            bad |= digits >= base
            values *= base
            values += digits
        values[bad] = -1
        return values

    def spaced(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The cells end to end, each with a space where its tab or line end was."""
        text = gather(self.codes, starts, ends - starts + 1)
        blank_controls(text)
        return text

    def starting_with(self, prefix: bytes, starts: np.ndarray | None = None) -> np.ndarray:
        """The numbers of the lines, or of the cells at `starts`, that begin with `prefix`."""
        starts = self.starts if starts is None else starts
        found = np.flatnonzero(self.codes.take(starts, mode="clip") == prefix[0])
        for step, byte in enumerate(prefix[1:], 1):
            found = found[self.codes.take(starts[found] + step, mode="clip") == byte]
        return found

    def containing(self, text: bytes) -> np.ndarray:
        """The numbers of the lines that hold `text`."""
        candidates = np.flatnonzero(self.codes == text[0])
        return (
            self.starts.searchsorted(candidates[self.starting_with(text, candidates)], "right") - 1
        )
