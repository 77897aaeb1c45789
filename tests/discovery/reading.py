"""Runs the steps of discovery over a few sentences, without Spark."""

from functools import cache

from idiomspark.discovery.block import TaggedBlock
from idiomspark.discovery.counting import count_bucket, records_of, sample_keys
from idiomspark.discovery.pairs import find_pairs, parts_of
from idiomspark.discovery.sampling import sampled_uses
from idiomspark.discovery.words import LINKS, Words
from idiomspark.records import Document
from idiomspark.text.vocabulary import KeyIndex

words = cache(Words)


def block_of(*texts):
    return TaggedBlock([Document("", "s", n, t.encode()) for n, t in enumerate(texts)], words())


def name_of(pair):
    _, link, word, noun = parts_of(int(pair))
    return " ".join(filter(None, (words().spelling(word), LINKS[link], words().spelling(noun))))


def counts_of(*texts):
    block = block_of(*texts)
    return count_bucket(records_of(block, find_pairs(block)), 1)


def pair_named(name, *texts):
    return next(p for p in counts_of(*texts)["pair"].to_pylist() if name_of(p) == name)


def uses_of(name, *texts):
    uses = sampled_uses(block_of(*texts), KeyIndex(sample_keys(counts_of(*texts))))
    return [use for use in uses if name_of(use.pair) == name]
