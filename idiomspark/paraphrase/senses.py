"""Scores pairs of senses: a method's view of their definitions, and what else the lexicon tells."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from idiomspark.lexicon.entries import Lexicon, NameIndex, Sense
from idiomspark.paraphrase.definitions import codes_of, words_of
from idiomspark.paraphrase.gloss import glosses
from idiomspark.paraphrase.methods import features_of
from idiomspark.paraphrase.methods.best import Comparison
from idiomspark.paraphrase.neighbours import PAIR
from idiomspark.paraphrase.opposites import Polarities
from idiomspark.paraphrase.phrases import PlainPhrases
from idiomspark.paraphrase.similarity import MethodContext, Settings
from idiomspark.records import Definition

_OPPOSED = 0.5  # a `Polarities.clash` from which two definitions are opposites
_SIGNS = {"positive": 1, "negative": -1}


class NumberedSense(NamedTuple):
    idiom: str
    number: int
    sense: Sense

    @property
    def definition(self) -> Definition:
        return Definition(self.idiom, self.sense.definition)


def senses_of(lexicon: Lexicon) -> list[NumberedSense]:
    """Those whose definition has a word, by name, so that the file's order does not matter."""
    senses = [
        NumberedSense(entry.idiom, number, sense)
        for entry in sorted(lexicon, key=lambda entry: entry.idiom)
        for number, sense in enumerate(entry.senses, 1)
    ]
    texts = words_of(numbered.sense.definition for numbered in senses)
    return [numbered for numbered, words in zip(senses, texts, strict=True) if words]


class SenseScorer:
    """A `Scorer`. Opposites and wordings of one idiom get a score below any threshold."""

    def __init__(
        self,
        senses: Sequence[NumberedSense],
        lexicon: Lexicon,
        method: str,
        settings: Settings,
        context: MethodContext,
    ) -> None:
        definitions = [numbered.definition for numbered in senses]
        self.features, self.settings = features_of(method, definitions, context), settings
        self.phrases = None
        if isinstance(self.features, Comparison) and any(n.sense.plain for n in senses):
            self.phrases = PlainPhrases([n.sense for n in senses], self.features.meanings, context)
        self._polarities = Polarities(glosses(definitions))
        self._signs = np.array([_SIGNS.get(n.sense.sentiment or "", 0) for n in senses])
        self._parts = codes_of(numbered.sense.part_of_speech for numbered in senses)
        head_forms = _head_forms(lexicon)
        self._idioms = codes_of(head_forms[numbered.idiom] for numbered in senses)

    def __len__(self) -> int:
        return len(self._idioms)

    def block(self, rows: slice) -> np.ndarray:
        if self.phrases:
            return self.phrases.block(rows)
        return self.features.block(rows, self.settings.weights)

    def definition_scores(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return self.settings.scores(self.features.pairs(left, right))

    def pairs(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        pairs = np.zeros(len(left), PAIR)
        pairs["left"], pairs["right"] = left, right
        parts = self._parts[left], self._parts[right]
        pairs["misfit"] = (parts[0] != parts[1]) & (np.minimum(*parts) > 0)
        scores = self.definition_scores(left, right)
        if self.phrases:
            scores = self.phrases.rescored(left, right, scores)
        barred = self._idioms[left] == self._idioms[right]
        barred |= self._signs[left] * self._signs[right] < 0
        barred |= self._polarities.clash(left, right) >= _OPPOSED
        pairs["score"] = np.where(barred, -np.inf, scores)
        return pairs


def _head_forms(lexicon: Lexicon) -> dict[str, str]:
    """One name for entries that differ only in spelling, or that list each other as wordings."""
    names = sorted(entry.idiom for entry in lexicon)
    index = NameIndex(names)
    heads = {name: index.first_like(name) for name in names}
    for entry in sorted(lexicon, key=lambda entry: entry.idiom):
        heads |= {form: heads[entry.idiom] for form in entry.alternatives if form in heads}
    return heads
