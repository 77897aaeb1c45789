"""A token to a line, in columns parted by spaces or tabs, as in the CoNLL shared tasks."""

import re

from idiomspark.corpus.parsing import blocks
from idiomspark.corpus.parsing.tokens import are_tags
from idiomspark.corpus.reader import Format, Head, Items, Reading, mostly
from idiomspark.corpus.splits import Shape
from idiomspark.records import SENTENCE_BREAK
from idiomspark.storage.streams import Stream

_DOCUMENT_LINE = rb"(?:-DOCSTART-|#begin document)"
_DOCUMENT = re.compile(rb"\n(?=%b)" % _DOCUMENT_LINE)
_SENTENCE = re.compile(rb"\n\r?\n")
# A comment, or where a text begins or ends. The token "#" is followed by a tag in capitals.
_NO_TOKEN = re.compile(rb"-DOCSTART-|#(?:begin|end) | ?# ?[a-z_]+(?: = |\b.* )")
_TAG = re.compile(rb"[^a-z]*[A-Z][^a-z]*$|[BIES]-\S+")
_COMMON_TOKEN = re.compile(rb"(?:[Tt]he|a|I|you|[.,?])$")
_CONTROLS_TO_SPACES = bytes.maketrans(bytes(range(32)), b" " * 32)
_BLANK_ROWS = re.compile(rb"  +")
_FEWEST_ROWS = 4


def _columns(head: Head) -> list[tuple[bytes, ...]]:
    """As many columns as nearly all rows have."""
    rows = [line.split() for line in head.lines if not _NO_TOKEN.match(line)]
    width = sorted(map(len, rows))[len(rows) // 10] if rows else 0
    return list(zip(*(row[:width] for row in rows if len(row) >= width), strict=True))


def _word_column(columns: list[tuple[bytes, ...]]) -> int | None:
    """The first that reads as running text from top to bottom; ids may stand before it."""
    for number, cells in enumerate(columns):
        is_varied = len(set(cells)) >= _FEWEST_ROWS
        if is_varied and mostly(_COMMON_TOKEN.match, cells, 0.03) and not are_tags(cells):
            return number
    return None


def sniff(head: Head) -> Shape | None:
    start = [line for line in head.lines[:12] if not _NO_TOKEN.match(line)]
    # The width may change from one sentence to the next, but not with each line.
    widths = {len(line.split()) for line in start}
    if not 0 < len(widths) <= 2 or min(widths) < 2:
        return None
    columns = _columns(head)
    if (word := _word_column(columns)) is None:
        return None
    tags = (cells for cells in columns[word + 1 :] if mostly(_TAG.match, cells, 0.6))
    has_tags = any(len(set(cells)) < len(cells) for cells in tags)
    is_numbered = word > 0 and mostly(bytes.isdigit, columns[0], 0.9) and len(columns) == word + 1
    has_tags = has_tags or is_numbered or any(map(are_tags, columns))
    is_table = any(b"\t" in line and re.search(rb"\S \S", line) for line in start)
    has_sentences = {b".", b"?"} & set(columns[word]) or _SENTENCE.search(head.data.strip())
    return assume(head) if has_tags and has_sentences and not is_table else None


def assume(head: Head) -> Shape:
    shape = Shape("columns", word_column=_word_column(_columns(head)) or 0)
    is_marked = re.search(rb"(?m)^%b" % _DOCUMENT_LINE, head.data)
    return shape._replace(variant="marked") if is_marked else shape._replace(grid=blocks.GRID_BYTES)


def read(stream: Stream, reading: Reading) -> Items:
    # One result for each line: its word, or nothing.
    word = re.compile(
        rb"(?m)^(?:(?!%b)[ \t]*+(?:\S++[ \t]++){%d}(\S++))?.*"
        % (_NO_TOKEN.pattern, reading.shape.word_column)
    )

    def parse(data: bytes, offset: int) -> Items:
        for start, record in blocks.records_in(data, _DOCUMENT):
            words = b" ".join(word.findall(record)).translate(_CONTROLS_TO_SPACES).strip()
            if text := _BLANK_ROWS.sub(SENTENCE_BREAK, reading.to_utf8(words)):
                sentences = text.count(SENTENCE_BREAK) + 1
                ids = [None] * sentences if sentences > 1 else None
                position = offset + start
                yield reading.document(reading.block_id(position), position, text, sentence_ids=ids)

    boundary = _DOCUMENT if reading.shape.variant else _SENTENCE
    return blocks.read_blocks(stream, reading, boundary, parse)


FORMAT = Format(sniff, read, assume)
