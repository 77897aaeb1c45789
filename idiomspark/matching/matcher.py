"""Compiles a lexicon, and finds its idioms in tokenised text."""

from typing import NamedTuple

import numpy as np

from idiomspark.errors import UsageError
from idiomspark.lexicon.entries import Lexicon
from idiomspark.matching import variation as v
from idiomspark.matching.forms import expand, parse
from idiomspark.matching.gaps import Gap
from idiomspark.matching.patterns import Pattern, patterns
from idiomspark.matching.scan import GAP_BITS, GAPS_PER_COLUMN, Scanner
from idiomspark.matching.surroundings import is_chance
from idiomspark.text.english import morphology
from idiomspark.text.english.wordclasses import UNKNOWN, word_classes
from idiomspark.text.tokens import Tokens, keys_of, split_words
from idiomspark.text.vocabulary import KeyIndex

MARGIN = 3  # barrier tokens that the caller puts at both ends of a text
_GAP_MASK = (1 << GAP_BITS) - 1
_DEGREE_WORDS = {"bit": "A", "lot": "A"}  # in a gap, "a bit" and "a lot" are like "a little"
_MAX_VERDICTS = 100_000


class Match(NamedTuple):
    first: int  # tokens, both included
    last: int
    entry: int
    changes: int
    words: list[int]  # the tokens of the idiom's own words
    weak: bool


class Wording(NamedTuple):
    entry: int
    pattern: Pattern
    changes: int
    hyphenated: bool
    lower_case: bool


def compile_wordings(lexicon: Lexicon) -> list[Wording]:
    """Raises one error that names every entry that cannot be matched."""
    forms = [
        (index, wording, v.ALTERNATIVE if rank else 0)
        for index, entry in enumerate(lexicon)
        for rank, form in enumerate((entry.idiom, *entry.alternatives))
        for wording in expand(form) or [form]
    ]
    wordings, faults = [], {}
    for (index, form, changes), tokens in zip(forms, split_words(f[1] for f in forms), strict=True):
        try:
            wordings += [
                Wording(index, pattern, changes | pattern.changes, "-" in form, form.islower())
                for pattern in patterns(parse(tokens))
            ]
        except ValueError as cause:
            line = lexicon[index].line
            faults[index] = f"\n  {f'line {line}: ' if line else ''}{form!r}: {cause}"
    if faults:
        raise UsageError(
            f"{lexicon.source}: {len(faults)} of its entries cannot be matched; "
            f"mend or remove them:{''.join(faults.values())}"
        )
    return wordings


class Matcher:
    def __init__(self, lexicon: Lexicon) -> None:
        self.idioms = [entry.idiom for entry in lexicon]
        self.wordings = compile_wordings(lexicon)
        sets = {e.forms for wording in self.wordings for e in wording.pattern.elements}
        self.forms = ["", *sorted(frozenset().union(*sets))]
        numbers = {form: number for number, form in enumerate(self.forms) if number}
        self._scanner = Scanner([wording.pattern for wording in self.wordings], numbers)
        classes = dict.fromkeys(numbers, UNKNOWN) | word_classes() | _DEGREE_WORDS
        self._index = KeyIndex(keys_of(list(classes)))
        self._class_of = np.frombuffer("".join([*classes.values(), UNKNOWN]).encode(), np.uint8)
        self._form_of = np.zeros(len(classes) + 1, np.intp)
        self._form_of[: len(numbers)] = np.arange(1, len(self.forms))
        self._verdicts: dict[tuple[str, str, str], int | None] = {}

    def find(self, data: bytes, tokens: Tokens) -> list[Match]:
        """Every match, overlapping or not. `data` begins and ends with MARGIN document breaks."""
        rows = self._index.rows(tokens.key)
        forms, classes = self._form_of.take(rows), self._class_of.take(rows)
        found = self._scanner.scan(forms, classes)
        view = _View(data, tokens, classes.tobytes().decode(), forms.data)
        columns = (found.pattern, found.first, *found.gaps.T)
        alignments = zip(*(column.tolist() for column in columns), strict=True)
        judged = (self._judge(view, *alignment) for alignment in alignments)
        return [match for match in judged if match]

    def _judge(self, view: "_View", number: int, first: int, low: int, high: int) -> Match | None:
        gaps = low | high << GAPS_PER_COLUMN * GAP_BITS
        wording = self.wordings[number]
        pattern, changes, classes = wording.pattern, wording.changes, view.classes
        words = [first]
        last = first
        for element in pattern.elements[1:]:
            following = last + 1 + (gaps & _GAP_MASK)
            verdict = self._verdict(element.gap, classes[last + 1 : following])
            if verdict is None:
                return None
            changes |= verdict
            words.append(last := following)
            gaps >>= GAP_BITS
        text = view.data[view.start[first] : view.end[last]]
        if b"-" in text:
            changes |= 0 if wording.hyphenated else v.HYPHENATED
        elif view.in_compound(first, last):
            return None
        before, after = classes[first - MARGIN : first], classes[last + 1 : last + 1 + MARGIN]
        if is_chance(pattern, changes | v.HYPHENATED * (b"-" in text), before, after):
            return None
        if pattern.opening in "VL" and classes[first] == "E" and before.rstrip("Rn")[-1:] == "b":
            changes |= v.PASSIVE  # the object slot's filler is the subject: "was taken for a ride"
        if pattern.determiner:
            if before[-1] in ("ph" if pattern.determiner == "p" else "at"):
                first -= 1
            if pattern.determiner not in (before[-1], "p"):
                changes |= v.DETERMINER
        for element, token in zip(pattern.elements, words, strict=True):
            form = self.forms[view.forms[token]]
            if form != element.text:
                changes |= _word_change(element.text, form)
        if wording.lower_case and not text[1:].islower() and _has_capitals(view, words):
            changes |= v.CASE
        return Match(first, last, wording.entry, changes, words, pattern.weak)

    def _verdict(self, gap: Gap, classes: str) -> int | None:
        key = (gap.kind, gap.expected, classes)
        if key not in self._verdicts:
            if len(self._verdicts) > _MAX_VERDICTS:
                self._verdicts.clear()
            self._verdicts[key] = gap.judge(classes)
        return self._verdicts[key]


class _View:
    """A block's arrays in the forms that Python indexes fastest."""

    def __init__(self, data: bytes, tokens: Tokens, classes: str, forms: memoryview) -> None:
        self.data, self.classes, self.forms = data, classes, forms
        self.start, self.end = tokens.start.data, tokens.end.data

    def in_compound(self, first: int, last: int) -> bool:
        """Whether a hyphen ties an end of the match to a word outside: "hit the wall-mounted"."""
        start, end = self.start[first], self.end[last]
        tied_before = self.data[start - 1] == 45 and self.end[first - 1] == start - 1
        return tied_before or (self.data[end] == 45 and self.start[last + 1] == end + 1)


def _word_change(dictionary: str, form: str) -> int:
    if "'" in form or "'" in dictionary:
        return v.CONTRACTED
    return v.SPELLING if form in morphology.spellings(dictionary) else v.INFLECTED


def _has_capitals(view: _View, words: list[int]) -> bool:
    """A capital on the first letter alone is how sentences begin, and no change."""
    text = b" ".join(view.data[view.start[token] : view.end[token]] for token in words)[1:]
    return text != text.lower()


def without_overlaps(matches: list[Match]) -> list[Match]:
    """Of matches that share a word, keeps the one with most words, then the least changed."""
    taken: set[int] = set()
    kept = []
    for match in sorted(matches, key=_precedence):
        if taken.isdisjoint(match.words):
            taken.update(match.words)
            kept.append(match)
    return sorted(kept)


def _precedence(match: Match) -> tuple[int, ...]:
    looseness = (match.changes & v.LOOSE).bit_count()
    rank = -len(match.words), match.weak, looseness, match.changes.bit_count()
    return *rank, match.first, match.entry, match.changes, *match.words
