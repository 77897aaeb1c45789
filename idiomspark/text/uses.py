"""Many uses as arrays, with their tokens: the form in which a scan hands them to a classifier."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from idiomspark.records import DOCUMENT_BREAK, Use
from idiomspark.text.normalise import Bytes, Indices
from idiomspark.text.ragged import ranges, starts_of
from idiomspark.text.tokens import Keys, encode, tokenize


class TokenRun(NamedTuple):
    """Tokens as `Tokens` describes them, in any order. The first is a document break."""

    key: Keys
    lead: Bytes
    start: Indices  # in `raw`
    raw: Bytes

    def take(self, tokens: Indices) -> "TokenRun":
        return TokenRun(
            self.key.take(tokens), self.lead.take(tokens), self.start.take(tokens), self.raw
        )


class Windows(NamedTuple):
    """Use i has the tokens `begin[i]:end[i]`, and its idiom is at `first[i]:after[i]`."""

    begin: Indices
    first: Indices
    after: Indices
    end: Indices

    def take(self, indices: Indices | slice) -> "Windows":
        return Windows(*(column[indices] for column in self))

    def apart(self, tokens: TokenRun) -> tuple[TokenRun, "Windows"]:
        """A copy of each window's tokens, with a document break on both sides of it."""
        sizes = self.end - self.begin + 1
        breaks = starts_of(sizes)
        chosen = np.append(ranges(self.begin - 1, sizes), 0)
        chosen[breaks] = 0
        shift = breaks + 1 - self.begin
        return tokens.take(chosen), Windows(*(column + shift for column in self))


@dataclass(frozen=True)
class UseArrays:
    """Use i is `names[idiom[i]]`, at the code points `start[i]:end[i]` of `texts[text[i]]`.

    Windows may overlap in `tokens`, until they are set `apart`.
    """

    names: Sequence[str]
    idiom: Indices
    texts: Sequence[str]
    text: Indices
    start: Indices
    end: Indices
    tokens: TokenRun
    windows: Windows

    @classmethod
    def of(cls, uses: "Uses") -> "UseArrays":
        if isinstance(uses, UseArrays):
            return uses
        numbers: dict[str, int] = {}
        idiom = np.array([numbers.setdefault(use.idiom, len(numbers)) for use in uses], np.intp)
        start, end = np.array([(use.start, use.end) for use in uses], np.intp).reshape(-1, 2).T
        texts = [use.text for use in uses]
        return cls(list(numbers), idiom, texts, np.arange(len(uses)), start, end, *_tokenized(uses))

    def __len__(self) -> int:
        return len(self.idiom)

    def __getitem__(self, index: int) -> Use:
        name, text = self.names[self.idiom[index]], self.texts[self.text[index]]
        return Use(name, text, int(self.start[index]), int(self.end[index]))

    def __iter__(self) -> Iterator[Use]:
        return map(self.__getitem__, range(len(self)))

    @property
    def idioms(self) -> list[str]:
        return [self.names[number] for number in self.idiom.tolist()]

    def take(self, indices: Indices | slice) -> "UseArrays":
        per_use = {name: getattr(self, name)[indices] for name in ("idiom", "text", "start", "end")}
        return replace(self, windows=self.windows.take(indices), **per_use)

    def apart(self) -> "UseArrays":
        """With tokens of its own for each use, and no name that is not needed."""
        tokens, windows = self.windows.apart(self.tokens)
        needed, idiom = np.unique(self.idiom, return_inverse=True)
        names = [self.names[number] for number in needed.tolist()]
        return replace(self, names=names, idiom=idiom, tokens=tokens, windows=windows)


Uses = Sequence[Use] | UseArrays


def in_batches(uses: Uses, size: int) -> Iterator[UseArrays]:
    for first in range(0, len(uses), size):
        batch = slice(first, first + size)
        yield uses.take(batch) if isinstance(uses, UseArrays) else UseArrays.of(uses[batch])


def _tokenized(uses: Sequence[Use]) -> tuple[TokenRun, Windows]:
    texts = [encode(use.text) for use in uses]
    data = DOCUMENT_BREAK.join([b"", *texts, b""])
    tokens = tokenize(data)
    sizes = np.fromiter(map(len, texts), np.intp, len(texts))
    offsets = starts_of(sizes + 1) + 1
    start, end = np.array(list(map(_byte_span, uses, texts)), np.intp).reshape(-1, 2).T + offsets
    first = np.searchsorted(tokens.end, start, side="right")
    windows = Windows(
        np.searchsorted(tokens.start, offsets),
        first,
        np.maximum(np.searchsorted(tokens.start, end), first),
        np.searchsorted(tokens.start, offsets + sizes),
    )
    return TokenRun(tokens.key, tokens.lead, tokens.start, np.frombuffer(data, np.uint8)), windows


def _byte_span(use: Use, encoded: bytes) -> tuple[int, int]:
    if len(encoded) == len(use.text):
        return use.start, use.end
    start = len(encode(use.text[: use.start]))
    return start, start + len(encode(use.text[use.start : use.end]))
