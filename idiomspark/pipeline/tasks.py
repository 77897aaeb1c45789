"""What one task of the main job does, from input splits to Parquet files."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from idiomspark.corpus import ReadOptions, Split, read_split
from idiomspark.corpus.summary import words_key
from idiomspark.errors import IdiomsparkError
from idiomspark.matching.excerpts import Excerpts, Strings
from idiomspark.matching.matcher import Matcher
from idiomspark.paraphrase.plain.rewriter import sentence_start
from idiomspark.pipeline.annotation import Annotator
from idiomspark.pipeline.arrays import array_of, table_of
from idiomspark.pipeline.parts import PartWriter, PieceRow
from idiomspark.pipeline.scanning import find_hits
from idiomspark.pipeline.schema import DOCUMENTS, PLACE, REJECTS, DocumentRow
from idiomspark.records import Document, Reject, Use
from idiomspark.storage.stores import Store
from idiomspark.text.uses import UseArrays

# A task writes what it holds when it reaches either, which bounds its memory.
_HELD_BYTES = 24 << 20
_HELD_ROWS = 100_000
_ROWS_AT_ONCE = 2048
_USE_COLUMNS = ("idiom", "context", "match_start", "match_end")
_ORDER = [("idiom", "ascending"), ("label", "ascending")]


@dataclass
class Scanning:
    matcher: Matcher
    annotator: Annotator
    options: ReadOptions
    tables: Any  # the corpus's sources tables and word lists

    def run(self, splits: Sequence[Split], writer: PartWriter) -> None:
        rows: list[DocumentRow] = []

        def on_scanned(document: Document, words: int) -> None:
            row = DocumentRow(
                document.doc_id,
                document.source,
                document.genre,
                document.year,
                words,
                document.metadata,
            )
            writer.receipt.counts[words_key(document.format)] += words
            if document.piece:
                writer.receipt.pieces.append(PieceRow(document.piece.document_position, row))
            else:
                rows.append(row)
            if len(rows) >= _HELD_ROWS:
                writer.write("documents", table_of(rows, DOCUMENTS))
                rows.clear()

        found = find_hits(self._documents(splits, writer), self.matcher, on_scanned)
        _write_sorted(map(self.annotator.table, found), writer)
        if rows:
            writer.write("documents", table_of(rows, DOCUMENTS))

    def _documents(self, splits: Sequence[Split], writer: PartWriter) -> Iterator[Document]:
        rejects: list[tuple] = []
        for split in splits:
            items = read_split(split, self.tables, self.options, writer.receipt.counts)
            for number, item in enumerate(items):
                if not isinstance(item, Reject):
                    yield item
                    continue
                if number == 0 and item.reason.startswith("unreadable"):
                    writer.receipt.unopened.append(split.path)
                rejects.append(item)
                if len(rejects) >= _HELD_ROWS:
                    writer.write("rejects", table_of(rejects, REJECTS))
                    rejects = []
        if rejects:
            writer.write("rejects", table_of(rejects, REJECTS))


def _write_sorted(tables: Iterable[pa.Table], writer: PartWriter) -> None:
    held: list[pa.Table] = []
    size = 0
    for table in chain(tables, [None]):
        if table is not None:
            held.append(table)
            size += table.get_total_buffer_size()
        if held and (table is None or size >= _HELD_BYTES):
            whole, held, size = pa.concat_tables(held).combine_chunks(), [], 0
            writer.write("occurrences", whole.sort_by(_ORDER))


def reclassify(
    annotator: Annotator, store: Store, names: Sequence[str], writer: PartWriter
) -> None:
    """Decides the rows of earlier occurrences files again, and copies the other tables' files."""
    for name in names:
        try:
            table = pq.ParquetFile(pa.BufferReader(store.read(name))).read()
        except pa.ArrowException as error:
            raise IdiomsparkError(f"{store.location}/{name}: damaged: {error}") from None
        if name.startswith("documents/"):
            table = _with_columns(table, DOCUMENTS)
        if name.startswith("occurrences/"):
            _write_sorted(_decided_again(annotator, _with_columns(table, PLACE)), writer)
        else:
            writer.write(name.partition("/")[0], table)


def _decided_again(annotator: Annotator, places: pa.Table) -> Iterator[pa.Table]:
    for first in range(0, max(len(places), 1), _ROWS_AT_ONCE):
        some = places.slice(first, _ROWS_AT_ONCE)
        uses = list(map(Use, *(some[column].to_pylist() for column in _USE_COLUMNS)))
        sentences = some["sentence"].to_pylist()
        marks = np.array(list(map(_start_in, sentences, uses)), np.intp)
        yield annotator.annotate(some, UseArrays.of(uses), Excerpts(Strings.of(sentences), marks))


def _start_in(sentence: str, use: Use) -> int:
    offset = sentence_start(use.text, sentence, use.start, use.end)
    return use.start - offset if offset >= 0 else -1


def _with_columns(table: pa.Table, schema: pa.Schema) -> pa.Table:
    """The schema's columns. Those that an earlier release did not write are empty."""
    columns = [
        table[name] if name in table.column_names else array_of([None] * len(table), kind)
        for name, kind in zip(schema.names, schema.types, strict=True)
    ]
    return pa.Table.from_arrays(columns, schema=schema)
