"""What is particular to English: inflections, spellings, word classes and word lists."""
