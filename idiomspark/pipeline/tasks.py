"""What one task of the main job does, from input splits to Parquet files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from idiomspark.corpus import ReadOptions, Split, read_split
from idiomspark.corpus.summary import words_key
from idiomspark.errors import IdiomsparkError
from idiomspark.matching.matcher import Matcher
from idiomspark.matching.occurrences import Occurrence
from idiomspark.pipeline.annotation import Annotator
from idiomspark.pipeline.arrays import array_of, table_of
from idiomspark.pipeline.parts import PartWriter, PieceRow
from idiomspark.pipeline.scanning import batches, find_uses
from idiomspark.pipeline.schema import DOCUMENTS, PLACE, REJECTS, DocumentRow
from idiomspark.records import Document, Reject, Use
from idiomspark.storage.stores import Store

# A task writes what it holds when it reaches either, which bounds its memory.
_HELD_BYTES = 64 << 20
_HELD_ROWS = 100_000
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

        found = find_uses(self._documents(splits, writer), self.matcher, on_scanned)
        for held in batches(found, _HELD_BYTES):
            self._write(held, writer)
            held.clear()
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

    def _write(self, occurrences: list[Occurrence], writer: PartWriter) -> None:
        occurrences.sort(key=lambda occurrence: occurrence.use.idiom)
        tables = [self.annotator.table(batch) for batch in batches(occurrences)]
        writer.write("occurrences", pa.concat_tables(tables).sort_by(_ORDER))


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
            uses = list(map(Use, *(table[column].to_pylist() for column in _USE_COLUMNS)))
            table = annotator.annotate(_with_columns(table, PLACE), uses).sort_by(_ORDER)
        writer.write(name.partition("/")[0], table)


def _with_columns(table: pa.Table, schema: pa.Schema) -> pa.Table:
    """The schema's columns. Those that an earlier release did not write are empty."""
    columns = [
        table[name] if name in table.column_names else array_of([None] * len(table), kind)
        for name, kind in zip(schema.names, schema.types, strict=True)
    ]
    return pa.Table.from_arrays(columns, schema=schema)
