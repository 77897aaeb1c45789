"""Chooses the sense of an idiomatic use, among those that its entry lists."""
