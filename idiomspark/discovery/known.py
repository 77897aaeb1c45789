"""What a lexicon has already: the pairs in its wordings, and the entries that candidates are."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from idiomspark.discovery.block import TaggedBlock
from idiomspark.discovery.pairs import find_pairs
from idiomspark.discovery.words import Words
from idiomspark.lexicon.entries import Lexicon
from idiomspark.matching.hits import Block
from idiomspark.matching.matcher import Matcher
from idiomspark.records import Document
from idiomspark.text.tokens import encode

_CANDIDATES_AT_ONCE = 2000
_AGREEING_EXAMPLES = 2


class PhrasePairs(NamedTuple):
    phrase: np.ndarray  # the number of the phrase, or of the entry
    pair: np.ndarray


class Known(NamedTuple):
    idiom: str  # the entry's name
    is_whole: (
        bool  # False if it lacks a word of the pair, as "by the book" does of "go by the book"
    )


def pairs_in(phrases: Sequence[str], words: Words) -> PhrasePairs:
    """ "They" goes in front, so that a first word that can be a verb is read as one."""
    documents = [Document("", "", 0, encode(f"they {phrase}")) for phrase in phrases]
    block = TaggedBlock(documents, words)
    found = find_pairs(block)
    return PhrasePairs(block.places_of(found.noun), found.pair)


def lexicon_pairs(lexicon: Lexicon, words: Words) -> PhrasePairs:
    wordings = [(n, form) for n, e in enumerate(lexicon) for form in (e.idiom, *e.alternatives)]
    found = pairs_in([form for _, form in wordings], words)
    return found._replace(phrase=np.array([number for number, _ in wordings])[found.phrase])


def known_entries(judged: pa.Table, matcher: Matcher) -> list[Known | None]:
    """For each row of JUDGED, the entry that is found in its form, or else in its examples."""
    entries: list[Known | None] = []
    for batch in judged.select(["form", "examples"]).to_batches(_CANDIDATES_AT_ONCE):
        rows = batch.to_pylist()
        found = iter(_found([m for row in rows for m in (row["form"], *row["examples"])], matcher))
        for row in rows:
            in_form, in_examples = next(found), Counter(next(found) for _ in row["examples"])
            agreed = (k for k, count in in_examples.items() if k and count >= _AGREEING_EXAMPLES)
            choices = filter(None, (in_form, *agreed))
            entries.append(max(choices, key=lambda known: known.is_whole, default=None))
    return entries


def _found(marked: Sequence[dict], matcher: Matcher) -> list[Known | None]:
    """The entry whose match has the last word of each text's marked stretch."""
    block = Block([Document("", "", 0, encode(each["text"])) for each in marked])
    matches = matcher.find(block.data, block.tokens)
    start, end = block.tokens.start[matches.first], block.tokens.end[matches.last]
    texts = np.searchsorted(block.begins, start, "right") - 1
    start, end = start - block.begins[texts], end - block.begins[texts]
    found: list[Known | None] = [None] * len(marked)
    order = np.lexsort((-matches.entry, -start, end - start))  # the longest match comes last
    for text, entry, first, last in np.c_[texts, matches.entry, start, end][order].tolist():
        own, earlier = marked[text], found[text]
        own_start, own_end = (len(encode(own["text"][: own[edge]])) for edge in ("start", "end"))
        if first < own_end <= last and (first <= own_start or not (earlier and earlier.is_whole)):
            found[text] = Known(matcher.idioms[entry], first <= own_start)
    return found
