"""The vectorised scan against a plain one that tries every pattern at every word."""

import random
from itertools import pairwise

import pytest

from idiomspark.lexicon.entries import Lexicon
from idiomspark.lexicon.files import load_lexicon
from idiomspark.matching.matcher import MARGIN, Matcher
from idiomspark.matching.occurrences import blocks, scan
from idiomspark.matching.surroundings import is_chance
from idiomspark.records import Document
from idiomspark.text.english.wordclasses import word_class
from idiomspark.text.tokens import tokenize

FILLERS = "the a his her that very old was had been he not of to and , . 's it @ \"".split()


def plain_matches(words, wordings):
    classes = "".join(map(word_class, words))
    found = set()
    for first, word in enumerate(words):
        for wording in wordings:
            if word in wording.pattern.elements[0].forms:
                found |= follow(wording, first, words, classes)
    return found


def follow(wording, first, words, classes):
    elements, places, changes = wording.pattern.elements, [first], wording.changes
    for previous, element in pairwise(elements):
        place = places[-1] + 1
        while words[place] not in element.forms:
            if words[place] in previous.forms or classes[place] == "X":
                return set()
            place += 1
        gap = classes[places[-1] + 1 : place]
        verdict = element.gap.judge(gap) if len(gap) <= element.gap.most else None
        if verdict is None:
            return set()
        changes |= verdict
        places.append(place)
    before, after = classes[first - MARGIN : first], classes[places[-1] + 1 :][:MARGIN]
    return (
        set() if is_chance(wording.pattern, changes, before, after) else {(wording.entry, *places)}
    )


def generated_text(matcher, chance):
    """Idioms in every word order, with words inflected, inserted and left out."""
    words = []
    for wording in chance.choices(matcher.wordings, k=500):
        for element in wording.pattern.elements:
            words += {"t": ["the"], "a": ["a"], "p": ["his"]}.get(element.gap.expected, [])
            words += chance.choices(FILLERS, k=chance.choice([0, 0, 0, 0, 1, 1, 2, 6]))
            words += [chance.choice(sorted(element.forms))] * chance.choice([0, 2, *[1] * 20])
        words += chance.choices(FILLERS, k=chance.randrange(3))
    return " ".join(words)


@pytest.mark.parametrize("seed", range(4))
def test_the_scan_finds_what_the_plain_matcher_finds(seed):
    chance = random.Random(seed)
    matcher = Matcher(Lexicon(chance.sample(load_lexicon().entries, 250)))
    data = b"\x1d" * MARGIN + generated_text(matcher, chance).encode() + b"\x1d" * MARGIN
    tokens = tokenize(data)
    expected = plain_matches(tokens.words(), matcher.wordings)
    assert len(expected) > 50
    assert {(match.entry, *match.words) for match in matcher.find(data, tokens)} == expected


def test_block_size_changes_nothing():
    chance = random.Random(9)
    matcher = Matcher(Lexicon(chance.sample(load_lexicon().entries, 250)))
    texts = generated_text(matcher, chance).replace(" , ", "\n").split(" . ")
    documents = [Document(str(n), "s", n, text.encode()) for n, text in enumerate(texts)]
    whole = scan(documents, matcher).occurrences
    assert len(whole) > 50
    assert [
        o for block in blocks(documents, 300) for o in scan(block, matcher).occurrences
    ] == whole
