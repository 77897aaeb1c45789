"""Recognises a sentence that two labelled texts share, so that it is not both learnt and tested."""

import re
from collections.abc import Iterable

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
