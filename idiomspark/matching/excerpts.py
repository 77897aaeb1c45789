"""Copies stretches of a block's text as a row shows them, straight into Arrow's layout."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from idiomspark.kernels import kernel, subroutine
from idiomspark.records import OMISSION, PARAGRAPH_BREAK, SENTENCE_BREAK
from idiomspark.text.normalise import Bytes, Indices

_LINE_END = PARAGRAPH_BREAK[0]
_SHOWN = np.arange(256, dtype=np.uint8)
_SHOWN[[SENTENCE_BREAK[0], OMISSION[0]]] = ord(" ")
_IS_BLANK = np.array([chr(point).isspace() for point in range(0x3001)])  # no later one is
_LONGEST_BLANK = 3  # bytes


class Strings(Sequence[str]):
    """UTF-8 end to end. String i is `data[bounds[i]:bounds[i + 1]]`."""

    def __init__(self, data: Bytes, bounds: np.ndarray) -> None:
        self._data, self._bounds = data.data, bounds

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Strings":
        encoded = [text.encode() for text in texts]
        bounds = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
        return cls(np.frombuffer(b"".join(encoded), np.uint8), bounds)

    def __len__(self) -> int:
        return len(self._bounds) - 1

    def __getitem__(self, index: Any) -> Any:
        return str(self._data[self._bounds[index] : self._bounds[index + 1]], "utf-8")

    def to_arrow(self) -> pa.Array:
        buffers = [None, pa.py_buffer(self._bounds), pa.py_buffer(self._data)]
        return pa.Array.from_buffers(pa.string(), len(self), buffers)


class Excerpts(NamedTuple):
    texts: Strings
    marks: Indices  # in code points of each text


def cut(raw: Bytes, start: Indices, mark: Indices, end: Indices) -> Excerpts:
    """Each `raw[start:end]` stripped, and with one bare line end between its paragraphs.

    `mark` is an offset in each, next to a visible character, whose new place is wanted.
    """
    data = np.empty((end - start).sum() + _LONGEST_BLANK, np.uint8)
    bounds, marks = _copy(data, raw, start, mark, end)
    return Excerpts(Strings(data[: bounds[-1]], bounds), marks)


@subroutine
def _blank_bytes(data: Bytes, at: int) -> int:
    """The length of the character that starts here, if it is white space, else 0."""
    point, size = np.intp(data[at]), 1
    if 0xC0 <= point < 0xE0:
        point, size = (point & 31) << 6 | np.intp(data[at + 1]) & 63, 2
    elif 0xE0 <= point < 0xF0:
        point = (point & 15) << 12 | (np.intp(data[at + 1]) & 63) << 6 | np.intp(data[at + 2]) & 63
        size = 3
    elif point >= 0x80:
        size = 0
    return size if point < len(_IS_BLANK) and _IS_BLANK[point] else 0


@subroutine
def _without_last_blanks(data: Bytes, floor: int, end: int) -> int:
    while end > floor:
        last = end - 1
        while data[last] & 0xC0 == 0x80:
            last -= 1
        if not _blank_bytes(data, last):
            break
        end = last
    return end


@kernel(compile_after=300_000)
def _copy(
    data: Bytes, raw: Bytes, starts: Indices, marks: Indices, ends: Indices
) -> tuple[np.ndarray, Indices]:
    bounds, places = np.zeros(len(starts) + 1, np.int32), np.zeros(len(starts), np.intp)
    filled = 0
    for item in range(len(starts)):
        floor, at, marked, at_line_start = filled, starts[item], filled, True
        for end in (marks[item], ends[item]):
            marked = filled
            while at < end:
                if at_line_start and _blank_bytes(raw, at):
                    at += _blank_bytes(raw, at)
                    continue
                while at < end and raw[at] != _LINE_END:
                    data[filled] = _SHOWN[raw[at]]
                    at, filled = at + 1, filled + 1
                at_line_start = at < end
                if at_line_start:
                    filled = _without_last_blanks(data, floor, filled)
                    data[filled] = _LINE_END
                    at, filled = at + 1, filled + 1
        bounds[item + 1] = filled = _without_last_blanks(data, floor, filled)
        characters = 0
        for byte in data[floor:marked]:
            characters += int(byte & 0xC0 != 0x80)
        places[item] = characters
    return bounds, places
