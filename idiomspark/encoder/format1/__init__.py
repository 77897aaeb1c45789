"""Runs the encoder of a `best` model in model format 1, so that it decides as it always did.

That encoder is not a standard BERT: only pooled rows pass through its top layer. So it needs a
graph of its own. Nothing new is fitted in this form.
"""
