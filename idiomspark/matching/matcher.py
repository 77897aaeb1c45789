"""Finds a lexicon's idioms in tokenised text: scans, judges the gaps, then the surroundings."""

import gc
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol

import numpy as np

from idiomspark.lexicon.entries import Lexicon
from idiomspark.matching import variation as v
from idiomspark.matching.classes import Text, Vocabulary
from idiomspark.matching.compiling import Wording, compile_patterns, wordings_of
from idiomspark.matching.gaps import MAX_GAP
from idiomspark.matching.matches import Matches
from idiomspark.matching.scan import Scanner
from idiomspark.matching.spelling import Spelling
from idiomspark.matching.surroundings import MARGIN, Surroundings, is_chance
from idiomspark.matching.table import PatternTable
from idiomspark.matching.traits import traits_table
from idiomspark.text.english import wordclasses as wc
from idiomspark.text.normalise import Bytes, Indices
from idiomspark.text.ragged import ranges, starts_of
from idiomspark.text.tokens import Tokens

__all__ = ["MARGIN", "Finder", "Matcher"]

_REFUSED = 1 << 32  # in place of changes: the tokens cannot stand in their gap
_LETTER_BITS = 7
_MAX_VERDICTS = 200_000


class Finder(Protocol):
    idioms: list[str]

    def find(self, data: bytes, tokens: Tokens) -> Matches: ...


class Matcher:
    def __init__(
        self,
        lexicon: Lexicon,
        wordings: Sequence[Wording] | None = None,
        words: Collection[str] | None = None,
    ) -> None:
        """Given `wordings` and `words`, it looks for those alone, in texts made of these."""
        self.idioms = [entry.idiom for entry in lexicon]
        with _collector_paused():
            compiled = compile_patterns(lexicon, wordings or wordings_of(lexicon))
            self._table = PatternTable([each.pattern for each in compiled])
            self._traits = traits_table(compiled)
            del compiled
        self._scanner = Scanner(self._table)
        self._vocabulary = Vocabulary(self._table.forms, words)
        self._verdicts: dict[int, int] = {}

    def find(self, data: bytes, tokens: Tokens) -> Matches:
        """Every match, overlapping or not. `data` begins and ends with MARGIN document breaks."""
        text = self.read(data, tokens)
        matches = self.candidates(text)
        traits = self._traits[matches.pattern]
        around, spelling = Surroundings(matches, traits, text), Spelling(matches, text)
        hyphenated = spelling.has_hyphen()
        chance = is_chance(around, hyphenated) | spelling.is_part_of_a_word(hyphenated)

        changes = matches.changes & ~v.OWNER_FOLLOWS
        changes |= v.HYPHENATED * (hyphenated & ~traits.hyphenated)
        changes |= v.CASE * (traits.lower_case & spelling.has_capitals())
        # The object slot's filler is the subject: "was taken for a ride".
        is_participle = traits.opens_with_verb & around.before(wc.PARTICIPLE, distance=0)
        changes |= v.PASSIVE * (is_participle & around.preceded_by(wc.BE, wc.ADVERB + wc.NEGATION))
        # A determiner before the first word is no word of the pattern, but part of the match.
        is_owned = traits.determiner == ord(wc.POSSESSIVE)
        has_article = (traits.determiner != 0) & ~is_owned
        changes |= v.DETERMINER * (
            has_article & (text.classes[matches.first - 1] != traits.determiner)
        )
        extends = (is_owned & around.before(wc.POSSESSIVES)) | (
            has_article & around.before(wc.ARTICLES)
        )
        return matches._replace(first=matches.first - extends, changes=changes).where(~chance)

    def read(self, data: bytes, tokens: Tokens) -> Text:
        return self._vocabulary.read(data, tokens)

    def candidates(self, text: Text) -> Matches:
        """The places where a pattern's words stand in order, and its gaps are rightly filled."""
        table = self._table
        pattern, words = self._scanner.scan(text.forms, text.classes)
        size = table.sizes[pattern]
        starts = starts_of(size)
        elements = ranges(table.starts[pattern], size)
        lengths = np.diff(words, prepend=0) - 1
        lengths[starts] = 0
        by_word = self._gap_changes(table.gap[elements], words - lengths, lengths, text.classes)
        by_word |= table.word_changes(elements, text.forms[words])
        traits = self._traits[pattern]
        changes = traits.changes | np.bitwise_or.reduceat(by_word, starts)
        first, last = words[starts], words[starts + size - 1]
        matches = Matches(first, last, traits.entry, changes, traits.weak, pattern, size, words)
        return matches.where(changes & _REFUSED == 0)

    def _gap_changes(
        self, gap: Indices, start: Indices, length: Indices, classes: Bytes
    ) -> Indices:
        """A gap's number and its classes make one integer, so that each is judged once."""
        keys = gap.copy()
        for place in range(MAX_GAP):
            keys = keys << _LETTER_BITS | classes.take(start + place, mode="clip") * (
                place < length
            )
        distinct, which = np.unique(keys, return_inverse=True)
        if len(self._verdicts) > _MAX_VERDICTS:
            self._verdicts.clear()
        for key in set(distinct.tolist()).difference(self._verdicts):
            self._verdicts[key] = self._verdict(key)
        return np.array([self._verdicts[key] for key in distinct.tolist()], np.intp)[which]

    def _verdict(self, key: int) -> int:
        letters = []
        for _ in range(MAX_GAP):
            key, letter = divmod(key, 1 << _LETTER_BITS)
            letters.append(letter)
        changes = self._table.gaps[key].judge(bytes(filter(None, reversed(letters))).decode())
        return _REFUSED if changes is None else changes


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Patterns are many small objects without cycles, and collecting adds half to compiling."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()
