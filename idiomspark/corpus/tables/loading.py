"""Load sources tables and word tables."""

import re
from collections.abc import Iterator

import numpy as np

from idiomspark.corpus.options import ReadOptions
from idiomspark.corpus.parsing.rows import Rows
from idiomspark.corpus.parsing.stretches import gather
from idiomspark.corpus.reading import open_parts
from idiomspark.corpus.splits import Shape, Split
from idiomspark.corpus.tables.detection import ID_COLUMN, SOURCES
from idiomspark.corpus.tables.lookup import ID_BASE, RareWords, Sources, Tables, WordTable
from idiomspark.corpus.tables.pages import Pages
from idiomspark.records import Reject
from idiomspark.storage.delimited import records
from idiomspark.storage.limits import MIB
from idiomspark.storage.streams import Stream, as_text, in_memory

COMMON_WORDS = 4_000_000  # words are numbered by frequency, so the later ones are seldom wanted
SOURCES_BYTES = 256 * MIB  # compressed; past this, rows lose their long columns
_LONG_COLUMNS = ("url", "title")
_SOURCES_PER_PAGE, _WORDS_PER_PAGE = 64, 1024


def load_tables(
    splits: list[Split], options: ReadOptions, needs_words: bool, rejects: list[Reject]
) -> Tables:
    tables = Tables()
    for split in splits:
        for part, raw in open_parts(split, options):
            assert part.shape
            stream = as_text(raw, options.encoding)
            if part.shape.format == SOURCES:
                room = SOURCES_BYTES - sum(table.rows.size for table in tables.sources)
                tables.sources.append(_sources(stream, part.source, part.shape, room))
                reason = "auxiliary: a sources table, read for genre, year and metadata"
                if tables.sources[-1].rows.size > room:
                    reason += "; memory did not allow for all its URLs and titles"
            else:
                if needs_words:
                    room = COMMON_WORDS - sum(len(table.ids) for table in tables.words)
                    tables.words.append(_words(stream, part.source, part.shape, room))
                reason = "auxiliary: the lexicon of a corpus in database form"
            rejects.append(Reject(part.source, None, stream.damage or reason))
    return tables


def _row_blocks(stream: Stream) -> Iterator[Rows]:
    yield Rows(b"")  # so that there is always something to concatenate
    while data := stream.read(4 * MIB):
        yield Rows(data + stream.read(stream.peek(MIB).find(b"\n") + 1))


def _sources(stream: Stream, source: str, shape: Shape, room: int) -> Sources:
    if shape.delimiter:
        stream, shape = _as_delivered(stream, shape)
    ids, pages = [], Pages(_SOURCES_PER_PAGE)
    long_columns = [n for n, name in enumerate(shape.names, 1) if name in _LONG_COLUMNS]
    for rows in _row_blocks(stream):
        keys = rows.numbers(*rows.column(0), base=ID_BASE)
        good = keys >= 0
        ends = rows.column(long_columns[0])[0] if long_columns and pages.size > room else rows.ends
        spans = map(slice, rows.column(1)[0][good].tolist(), ends[good].tolist())
        pages.extend(list(map(rows.data.__getitem__, spans)))
        ids.append(keys[good])
    keys, first = np.unique(np.concatenate(ids), return_index=True)  # the first of a repeated id
    return Sources(source, shape.names, keys, first.astype(np.uint32), pages)


def _as_delivered(stream: Stream, shape: Shape) -> tuple[Stream, Shape]:
    """A spreadsheet's rows with tabs, without quotes, and with the id first."""
    stream.seek(shape.body)
    at, lines = shape.names.index(ID_COLUMN), []
    for record in records(stream, shape.delimiter, len(shape.names)):
        cells = [b" ".join(cell.split()) for cell in record.cells]
        if len(cells) > at:
            text_id = re.sub(rb"[.,]0+$", b"", cells.pop(at))
            lines.append(b"\t".join([text_id, *cells]))
    names = (*shape.names[:at], *shape.names[at + 1 :])
    return in_memory(b"\n".join(lines)), shape._replace(names=names)


def _words(stream: Stream, source: str, shape: Shape, room: int) -> WordTable:
    """The first `room` words as flat arrays, and the rest compressed."""
    ids, sizes, words = [], [], []
    rare_pages, run_ids, run_rows, rare_count = Pages(_WORDS_PER_PAGE), [], [], 0
    for rows in _row_blocks(stream):
        keys = rows.numbers(*rows.column(0))
        good = (keys >= 0) & (rows.widths > shape.word_column)
        starts, ends = (edge[good] for edge in rows.column(shape.word_column))
        keys, lengths, text = keys[good], ends - starts + 1, rows.spaced(starts, ends)
        if room > 0 or not len(keys):
            ids.append(keys)
            sizes.append(lengths.astype(np.int32))
            words.append(text)
            room -= len(keys)
        else:
            text[np.cumsum(lengths) - 1] = ord("\n")
            rare_pages.extend(text[:-1].tobytes().split(b"\n"))
            firsts = np.flatnonzero(np.diff(keys, prepend=-2) != 1)
            run_ids.append(keys[firsts])
            run_rows.append(firsts + rare_count)
            rare_count += len(keys)
    keys, first = np.unique(np.concatenate(ids), return_index=True)  # the first of a repeated id
    lengths, text = np.concatenate(sizes), np.concatenate(words)
    text = gather(text, (np.cumsum(lengths) - lengths)[first], lengths[first])
    offsets = np.concatenate(([0], np.cumsum(lengths[first])))
    rare = _rare_words(run_ids, run_rows, rare_count, rare_pages) if rare_count else None
    return WordTable(source, _narrow(keys), _narrow(offsets), text, rare)


def _rare_words(
    ids: list[np.ndarray], rows: list[np.ndarray], count: int, pages: Pages
) -> RareWords:
    first_ids, first_rows = np.concatenate(ids), np.concatenate(rows).astype(np.uint32)
    lengths = np.diff(first_rows, append=count).astype(np.uint32)
    order = np.argsort(first_ids, kind="stable")
    return RareWords(first_ids[order], first_rows[order], lengths[order], pages)


def _narrow(ascending: np.ndarray) -> np.ndarray:
    return ascending.astype(np.int32) if len(ascending) and ascending[-1] < 1 << 31 else ascending
