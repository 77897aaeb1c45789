"""The tables that come with a corpus: its sources, and the words of its database form."""
