"""Cuts the sampled uses of the candidates out of a block, each with its sentence."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from idiomspark.discovery.block import TaggedBlock
from idiomspark.discovery.counting import records_of, use_keys
from idiomspark.discovery.pairs import find_pairs
from idiomspark.records import OMISSION, SENTENCE_BREAK
from idiomspark.text.normalise import QUESTION
from idiomspark.text.vocabulary import KeyIndex

_REACH = 20  # tokens on each side, in a sentence that is longer
_LONGEST_SIDE = 400  # bytes, for tokens that are no words
_MARKS_TO_SPACES = bytes.maketrans(SENTENCE_BREAK + OMISSION, b"  ")


class Sampled(NamedTuple):
    """A use. Its three texts, end to end, are its sentence."""

    pair: int
    key: int  # see `use_keys`
    pattern: int
    before: str
    words: str  # from the one word of the pair to the other
    after: str


SAMPLED = pa.schema(
    [
        (name, pa.int64() if kind is int else pa.string())
        for name, kind in Sampled.__annotations__.items()
    ]
)


def sampled_uses(block: TaggedBlock, wanted: KeyIndex) -> Iterator[Sampled]:
    pairs = find_pairs(block)
    keys = use_keys(records_of(block, pairs))
    chosen = np.flatnonzero(wanted.rows(keys) != wanted.absent)
    pairs, tokens = pairs.where(chosen), block.tokens
    first, last = np.minimum(pairs.word, pairs.noun), np.maximum(pairs.word, pairs.noun)
    opening, closing = block.sentence_edges(first)
    closing = np.minimum(closing - (tokens.lead[closing] > QUESTION), last + _REACH)
    opening = np.maximum(opening, first - _REACH)
    start, end = tokens.start[first], tokens.end[last]
    left = np.maximum(tokens.end[opening], start - _LONGEST_SIDE)
    right = np.minimum(tokens.end[closing], end + _LONGEST_SIDE)
    data = block.data.translate(_MARKS_TO_SPACES)
    columns = (pairs.pair, keys[chosen].view(np.int64), pairs.pattern, left, start, end, right)
    for pair, key, pattern, a, b, c, d in zip(*(c.tolist() for c in columns), strict=True):
        before, after = data[a:b].decode(errors="ignore"), data[c:d].decode(errors="ignore")
        yield Sampled(pair, key, pattern, before.lstrip(), data[b:c].decode(), after)
