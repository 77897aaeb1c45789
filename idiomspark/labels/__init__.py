"""Reads labelled uses and pairs: users' files and the public sets."""
