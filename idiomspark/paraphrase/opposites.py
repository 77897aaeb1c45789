"""Which way a definition points on each matter that it speaks of. Word vectors do not tell."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from idiomspark.paraphrase.definitions import count
from idiomspark.paraphrase.gloss import lemma
from idiomspark.text.english import morphology
from idiomspark.text.english.wordlists import NEGATIONS, SCALES, is_light

_REACH = 3  # content words after a negation that it turns round
_ENDS_NEGATION = frozenset(
    "but and because although though when if so they you it until since".split()
)
_PREFIXES = ("un", "in", "im", "ir", "il", "dis", "non", "mis")
_SHORTEST_BASE = 4


def polarities(words: Sequence[str]) -> dict[str, int]:
    """1 or -1 for each content word and scale. One that goes both ways is left out."""
    signs: Counter[str] = Counter()
    reach = 0
    for word, following in pairwise([*words, ""]):
        if word in NEGATIONS or _turns(word, following):
            reach = _REACH
            continue
        if word in _ENDS_NEGATION:
            reach = 0
        for matter, sign in _matters(word):
            signs[matter] += -sign if reach else sign
        reach -= bool(reach) and not is_light(word)
    return {matter: 1 if sign > 0 else -1 for matter, sign in signs.items() if sign}


class Polarities:
    """Those of many texts, as a matrix with a column for each matter."""

    def __init__(self, texts: Sequence[Sequence[str]]) -> None:
        signs = [polarities(text) for text in texts]
        matters, self.matrix = count(signs)
        cells = zip(*self.matrix.tocoo().coords, strict=True)
        self.matrix.data = np.array([signs[row][matters[column]] for row, column in cells], float)

    def clash(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """Of the matters on which the longer text differs, the share on which it is opposed."""
        both, sizes = self.matrix[left] * self.matrix[right], np.diff(self.matrix.indptr)
        differing = np.maximum(sizes[left], sizes[right]) - (both > 0).sum(axis=1)
        return (both < 0).sum(axis=1) / np.maximum(differing, 1)


def _turns(word: str, following: str) -> bool:
    """As in "fail to reach", "stop talking" and "less ambitious"."""
    if lemma(word) == "fail":
        return following == "to"
    if lemma(word) in ("stop", "cease"):
        return following.endswith("ing") and not is_light(following)
    return word == "less" and following in morphology.table().rows["adj"]


@cache
def _matters(word: str) -> list[tuple[str, int]]:
    if listed := _scales().get(word):
        return listed
    if is_light(word):
        return []
    base, sign = _base(word)
    on_scales = _scales().get(base) or _scales().get(lemma(base))
    return [(matter, sign * end) for matter, end in on_scales or [(lemma(base), 1)]]


def _base(word: str) -> tuple[str, int]:
    """The base of "unkindly" is ("kind", -1), and that of "hopeless" is ("hope", -1)."""
    adjectives = morphology.table().rows["adj"]
    if word.endswith("ly"):
        stems = word[:-2], f"{word[:-3]}y", f"{word[:-1]}e", word[:-4]
        word = next((stem for stem in stems if stem in adjectives and len(stem) > 2), word)
    for suffix, sign in (("less", -1), ("ful", 1)):
        if word.endswith(suffix) and len(word) - len(suffix) >= _SHORTEST_BASE - 1:
            return word.removesuffix(suffix), sign
    for prefix in _PREFIXES:
        base = word.removeprefix(prefix)
        if base != word and len(base) >= _SHORTEST_BASE:
            is_verb = prefix in ("un", "dis", "mis") and morphology.lemmas(base, "verb")
            if is_verb or (base in adjectives and word in adjectives):
                return base, -1
    return word, 1


@cache
def _scales() -> dict[str, list[tuple[str, int]]]:
    places = defaultdict(list)
    for scale in SCALES:
        for sign, end in zip((1, -1), scale.split(" / "), strict=True):
            for word in end.split():
                places[word].append((scale, sign))
    return dict(places)
