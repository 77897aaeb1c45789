"""The database form: rows of text id, token number and word id, with the words in a lexicon."""

import re

import numpy as np

from idiomspark.corpus.formats import wlp
from idiomspark.corpus.parsing.blocks import read_blocks
from idiomspark.corpus.parsing.rows import Rows
from idiomspark.corpus.parsing.stretches import gather
from idiomspark.corpus.reader import Format, Head, Items, Reading, mostly
from idiomspark.corpus.splits import Shape
from idiomspark.corpus.tables.lookup import Catalogue, WordTable, nearest
from idiomspark.records import Reject
from idiomspark.storage.streams import Stream

_ROW = re.compile(rb"\d+\t\d+\t\d+\s*$")
_UNKNOWN = np.frombuffer(b"@ ", np.uint8)  # as the corpus itself writes a removed word


def sniff(head: Head) -> Shape | None:
    is_numbers = b"\t" in head.data and mostly(_ROW.match, head.lines, 0.6)
    return Shape("database") if is_numbers else None


def read(stream: Stream, reading: Reading) -> Items:
    source = reading.part.source
    lexicons = nearest(reading.tables.words, source)
    catalogue = Catalogue(reading.tables, source, reading.name)

    def parse(data: bytes, offset: int) -> Items:
        rows = Rows(data)
        good, heads = wlp.texts_by_id(rows)
        word_ids = np.where(good, rows.numbers(*rows.column(2)), -1)
        yield from wlp.row_faults(rows, word_ids < 0, heads, offset, reading)
        words, lengths, unknown = _look_up(word_ids, lexicons)
        firsts = np.array(list(heads), np.int64)
        texts, counts = np.unique(firsts.searchsorted(unknown, "right") - 1, return_counts=True)
        for row, count in zip(firsts[texts].tolist(), counts.tolist(), strict=True):
            reason = f"malformed: {count} word ids of text {heads[row]} are not in the lexicon"
            yield reading.reject(offset + int(rows.starts[row]), reason)
        yield from wlp.documents(words, lengths, heads, rows.starts + offset, reading, catalogue)

    if lexicons:
        yield from read_blocks(stream, reading, wlp.ID_CHANGE, parse)
    elif reading.part.start == 0:
        reason = "unreadable: a table of word ids; add the corpus's lexicon file to the input"
        yield Reject(source, None, reason)


def _look_up(
    word_ids: np.ndarray, lexicons: list[WordTable]
) -> tuple[bytes, np.ndarray, np.ndarray]:
    """The words end to end, the length of each, and the rows whose id is in no lexicon."""
    wanted, which = np.unique(word_ids, return_inverse=True)
    starts = np.zeros(len(wanted), np.int64)
    lengths = np.where(wanted >= 0, len(_UNKNOWN), 0)
    missing = wanted >= 0
    pool, used = [_UNKNOWN], len(_UNKNOWN)
    for lexicon in (table for table in lexicons if len(table.ids)):
        # Searching with the lexicon's own type spares a copy of it.
        at = lexicon.ids.searchsorted(wanted.astype(lexicon.ids.dtype))
        found = missing & (lexicon.ids.take(at, mode="clip") == wanted)
        first = lexicon.offsets[at[found]]
        sizes = lexicon.offsets[at[found] + 1] - first
        pool.append(gather(lexicon.words, first, sizes))
        starts[found], lengths[found] = used + np.cumsum(sizes) - sizes, sizes
        used += len(pool[-1])
        missing &= ~found
    for rare in (table.rare for table in lexicons if table.rare):
        for n in np.flatnonzero(missing).tolist():
            if (word := rare.get(int(wanted[n]))) is not None:
                pool.append(np.frombuffer(word + b" ", np.uint8))
                starts[n], lengths[n], missing[n] = used, len(word) + 1, False
                used += len(word) + 1
    words = gather(np.concatenate(pool), starts[which], lengths[which])
    return words.tobytes(), lengths[which], np.flatnonzero(missing[which])


FORMAT = Format(sniff, read, lambda _: Shape("database"), has_side_tables=True)
