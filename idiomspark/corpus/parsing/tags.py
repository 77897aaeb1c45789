"""Separate tags from text with bit masks: one bit for each byte, 64 bytes to an operation."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiomspark.corpus.parsing.stretches import blank_controls

_CHUNK_BYTES = 1 << 20  # keeps the temporary arrays in the cache


class Scan(NamedTuple):
    text: np.ndarray  # all that lies between tags, and the < of each of `tags`
    tags: np.ndarray  # where the tags other than <w> and <c> start
    unclosed: int  # start tags less end tags


def scan(data: bytes, start: int, end: int) -> Scan | None:
    """Scan from the < at `start` to the one at `end`. None unless < and > take turns."""
    codes = np.frombuffer(data, np.uint8)
    texts, tags, unclosed = [codes[:0]], [np.empty(0, np.int64)], 0
    while start < end:
        stop = data.find(b"<", min(start + _CHUNK_BYTES, end))
        if (chunk := _scan_chunk(codes[start:stop])) is None:
            return None
        texts.append(chunk.text)
        tags.append(chunk.tags + start)
        start, unclosed = stop, unclosed + chunk.unclosed
    return Scan(np.concatenate(texts), np.concatenate(tags), unclosed)


def _scan_chunk(codes: np.ndarray) -> Scan | None:
    opens, closes, slash, space, w, c = (_where(codes, byte) for byte in b"<>/ wc")
    inside = _running_parity(opens | closes)  # from each < to just before its >
    if inside[-1] or (opens & ~inside).any() or (closes & inside).any():
        return None
    # <w> and <c> are nine tags in ten, and do nothing to the text.
    token = (w | c) & _next(space | closes)
    tags = opens & ~_next(token | (slash & _next(token)))
    text = _select(codes, ~(inside | closes) | tags)
    blank_controls(text)
    unclosed = _count(opens) - 2 * _count(opens & _next(slash)) - _count(slash & _next(closes))
    words = np.flatnonzero(tags != 0)
    bits = np.flatnonzero(_flags(tags[words]))
    return Scan(text, words[bits >> 6] * 64 + (bits & 63), unclosed)


def _where(codes: np.ndarray, byte: int) -> np.ndarray:
    """The mask of one byte value, with a spare word at the end."""
    packed = np.packbits(codes == byte, bitorder="little")
    words = np.zeros(len(packed) // 8 + 2, "<u8")
    words.view(np.uint8)[: len(packed)] = packed
    return words


def _select(codes: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """Arrow filters by a bit mask as it is, three times faster than NumPy does by flags."""
    values = pa.Array.from_buffers(pa.uint8(), len(codes), [None, pa.py_buffer(codes)])
    wanted = pa.Array.from_buffers(pa.bool_(), len(codes), [None, pa.py_buffer(mask)])
    chosen = pc.filter(values, wanted)
    return np.frombuffer(chosen.buffers()[1], np.uint8, len(chosen)).copy()


def _flags(mask: np.ndarray) -> np.ndarray:
    return np.unpackbits(mask.view(np.uint8), bitorder="little").view(bool)


def _count(mask: np.ndarray) -> int:
    return int(np.bitwise_count(mask).sum())


def _next(mask: np.ndarray) -> np.ndarray:
    """Set for each byte whose next byte is in `mask`."""
    shifted = mask >> 1
    shifted[:-1] |= mask[1:] << 63
    return shifted


def _running_parity(mask: np.ndarray) -> np.ndarray:
    """Set where an odd number of bits is set up to and including this one. Reuses `mask`."""
    for shift in (1, 2, 4, 8, 16, 32):
        mask ^= mask << shift
    mask[1:] ^= -np.bitwise_xor.accumulate(mask[:-1] >> 63)
    return mask
