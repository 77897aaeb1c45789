"""Load sources tables and database lexicons into arrays."""

from collections.abc import Iterator

import numpy as np

from idiomspark.corpus.formats.rows import Rows
from idiomspark.corpus.formats.stretches import gather
from idiomspark.corpus.limits import MIB
from idiomspark.corpus.options import ReadOptions
from idiomspark.corpus.reading import open_parts
from idiomspark.corpus.splits import Layout, Split
from idiomspark.corpus.streams import Stream, as_text
from idiomspark.corpus.tables import ID_BASE, Lexicon, Sources, Tables
from idiomspark.records import Reject
from idiomspark.storage.decoding import to_utf8

_GENRE_BYTES = 24


def load_tables(
    splits: list[Split], options: ReadOptions, needs_lexicon: bool, rejects: list[Reject]
) -> Tables:
    tables = Tables()
    for split in splits:
        for part, raw in open_parts(split, options):
            assert part.layout
            stream = as_text(raw)
            if part.layout.format == "sources":
                tables.sources.append(_sources(stream, part.source, part.layout))
                reason = "auxiliary: a sources table, read for genre and year"
            else:
                if needs_lexicon:
                    tables.lexicons.append(_lexicon(stream, part.source, part.layout))
                reason = "auxiliary: the lexicon of a corpus in database form"
            rejects.append(Reject(part.source, None, stream.damage or reason))
    return tables


def _row_blocks(stream: Stream) -> Iterator[Rows]:
    yield Rows(b"")  # so that there is always something to concatenate
    while data := stream.read(4 * MIB):
        yield Rows(data + stream.read(stream.peek(MIB).find(b"\n") + 1))


def _sources(stream: Stream, source: str, layout: Layout) -> Sources:
    genre_column, year_column = layout.columns
    names: dict[bytes, int] = {b"": 0}
    ids, genres, years = [], [], []
    for rows in _row_blocks(stream):
        keys = rows.numbers(*rows.column(0), base=ID_BASE)
        good = keys >= 0
        ids.append(keys[good])
        years.append(_years(rows, year_column, short=layout.variant == "now")[good])
        genres.append(_genres(rows, genre_column, names)[good])
    keys, first = np.unique(np.concatenate(ids), return_index=True)
    labels = tuple(to_utf8(name).decode().replace("\0", " ").strip() or None for name in names)
    codes = np.concatenate(genres)[first].astype(np.min_scalar_type(len(names)))
    return Sources(source, keys, codes, np.concatenate(years)[first], labels)


def _years(rows: Rows, column: int, short: bool) -> np.ndarray:
    if column < 0:
        return np.zeros(len(rows), np.int16)
    starts, ends = rows.column(column)
    years = rows.numbers(starts, np.minimum(ends, starts + (2 if short else 4)))
    return np.where(years < 0, 0, years + 2000 * short).astype(np.int16)


def _genres(rows: Rows, column: int, names: dict[bytes, int]) -> np.ndarray:
    if column < 0:
        return np.zeros(len(rows), np.int32)
    cells, which = np.unique(rows.strings(*rows.column(column), _GENRE_BYTES), return_inverse=True)
    codes = [names.setdefault(cell, len(names)) for cell in cells.tolist()]
    return np.array(codes, np.int32)[which]


def _lexicon(stream: Stream, source: str, layout: Layout) -> Lexicon:
    ids, sizes, words = [], [], []
    for rows in _row_blocks(stream):
        keys = rows.numbers(*rows.column(0))
        good = (keys >= 0) & (rows.widths > layout.columns[0])
        starts, ends = (edge[good] for edge in rows.column(layout.columns[0]))
        ids.append(keys[good])
        sizes.append((ends - starts + 1).astype(np.int32))
        words.append(rows.spaced(starts, ends))
    keys, first = np.unique(np.concatenate(ids), return_index=True)  # the first of a repeated id
    lengths, text = np.concatenate(sizes), np.concatenate(words)
    starts, lengths = (np.cumsum(lengths) - lengths)[first], lengths[first]
    batches = [slice(at, at + MIB) for at in range(0, len(keys) + 1, MIB)]
    text = np.concatenate([gather(text, starts[batch], lengths[batch]) for batch in batches])
    offsets = np.concatenate(([0], np.cumsum(lengths)))
    return Lexicon(source, _narrow(keys), _narrow(offsets), text)


def _narrow(ascending: np.ndarray) -> np.ndarray:
    return ascending.astype(np.int32) if len(ascending) and ascending[-1] < 1 << 31 else ascending
