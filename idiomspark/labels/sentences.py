"""Recognises a sentence that two labelled texts share, so that it is not both learnt and tested."""

import re
from collections import defaultdict
from collections.abc import Iterable

from idiomspark.records import Use
from idiomspark.text.english.morphology import lemma_of
from idiomspark.text.english.sentences import sentence_around
from idiomspark.text.english.wordclasses import is_content

_SHARE_OF_KNOWN, _SHARE_OF_OWN = 2 / 3, 1 / 4
_SHORTEST_KEY = 20  # letters; shorter sentences recur by chance
_SENTENCE_END = re.compile(r"[\n\x1f]|(?<=[.!?])[’”'\"]? ")


def sentence_key(text: str) -> str:
    """Equal for one sentence in any tokenisation."""
    return re.sub(r"[^a-z]+", "", text.lower())


def sentence_keys(texts: Iterable[str]) -> set[str]:
    parts = (p for text in texts for p in (*re.split("[\n\x1f]", text), *_SENTENCE_END.split(text)))
    return {key for part in parts if len(key := sentence_key(part)) >= _SHORTEST_KEY}


def text_keys(text: str) -> set[str]:
    """The keys of a text's sentences, and of the whole text however short it is."""
    return sentence_keys([text]) | {sentence_key(text) or text}


class NearCopies:
    """Knows some uses, and tells whether another use of the same idiom is a near copy of one.

    It is, if its sentence has two thirds of the known sentence's content words, and those make
    up a quarter of its own. The idiom's own words do not count.
    """

    def __init__(self, uses: Iterable[Use] = ()) -> None:
        self._known: dict[str, list[frozenset[str]]] = defaultdict(list)
        self.add(uses)

    def add(self, uses: Iterable[Use]) -> None:
        for use in uses:
            if words := _context_lemmas(use):
                self._known[use.idiom].append(words)

    def __contains__(self, use: Use) -> bool:
        own = _context_lemmas(use) if use.idiom in self._known else frozenset()
        return any(
            len(own & known) >= max(_SHARE_OF_KNOWN * len(known), _SHARE_OF_OWN * len(own))
            for known in self._known.get(use.idiom, ())
        )


def _context_lemmas(use: Use) -> frozenset[str]:
    left, right = sentence_around(use.text, use.start, use.end)
    words = re.findall(
        r"[a-z]{3,}", f"{use.text[left : use.start]} {use.text[use.end : right]}".lower()
    )
    return frozenset(map(lemma_of, filter(is_content, words)))
