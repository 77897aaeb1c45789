"""One task's work, from document to row."""
