"""Which words a use has put into its idiom, or put in place of the idiom's own."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache
from typing import NamedTuple

from idiomspark.text.english import morphology
from idiomspark.text.english import wordclasses as wc

_SLOTS = frozenset("someone somebody something it sb sth one one's your yourself".split())
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_MODIFYING = wc.ADVERB + wc.QUANTIFIER


class Changes(NamedTuple):
    inserted: list[str]  # runs of words
    swapped: list[tuple[str, str]]  # the idiom's word and the new one


def changes(form: str, wordings: Sequence[str]) -> Changes:
    """Against the nearest wording. Function words, owners and a slot's filling are no change.

    >>> changes("spilt Ann's political peas", ["spill the beans"])
    Changes(inserted=['political'], swapped=[('beans', 'peas')])
    """
    words = _words(form)
    own = max(map(_words, wordings), key=lambda own: _closeness(own, words))
    if _only_adds(own, first := _words(wordings[0])):
        own = first
    # Each word under the spelling of the idiom's word that it inflects, if there is one.
    plain = [next((o for o in own if _stems(o) & _stems(word)), word) for word in words]
    found = Changes([], [])
    for _, start, end, begin, stop in SequenceMatcher(None, own, plain, False).get_opcodes():
        gone = [word for word in own[start:end] if word not in plain]
        new = [word for word in plain[begin:stop] if word not in own]
        lost, new = [w for w in gone if _is_lexical(w)], _after_owner(new)
        if lost and (heads := [word for word in new if _is_lexical(word)]):
            found.swapped.append((lost[-1], heads[-1]))
            new.remove(heads[-1])
        is_filling = any(word in _SLOTS and word not in ("your", "one's") for word in gone)
        if not is_filling and (run := _modifier(new)):
            found.inserted.append(run)
    return found


def _words(text: str) -> list[str]:
    return _WORD.findall(re.sub(r"\s+(?='s\b|n't\b)", "", text.lower().replace("’", "'")))


@cache
def _stems(word: str) -> frozenset[str]:
    parts = ("verb", "noun", "adj")
    lemmas = {word, morphology.lemma_of(word)}.union(*(morphology.lemmas(word, p) for p in parts))
    return frozenset().union(*map(morphology.spellings, lemmas))


def _closeness(own: list[str], words: list[str]) -> tuple[int, int]:
    """Fewest words missing, and then most words present."""
    present = frozenset().union(*map(_stems, words))
    found = [bool(_stems(word) & present) for word in own if _is_lexical(word)]
    return -found.count(False), sum(bool(_stems(word) & present) for word in own)


def _only_adds(wording: list[str], idiom: list[str]) -> bool:
    """As "keep a close eye on" does to "keep an eye on"."""
    has_same_ends = (wording[0], wording[-1]) == (idiom[0], idiom[-1])
    return has_same_ends and set(filter(_is_lexical, idiom)) < set(filter(_is_lexical, wording))


def _is_lexical(word: str) -> bool:
    return wc.is_content(word) and word not in _SLOTS and "'" not in word


def _after_owner(words: list[str]) -> list[str]:
    owners = [place for place, word in enumerate(words) if word.endswith("'s")]
    return words[owners[-1] + 1 :] if owners else words


def _modifier(words: list[str]) -> str:
    """From the first word that can modify to the last: "well and truly"."""
    places = [
        place
        for place, word in enumerate(words)
        if _is_lexical(word) or wc.CLOSED_CLASS.get(word, "?") in _MODIFYING
    ]
    return " ".join(words[places[0] : places[-1] + 1]) if places else ""
