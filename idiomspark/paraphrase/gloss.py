"""Cuts the idiom out of its own definition: "if you are hopping mad you are very angry"."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache

from idiomspark.paraphrase.definitions import words_of
from idiomspark.records import Definition
from idiomspark.text.english import morphology
from idiomspark.text.english.wordclasses import CLOSED_CLASS

_SLOTS = frozenset(
    "your my his her their our its one someone somebody something s 's you them him me".split()
)
_ARTICLES = frozenset(["a", "an", "the"])
_LONGEST_GAP = 3  # words that may stand inside the idiom
_LEAST_SHARE = 0.6  # of the idiom's words, for a stretch to count as a mention


def glosses(definitions: Sequence[Definition]) -> list[list[str]]:
    """Each definition's words, without its mentions of the idiom or an opening "to be"."""
    names = words_of(definition.idiom for definition in definitions)
    texts = words_of(definition.text for definition in definitions)
    return [_without(name, text) for name, text in zip(names, texts, strict=True)]


def _without(name: list[str], text: list[str]) -> list[str]:
    while mention := _mention(name, text):
        rest = [word for index, word in enumerate(text) if index not in mention]
        if all(word in CLOSED_CLASS for word in rest):
            break
        text = rest
    return text[2:] if text[:2] == ["to", "be"] and text[2:] else text


def _mention(name: list[str], text: list[str]) -> set[int]:
    """Positions in `text`; none if it only shares a word or two with the name."""
    wanted, found = [list(map(_key, words)) for words in (name, text)]
    runs: list[list[int]] = []
    for block in SequenceMatcher(None, wanted, found, autojunk=False).get_matching_blocks()[:-1]:
        if not runs or block.b - runs[-1][-1] > _LONGEST_GAP + 1:
            runs.append([])
        runs[-1] += range(block.b, block.b + block.size)
    run = max(runs, key=len, default=[])
    content = sum(word not in CLOSED_CLASS for word in name)
    matched = sum(text[index] not in CLOSED_CLASS for index in run)
    needed = sum(word not in _SLOTS | _ARTICLES for word in name)
    whole = sum(text[index] not in _SLOTS | _ARTICLES for index in run)
    is_mention = whole and whole >= _LEAST_SHARE * needed and 2 * matched >= content
    return set(run) if is_mention else set()


def _key(word: str) -> str:
    return "someone" if word in _SLOTS else "a" if word in _ARTICLES else lemma(word)


@cache
def lemma(word: str) -> str:
    inflected = morphology.table().lemmas
    lemmas = inflected["verb"].get(word, []) + inflected["noun"].get(word, [])
    return min(morphology.spellings(min(lemmas, key=len, default=word)))
