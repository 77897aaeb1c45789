"""Word vectors as plain arrays, which is how they are stored and broadcast."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from idiomspark.storage.manifests import Arrays, pack_strings, unpack_strings
from idiomspark.text.english.wordclasses import CLOSED_CLASS, UNKNOWN, word_class
from idiomspark.text.normalise import Indices
from idiomspark.text.tokens import keys_of
from idiomspark.text.vocabulary import KeyIndex

Matrix = NDArray[np.float32]
_FUNCTION_WORD = 128  # added to a class letter


class Vectors:
    """Lower-case words and their vectors. One row past the words, all zeros, is the unknown word.

    The words' classes are stored too, so a saved model does not change with the inflection table.
    """

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self._leading: dict[int, Matrix] = {}
        if not len(arrays["keys"]) + 1 == len(arrays["classes"]) == len(arrays["values"]):
            raise ValueError("the words and the vectors differ in number")

    @classmethod
    def of(cls, words: Sequence[str], matrix: np.ndarray, *, quantise: bool = False) -> "Vectors":
        """Function words and punctuation that `words` lacks are added, with zero vectors."""
        known = set(words)
        words = [*words, *(word for word in CLOSED_CLASS if word not in known)]
        values = np.zeros((len(words) + 1, matrix.shape[1]), np.float32)
        values[: len(matrix)] = matrix
        classes = [ord(word_class(w)) + _FUNCTION_WORD * (w in CLOSED_CLASS) for w in words]
        arrays = {
            "words": pack_strings(words),
            "keys": keys_of(words),
            "classes": np.array([*classes, ord(UNKNOWN)], np.uint8),
            "values": values,
        }
        if quantise:
            scales = np.maximum(np.abs(values).max(axis=1, keepdims=True), 1e-9) / 127
            arrays |= {"values": np.rint(values / scales).astype(np.int8), "scales": scales}
        return cls(arrays)

    def __reduce__(self) -> tuple[type, tuple[Arrays]]:
        return Vectors, (self.arrays,)

    @property
    def dimensions(self) -> int:
        return int(self.arrays["values"].shape[1])

    @cached_property
    def words(self) -> list[str]:
        return unpack_strings(self.arrays["words"])

    @cached_property
    def matrix(self) -> Matrix:
        values = self.arrays["values"]
        return values * self.arrays["scales"] if "scales" in self.arrays else values

    @cached_property
    def unit(self) -> Matrix:
        """`matrix` with rows of length one, or zero."""
        lengths = np.sqrt(np.vecdot(self.matrix, self.matrix))[:, None]
        return self.matrix / np.maximum(lengths, np.float32(1e-12))

    def leading(self, dimensions: int) -> Matrix:
        """The first columns of `matrix`, contiguous."""
        if dimensions not in self._leading:
            self._leading[dimensions] = np.ascontiguousarray(self.matrix[:, :dimensions])
        return self._leading[dimensions]

    @cached_property
    def index(self) -> KeyIndex:
        return KeyIndex(self.arrays["keys"])

    @cached_property
    def classes(self) -> NDArray[np.uint8]:
        return self.arrays["classes"] % _FUNCTION_WORD

    @cached_property
    def has_vector(self) -> NDArray[np.bool_]:
        return np.asarray(self.arrays["values"].any(axis=1))

    @cached_property
    def is_content(self) -> NDArray[np.bool_]:
        """Whether each row is a word with a vector, other than a function word."""
        return self.has_vector & (self.arrays["classes"] < _FUNCTION_WORD)

    def rows(self, words: Sequence[str]) -> Indices:
        return self.index.rows(keys_of(words))
