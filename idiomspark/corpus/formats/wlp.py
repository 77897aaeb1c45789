"""Word/lemma/PoS tables: a token to a row, in three, four or five columns."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from idiomspark.corpus.parsing import blocks
from idiomspark.corpus.parsing.corpusdata import clean_texts
from idiomspark.corpus.parsing.rows import Rows
from idiomspark.corpus.parsing.tokens import STRUCTURE_LINE, is_token_row, may_be_words
from idiomspark.corpus.reader import Format, Head, Items, Reading, mostly
from idiomspark.corpus.splits import Shape
from idiomspark.corpus.tables.lookup import Catalogue
from idiomspark.records import Document, Reject
from idiomspark.storage.streams import Stream

ID_CHANGE = re.compile(rb"\n(\d{1,12})\t[^\n]{0,1000}+\n(?!\1\t)(?=\d{1,12}\t)")
_BOUNDARIES = {
    "ids": ID_CHANGE,
    "markers": re.compile(rb"\n(?=(?:@@|##)\d{1,12}\t)"),
    "": re.compile(rb"\n"),
}
_MARKER_ROW = re.compile(rb"^(?:@@|##)\d+\t", re.MULTILINE)
_OWN_MARKER = re.compile(rb"(?:@@|##)\d+(?: |$)")
_NO_TOKEN = re.compile(rb"(?:\xef\xbb\xbf)?(?:textID\t.*|q!(?:\t.*)?|[-\s\x1a\0]*)", re.IGNORECASE)


def sniff(head: Head) -> Shape | None:
    if b"\t" not in head.data or not mostly(is_token_row, head.lines, 0.8):
        return None
    shape = None if any(map(STRUCTURE_LINE.match, head.lines)) else assume(head)
    if not isinstance(shape, Shape):
        return None
    rows = [row for line in head.lines if len(row := line.split(b"\t")) > shape.word_column]
    # A first column that changes with each row numbers the tokens of a sentence.
    changes = sum(row[0] != following[0] for row, following in pairwise(rows))
    counts_tokens = shape.variant == "ids" and changes > max(0.8 * len(rows), 3)
    has_words = may_be_words([row[shape.word_column] for row in rows])
    return shape if has_words and not counts_tokens else None


def assume(head: Head) -> Shape | str:
    unfit = "not a corpus file: no word/lemma/PoS rows"
    rows = [line.split(b"\t") for line in head.lines]
    width, count = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
    if not 3 <= width <= 5 or count < len(rows) * 0.6:
        return unfit
    firsts = [row[0] for row in rows if len(row) == width]
    if mostly(bytes.isdigit, firsts, 0.7):
        if len(set(firsts)) == len(firsts) > 3:
            return unfit  # numbered rows, not the tokens of numbered texts
        return Shape("wlp", "ids", word_column=2 if width == 5 else 1)
    if _MARKER_ROW.search(head.data):
        return Shape("wlp", "markers")
    return Shape("wlp", grid=blocks.GRID_BYTES)


def read(stream: Stream, reading: Reading) -> Items:
    catalogue = Catalogue(reading.tables, reading.part.source, reading.name)

    def parse(data: bytes, offset: int) -> Items:
        rows = Rows(data)
        starts, ends = rows.column(reading.shape.word_column)
        if reading.shape.variant == "ids":
            good, heads = texts_by_id(rows)
            broken = ~good | (rows.widths <= reading.shape.word_column)
            yield from row_faults(rows, broken, heads, offset, reading)
        else:
            good, heads = _texts_by_marker(rows, reading.block_id(offset))
        good &= ends > starts
        lengths = np.where(good, ends - starts + 1, 0)
        words = rows.spaced(starts[good], ends[good]).tobytes()
        yield from documents(words, lengths, heads, rows.starts + offset, reading, catalogue)

    return blocks.read_blocks(stream, reading, _BOUNDARIES[reading.shape.variant], parse)


def texts_by_id(rows: Rows) -> tuple[np.ndarray, dict[int, str]]:
    """Which rows start with a text id, and the id at each row where it changes."""
    starts, ends = rows.column(0)
    ids = rows.numbers(starts, ends)
    good = (ids >= 0) & (rows.widths > 1)
    numbered = np.flatnonzero(good)
    spelled = (ids * 16 + ends - starts)[numbered]  # 01 is not 1, here as in ID_CHANGE
    firsts = numbered[np.diff(spelled, prepend=-1) != 0].tolist()
    return good, {row: rows.data[starts[row] : ends[row]].decode() for row in firsts}


def _texts_by_marker(rows: Rows, unmarked_id: str) -> tuple[np.ndarray, dict[int, str]]:
    starts, ends = rows.column(0)
    marked = np.sort(np.concatenate((rows.starting_with(b"@@"), rows.starting_with(b"##"))))
    marked = marked[rows.numbers(starts[marked] + 2, ends[marked]) >= 0].tolist()
    heads = {row: rows.data[starts[row] + 2 : ends[row]].decode() for row in marked}
    good = np.ones(len(rows), bool)
    for row in range(marked[0] if marked else len(rows)):
        if not _NO_TOKEN.fullmatch(rows.line(row)) and not rows.line(row).startswith(b"word\tlem"):
            return good, {row: unmarked_id, **heads}
    return good, heads


def row_faults(
    rows: Rows, broken: np.ndarray, heads: dict[int, str], offset: int, reading: Reading
) -> Iterator[Reject]:
    """One reject for each text that has rows that cannot be read."""
    faulty = [n for n in np.flatnonzero(broken).tolist() if not _NO_TOKEN.fullmatch(rows.line(n))]
    texts = np.searchsorted(list(heads), faulty, "right")
    _, firsts, counts = np.unique(texts, return_index=True, return_counts=True)
    for first, count in zip(firsts.tolist(), counts.tolist(), strict=True):
        reason = f"malformed: {count} of a text's rows do not fit the columns and were left out"
        yield reading.reject(offset + int(rows.starts[faulty[first]]), reason)


def documents(
    words: bytes,
    lengths: np.ndarray,
    heads: dict[int, str],
    positions: np.ndarray,
    reading: Reading,
    catalogue: Catalogue,
) -> Iterator[Document]:
    """The texts of a block, given the words of all rows and how many bytes each row gave."""
    edges = np.concatenate(([0], np.cumsum(lengths)))[[*heads, -1]].tolist()
    spans = [
        (marker.end() if (marker := _OWN_MARKER.match(words, start, end)) else start, end)
        for start, end in pairwise(edges)
    ]
    for (row, doc_id), text in zip(
        heads.items(), clean_texts(words, spans, reading.to_utf8), strict=True
    ):
        genre, year, metadata = catalogue.facts(doc_id)
        yield reading.document(doc_id, int(positions[row]), text, genre, year, metadata=metadata)


FORMAT = Format(sniff, read, assume, has_side_tables=True)
