"""Training texts kept as sets of words, and their overlap with new contexts."""

from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np

from idiomspark.classifiers.contexts import Contexts
from idiomspark.classifiers.learner import Floats, Labels
from idiomspark.storage.manifests import Arrays
from idiomspark.text.normalise import SPACE, Indices
from idiomspark.text.ragged import ranges, starts_of
from idiomspark.text.tokens import Keys, encode

MAX_TEXTS = 300  # of each class; beyond that a fixed sample is kept
_REPEAT = np.uint64(0xD6E8FEB86659FD93)  # part of the model format


class WordSets(NamedTuple):
    """Word keys, use after use. No word needs a vector."""

    words: Keys
    sizes: Indices


def word_sets(
    contexts: Contexts, *, window: int | None, function_words: bool, repeats: bool
) -> WordSets:
    """The words within `window` words of each idiom, or all, without the idiom's own.

    With `repeats`, a word's second occurrence is a member of its own, and so on. The
    intersection of two such sets then counts a word as often as the poorer text has it.
    """
    sizes = contexts.end - contexts.begin
    tokens, owners = ranges(contexts.begin, sizes), np.repeat(np.arange(len(sizes)), sizes)
    is_word = contexts.lead[tokens] > SPACE
    tokens, owners = tokens[is_word], owners[is_word]
    before, after = tokens < contexts.first[owners], tokens >= contexts.after[owners]
    kept = before | after | contexts.is_context[tokens]
    if window is not None:
        counts = np.bincount(owners, minlength=len(sizes))
        place = np.arange(len(tokens)) - starts_of(counts)[owners]
        kept &= place >= np.bincount(owners, before, len(sizes))[owners] - window
        kept &= place < np.bincount(owners, ~after, len(sizes))[owners] + window
    if not function_words:
        vectors = contexts.vectors  # the stored classes carry a flag for function words
        kept &= (vectors.arrays["classes"] == vectors.classes)[contexts.row[tokens]]
    return _as_sets(contexts.key[tokens[kept]], owners[kept], len(sizes), repeats)


def _as_sets(words: Keys, owners: Indices, uses: int, repeats: bool) -> WordSets:
    order = np.lexsort((words, owners))
    words, owners = words[order], owners[order]
    is_new = np.ones(len(words), bool)
    is_new[1:] = (words[1:] != words[:-1]) | (owners[1:] != owners[:-1])
    if not repeats:
        return WordSets(words[is_new], np.bincount(owners[is_new], minlength=uses))
    earlier = np.arange(len(words)) - np.flatnonzero(is_new)[np.cumsum(is_new) - 1]
    return WordSets(words + earlier.astype(np.uint64) * _REPEAT, np.bincount(owners, None, uses))


def store(sets: WordSets, contexts: Contexts, idiomatic: Labels) -> Arrays:
    draw = np.array([crc32(encode(use.text)) for use in contexts.uses], np.intp)
    return sample([{**sets._asdict(), "idiomatic": idiomatic, "draw": draw}])


def sample(parts: Sequence[Arrays]) -> Arrays:
    """The parts' texts together; the sample does not depend on how they were divided."""
    words, sizes, idiomatic, draw = (
        np.concatenate([part[field] for part in parts])
        for field in ("words", "sizes", "idiomatic", "draw")
    )
    order = np.argsort(draw, kind="stable")
    kept = np.concatenate([order[idiomatic[order] == label][:MAX_TEXTS] for label in (0, 1)])
    return {
        "words": words[ranges(starts_of(sizes)[kept], sizes[kept])],
        "sizes": sizes[kept],
        "idiomatic": idiomatic[kept],
        "draw": draw[kept],
    }


def shared_words(state: Arrays, sets: WordSets) -> Floats:
    """The size of the intersection: a row for each set, a column for each stored text."""
    from scipy.sparse import csr_array

    distinct, columns = np.unique(np.concatenate([sets.words, state["words"]]), return_inverse=True)
    new, stored = (
        csr_array(
            (np.ones(len(own)), own, np.append(0, np.cumsum(sizes))), (len(sizes), len(distinct))
        )
        for own, sizes in zip(
            np.split(columns, [len(sets.words)]), (sets.sizes, state["sizes"]), strict=True
        )
    )
    return (new @ stored.T).toarray()
