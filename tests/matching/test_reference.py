"""The array code against a plain matcher that tries every pattern at every word."""

import random
from itertools import pairwise

import numpy as np
import pytest

from idiomspark.lexicon.entries import Lexicon
from idiomspark.lexicon.files import load_lexicon
from idiomspark.matching import variation as v
from idiomspark.matching.classes import MATCHING_CLASSES
from idiomspark.matching.compiling import compile_patterns, wordings_of
from idiomspark.matching.matcher import MARGIN, Matcher
from idiomspark.matching.matches import without_overlaps
from idiomspark.matching.occurrences import blocks, scan
from idiomspark.records import Document
from idiomspark.text.english.wordclasses import BARRIER, OPEN_CLASSES, word_class
from idiomspark.text.tokens import tokenize

FILLERS = "the a his her that very old was had been he not of to and , . 's it @ \" two er".split()
BY_WORDS = v.INFLECTED | v.SPELLING | v.CONTRACTED


def fits(element, word, letter):
    return word in element.forms if element.forms else letter in OPEN_CLASSES


def plain_matches(words, patterns):
    classes = "".join(MATCHING_CLASSES.get(word) or word_class(word) for word in words)
    found = (
        follow(compiled, first, words, classes)
        for first, word in enumerate(words)
        for compiled in patterns
        if fits(compiled.pattern.elements[0], word, classes[first])
    )
    return sorted(filter(None, found))


def follow(compiled, first, words, classes):
    places, changes = [first], compiled.changes
    for previous, element in pairwise(compiled.pattern.elements):
        place = places[-1] + 1
        while not fits(element, words[place], classes[place]):
            if fits(previous, words[place], classes[place]) or classes[place] == BARRIER:
                return None
            place += 1
        gap = classes[places[-1] + 1 : place]
        verdict = element.gap.judge(gap) if len(gap) <= element.gap.longest else None
        if verdict is None:
            return None
        changes |= verdict
        places.append(place)
    return compiled.entry, changes & ~BY_WORDS, places


def words_of(matches):
    return [words.tolist() for words in np.split(matches.words, np.cumsum(matches.size)[:-1])]


def generated(seed):
    """A lexicon, and its idioms in every word order with words inflected, put in and left out."""
    chance = random.Random(seed)
    lexicon = Lexicon(chance.sample(load_lexicon().entries, 200))
    patterns = compile_patterns(lexicon, wordings_of(lexicon))
    words = []
    for compiled in chance.choices(patterns, k=500):
        for element in compiled.pattern.elements:
            words += {"t": ["the"], "a": ["a"], "p": ["his"]}.get(element.gap.expected, [])
            words += chance.choices(FILLERS, k=chance.choice([0, 0, 0, 0, 1, 1, 2, 6]))
            word = chance.choice(sorted(element.forms or ["walrus"]))
            words += [word] * chance.choice([0, 2, *[1] * 20])
        words += chance.choices(FILLERS, k=chance.randrange(3))
    return Matcher(lexicon), patterns, " ".join(words)


def block_of(text):
    data = b"\x1d" * MARGIN + text.encode() + b"\x1d" * MARGIN
    return data, tokenize(data)


@pytest.mark.parametrize("seed", range(4))
def test_the_scan_finds_what_the_plain_matcher_finds(seed):
    matcher, patterns, text = generated(seed)
    data, tokens = block_of(text)
    expected = plain_matches(tokens.words(), patterns)
    assert len(expected) > 50
    found = matcher.candidates(matcher.read(data, tokens))
    changes = (found.changes & ~BY_WORDS).tolist()
    assert sorted(zip(found.entry.tolist(), changes, words_of(found), strict=True)) == expected


def test_no_word_serves_two_matches_and_only_an_overlap_drops_one():
    matcher, _, text = generated(5)
    found = matcher.find(*block_of(text))
    kept = without_overlaps(found)
    taken = kept.words.tolist()
    assert len(taken) == len(set(taken)) and len(kept.first) < len(found.first)
    assert all(set(words) & set(taken) for words in words_of(found))


def test_block_size_changes_nothing():
    matcher, _, text = generated(9)
    texts = text.replace(" , ", "\n").split(" . ")
    documents = [Document(str(n), "s", n, text.encode()) for n, text in enumerate(texts)]
    whole = scan(documents, matcher).occurrences
    assert len(whole) > 50
    in_blocks = [o for block in blocks(documents, 300) for o in scan(block, matcher).occurrences]
    assert in_blocks == whole
