"""A text as the matcher sees it: each token's form and word class."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from idiomspark.matching.gaps import COUNTING, EXPLETIVE
from idiomspark.matching.inflections import inflect
from idiomspark.text.english import grammar
from idiomspark.text.english import wordclasses as wc
from idiomspark.text.english.morphology import noun_forms, verb_forms
from idiomspark.text.normalise import Bytes, Indices
from idiomspark.text.tokens import Tokens, keys_of
from idiomspark.text.vocabulary import KeyIndex

# Models hold the usual classes, so what only the matcher tells apart is laid over them here.
MATCHING_CLASSES = {
    **dict.fromkeys(grammar.DEGREE_NOUNS, wc.ADJECTIVE_OR_ADVERB),
    **dict.fromkeys(grammar.HESITATIONS, wc.FILLER),
    **dict.fromkeys(grammar.EXPLETIVES, EXPLETIVE),
    **dict.fromkeys(grammar.COUNTING_WORDS, COUNTING),
}
# What a word can be to a match beside it, as bits.
GOVERNS = {word: 1 << bit for bit, word in enumerate(grammar.GOVERNORS)}
COMPOUND_HEAD, NO_NOUN = (1 << len(GOVERNS) + bit for bit in range(2))


class Text(NamedTuple):
    raw: Bytes
    tokens: Tokens
    forms: Indices
    classes: Bytes
    rows: Indices  # in the vocabulary
    vocabulary: "Vocabulary"

    def marks(self, token: Indices) -> Indices:
        """The bits of `GOVERNS`, `COMPOUND_HEAD` and `NO_NOUN`."""
        return self.vocabulary.marks.take(self.rows.take(token))


class Vocabulary:
    """The forms of a lexicon, numbered as given, and all the words whose class is known.

    Given `words`, it serves only texts made of those.
    """

    def __init__(self, forms: Sequence[str], words: Collection[str] | None = None) -> None:
        marks = _marks()
        classes = dict.fromkeys([*forms[1:], *marks], wc.UNKNOWN)
        known = wc.word_classes()
        classes |= known if words is None else {word: wc.word_class(word) for word in words}
        classes |= MATCHING_CLASSES
        self._index = KeyIndex(keys_of(list(classes)))
        self._classes = np.frombuffer("".join([*classes.values(), wc.UNKNOWN]).encode(), np.uint8)
        self._forms = np.zeros(len(classes) + 1, np.intp)
        self._forms[: len(forms) - 1] = np.arange(1, len(forms))
        self.marks = np.zeros(len(classes) + 1, np.intp)
        self.marks[self._index.rows(keys_of(list(marks)))] = list(marks.values())

    def read(self, data: bytes, tokens: Tokens) -> Text:
        rows = self._index.rows(tokens.key)
        raw = np.frombuffer(data, np.uint8)
        return Text(raw, tokens, self._forms.take(rows), self._classes.take(rows), rows, self)


def _marks() -> dict[str, int]:
    marks = dict.fromkeys(grammar.COMPOUND_HEADS, COMPOUND_HEAD)
    marks |= dict.fromkeys(grammar.DISCOURSE_WORDS, NO_NOUN)
    for preposition, governors in grammar.GOVERNORS.items():
        for governor in governors:
            for form in inflect(governor, verb_forms, noun_forms):
                marks[form] = marks.get(form, 0) | GOVERNS[preposition]
    return marks
