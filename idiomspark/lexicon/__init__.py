"""Lexicon entries, and the files that hold them."""
