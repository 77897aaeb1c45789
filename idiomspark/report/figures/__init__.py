"""Figures for a paper. Each module draws on an empty figure that `canvas.rendered` gives it."""
