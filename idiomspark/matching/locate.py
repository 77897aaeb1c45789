"""Finds a given idiom in a given text, as labelled examples need."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from idiomspark.lexicon.entries import Entry, Lexicon
from idiomspark.matching.matcher import MARGIN, Matcher
from idiomspark.matching.matches import without_overlaps
from idiomspark.records import DOCUMENT_BREAK
from idiomspark.text.tokens import encode, tokenize

_TEXTS_AT_ONCE = 5000


def locate(
    texts: Sequence[str], entries: Sequence[Entry], source: str
) -> list[list[tuple[int, int]]]:
    """The spans of `entries[i]` in `texts[i]`, in code points, whatever other idiom overlaps."""
    numbers = {entry: number for number, entry in enumerate(dict.fromkeys(entries))}
    # The idiom is known to be there, so the caution that its rating calls for is not needed.
    matcher = Matcher(Lexicon((replace(entry, literal=None) for entry in numbers), source))
    spans: list[list[tuple[int, int]]] = [[] for _ in texts]
    for offset in range(0, len(texts), _TEXTS_AT_ONCE):
        encoded = [encode(text) for text in texts[offset : offset + _TEXTS_AT_ONCE]]
        data = DOCUMENT_BREAK.join([b""] * MARGIN + encoded + [b""] * MARGIN)
        begins = np.cumsum([MARGIN, *(len(text) + 1 for text in encoded)])
        tokens = tokenize(data)
        owners = np.searchsorted(begins, tokens.start, side="right") - 1
        matches = matcher.find(data, tokens)
        wanted = np.array([numbers[entry] for entry in entries[offset : offset + len(encoded)]])
        matches = without_overlaps(matches.where(matches.entry == wanted[owners[matches.first]]))
        for first, last in sorted(zip(matches.first.tolist(), matches.last.tolist(), strict=True)):
            owner = owners[first]
            ends = tokens.start[first], tokens.end[last]
            start, end = (len(data[begins[owner] : end].decode(errors="replace")) for end in ends)
            spans[offset + owner].append((start, end))
    return spans
