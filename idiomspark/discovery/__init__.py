"""Finds idioms that no lexicon has: pairs of words, their measures, and a score."""
