"""Evaluation protocols, their metrics and their reports."""
