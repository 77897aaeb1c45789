"""What two senses' plain phrases add to `best`'s score for their definitions."""

from collections.abc import Sequence

import numpy as np

from idiomspark.lexicon.entries import Sense
from idiomspark.paraphrase.definitions import codes_of, plain_words, words_of
from idiomspark.paraphrase.encoding import encode
from idiomspark.paraphrase.methods import best, builtin_settings
from idiomspark.paraphrase.similarity import MethodContext, unit_rows

SETTINGS_NAME = "plain_phrases"
FEATURES = (
    "definitions",
    *best.FEATURES,
    "same_phrase",
    "most_crossed",
    "least_crossed",
    "together",
    "same_sentiment",
    "same_part_of_speech",
)
_SUREST = 1e-4  # how near to 0 or 1 a score may come before its logit is taken
_SAME_PART_BONUS = np.float32(0.1)


class PlainPhrases:
    """`definitions` are the senses' sentence vectors."""

    def __init__(
        self, senses: Sequence[Sense], definitions: np.ndarray, context: MethodContext
    ) -> None:
        phrases = words_of(map(plain_words, senses))
        self._present = np.array(
            [bool(s.plain and p) for s, p in zip(senses, phrases, strict=True)]
        )
        self._compared = best.Comparison(
            phrases, np.ones(len(senses), int), encode(phrases, context)
        )
        self._definitions = definitions
        self._together = unit_rows(self._compared.meanings + definitions)
        self._phrases = codes_of(map(tuple, phrases))
        self._sentiments = codes_of(sense.sentiment for sense in senses)
        self._parts = codes_of(sense.part_of_speech for sense in senses)
        self._settings = builtin_settings(SETTINGS_NAME)

    def block(self, rows: slice) -> np.ndarray:
        same_part = self._parts[rows, None] == self._parts
        return self._together[rows] @ self._together.T + _SAME_PART_BONUS * same_part

    def rescored(self, left: np.ndarray, right: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """A pair keeps its score unless both senses have a plain phrase."""
        rescored = self._settings.scores(self.features(left, right, scores))
        return np.where(self._present[left] & self._present[right], rescored, scores)

    def features(self, left: np.ndarray, right: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """`FEATURES`. The crossed ones compare each phrase with the other's definition."""
        scores = scores.clip(_SUREST, 1 - _SUREST)
        crossed = [
            np.vecdot(self._compared.meanings[one], self._definitions[other])
            for one, other in ((left, right), (right, left))
        ]
        return np.column_stack(
            [
                np.log(scores / (1 - scores)),
                self._compared.pairs(left, right),
                self._phrases[left] == self._phrases[right],
                np.max(crossed, axis=0),
                np.min(crossed, axis=0),
                np.vecdot(self._together[left], self._together[right]),
                self._sentiments[left] == self._sentiments[right],
                self._parts[left] == self._parts[right],
            ]
        )
