"""A batch of uses as token arrays, which is what every method works from."""

from collections.abc import Iterator
from copy import copy
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from idiomspark.records import DOCUMENT_BREAK
from idiomspark.text.normalise import Indices
from idiomspark.text.ragged import ranges, weighted_sums
from idiomspark.text.tokens import encode, tokenize
from idiomspark.text.uses import UseArrays, Uses
from idiomspark.vectors.table import Vectors

_SLOTS = ("someone", "something", "somebody", "one")


class Bags(NamedTuple):
    """Rows of the vector table, use after use."""

    rows: Indices
    sizes: Indices

    @property
    def owners(self) -> Indices:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)


class Contexts:
    """Use i has the tokens `begin[i]:end[i]`, and its idiom is at `first[i]:after[i]`.

    `names[idiom[i]]` is its idiom. `key`, `row` and `lead` describe the tokens: see
    `Tokens` and `Vectors`. A document break stands on both sides of every use.
    """

    def __init__(self, uses: Uses, vectors: Vectors) -> None:
        self.vectors = vectors
        self._hold(UseArrays.of(uses).apart())
        self.names = self.uses.names
        self.key, self.lead, self._start, self._raw = self.uses.tokens
        self.row = vectors.index.rows(self.key)
        self._read_names()
        self._find_context_words()

    def _hold(self, uses: UseArrays) -> None:
        self.uses, self.idiom = uses, uses.idiom
        self.begin, self.first, self.after, self.end = uses.windows

    def _read_names(self) -> None:
        tokens = tokenize(b"".join(encode(name) + DOCUMENT_BREAK for name in self.names))
        is_break = tokens.lead == DOCUMENT_BREAK[0]
        owners = np.cumsum(is_break)[~is_break]
        rows = self.vectors.index.rows(tokens.key[~is_break])
        self.name_words = Bags(rows, np.bincount(owners, minlength=len(self.names)))

    @cached_property
    def sigma(self) -> np.ndarray:
        """σ, the unit-length sum of the vectors of each idiom's content words."""
        rows, owners, vectors = self.name_words.rows, self.name_words.owners, self.vectors
        content = vectors.is_content[rows]
        has_content = np.bincount(owners[content], minlength=len(self.names)) > 0
        # "have" is a function word, but it is the verb of "have a word".
        opens = np.diff(owners, prepend=-1) > 0
        verb = opens & np.isin(vectors.classes[rows], (ord("x"), ord("g")))
        counted = (content | verb | ~has_content[owners]) & ~np.isin(rows, vectors.rows(_SLOTS))
        sizes = np.bincount(owners[counted], minlength=len(self.names))
        sums = weighted_sums(vectors.matrix, rows[counted], np.ones(sizes.sum()), sizes)
        return sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-12)

    def _find_context_words(self) -> None:
        """Marks the content words, less the idiom's own; a modifier inside it is context."""
        self.is_context = self.vectors.is_content.take(self.row)
        sizes = self.after - self.first
        inside = ranges(self.first, sizes)
        width = len(self.vectors.classes)
        own = np.isin(
            np.repeat(self.idiom, sizes) * width + self.row[inside],
            self.name_words.owners * width + self.name_words.rows,
        )
        self.is_context[inside[own]] = False
        self.is_context[self.first[sizes > 0]] = self.is_context[self.after[sizes > 0] - 1] = False
        self._context_tokens = np.flatnonzero(self.is_context)
        self._context_rows = self.row[self._context_tokens]
        self._bag = np.searchsorted(self._context_tokens, [self.begin, self.end])

    def __len__(self) -> int:
        return len(self.idiom)

    def take(self, indices: Indices) -> "Contexts":
        """Some of the uses; the token arrays are shared."""
        part = copy(self)
        part.sigma = self.sigma  # computed once, for all parts
        part.__dict__.pop("bags", None)
        part._hold(self.uses.take(indices))
        part._bag = self._bag[:, indices]
        return part

    def by_idiom(self) -> Iterator[tuple[str, Indices]]:
        order = np.argsort(self.idiom, kind="stable")
        numbers, starts = np.unique(self.idiom[order], return_index=True)
        groups = np.split(order, starts[1:])
        return zip((self.names[number] for number in numbers), groups, strict=False)

    @cached_property
    def bags(self) -> Bags:
        """The content words of each whole text, in order, without the idiom's own."""
        sizes = self._bag[1] - self._bag[0]
        return Bags(self._context_rows.take(ranges(self._bag[0], sizes)), sizes)

    def capital(self, tokens: Indices) -> NDArray[np.bool_]:
        return self._raw[self._start[tokens]] - np.uint8(ord("A")) < 26

    def hyphen_before(self, tokens: Indices) -> NDArray[np.bool_]:
        return self._raw[self._start[tokens] - 1] == ord("-")
