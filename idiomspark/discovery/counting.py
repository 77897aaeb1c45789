"""Counts pairs. Uses are dealt into buckets by their pair, and each bucket is counted by itself.

A bucket has every use of its pairs, so it can drop repeated sentences, count documents and draw
a sample, all exactly, wherever in the corpus the uses were.
"""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from idiomspark.discovery.block import TaggedBlock, scrambled
from idiomspark.discovery.pairs import SHAPE_SHIFT, Pairs
from idiomspark.discovery.phrases import PATTERNS
from idiomspark.text.ragged import ranges
from idiomspark.text.tokens import Keys

SAMPLE = 16  # uses of each pair
RECORD = np.dtype([("pair", "<i8"), ("sentence", "<u4"), ("document", "<u4"), ("pattern", "u1")])
PATTERN_COLUMNS = [f"pattern_{number + 1}" for number in range(PATTERNS)]
COUNTS = pa.schema(
    [(name, pa.int64()) for name in ("pair", "shape", "frequency", "documents")]
    + [(name, pa.int64()) for name in PATTERN_COLUMNS]
    + [("sample", pa.list_(pa.int64()))]
)


def records_of(block: TaggedBlock, pairs: Pairs) -> np.ndarray:
    records = np.empty(len(pairs.pair), RECORD)
    records["pair"], records["pattern"] = pairs.pair, pairs.pattern
    records["sentence"] = block.sentences_of(pairs.noun)
    records["document"] = block.documents_of(pairs.noun)
    return records


def use_keys(records: np.ndarray) -> Keys:
    """Tells a use from any other but its repeats in one document."""
    place = records["sentence"].astype(np.uint64) << np.uint64(32) | records["document"]
    return scrambled(scrambled(records["pair"].view(np.uint64)) + place)


def bucket_of(pairs: np.ndarray, buckets: int) -> np.ndarray:
    return (scrambled(pairs.view(np.uint64)) % np.uint64(buckets)).astype(np.uint16)


def dealt(records: np.ndarray, buckets: int) -> Iterator[tuple[int, bytes]]:
    numbers = bucket_of(records["pair"], buckets)
    ordered = records.take(np.argsort(numbers, kind="stable"))
    parts = np.split(ordered, np.cumsum(np.bincount(numbers)))
    return ((number, part.tobytes()) for number, part in enumerate(parts) if len(part))


def count_bucket(records: np.ndarray, min_count: int) -> pa.Table:
    """A row of COUNTS for each pair. Those of `min_count` uses get a sample, as `use_keys`."""
    pairs, which = np.unique(records["pair"], return_inverse=True)
    sentences = which << 32 | records["sentence"]
    order = np.argsort(sentences)
    firsts = np.flatnonzero(np.diff(sentences[order], prepend=-1))
    # Of a sentence's repeats the lowest document's counts, in whatever order they came.
    lowest = records["document"].astype(np.int64) << 8 | records["pattern"]
    lowest = np.minimum.reduceat(lowest[order], firsts)
    which, records = which[order[firsts]], records.take(order[firsts])
    records["document"], records["pattern"] = lowest >> 8, lowest & 255

    frequency = np.bincount(which)
    places = np.sort(which << 32 | records["document"])
    documents = np.bincount(places[np.diff(places, prepend=-1) != 0] >> 32)
    cells = which * PATTERNS + records["pattern"] - 1
    patterns = np.bincount(cells, minlength=len(pairs) * PATTERNS).reshape(-1, PATTERNS)
    # A pair's uses stand in the order of their sentences' hashes, so the first are a fair sample.
    sizes = np.minimum(frequency, SAMPLE) * (frequency >= min_count)
    drawn = use_keys(records.take(ranges(np.cumsum(frequency) - frequency, sizes)))
    sample = pa.ListArray.from_arrays(np.r_[0, np.cumsum(sizes)], drawn.view(np.int64))
    columns = [pairs, pairs >> SHAPE_SHIFT, frequency, documents, *patterns.T.copy(), sample]
    return pa.table(columns, schema=COUNTS)


def sample_keys(counts: pa.Table) -> Keys:
    return np.array(counts["sample"].combine_chunks().flatten()).view(np.uint64)
