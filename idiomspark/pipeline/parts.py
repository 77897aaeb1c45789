"""Writes one task's share of the tables as Parquet files, and counts what it wrote."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.parquet as pq

from idiomspark.pipeline.schema import TEXT_COLUMNS

HARMLESS_REJECTS = ("auxiliary", "duplicate", "excluded", "skipped")
SHOWN_REJECTS = 5
# Rows are sorted by idiom and label, so small row groups let a filter skip most of a file.
_OCCURRENCES_PER_GROUP = 4096
_FREE_TEXT = {"occurrence_id", "sentence", "context"}


@dataclass
class Receipt:
    """What a finished task wrote. It is stored, so a resumed run need not repeat the task."""

    files: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)  # the first few rejects
    pieces: list[list] = field(default_factory=list)  # a `documents` row and its position

    def add(self, other: "Receipt") -> None:
        self.files += other.files
        self.counts.update(other.counts)
        self.faults = (self.faults + other.faults)[:SHOWN_REJECTS]
        self.pieces += other.pieces


class PartWriter:
    """File names depend on the task alone, so a second attempt replaces the first's files."""

    def __init__(self, put: Callable[[str, bytes], None], stem: str, keep_text: bool) -> None:
        self.receipt = Receipt()
        self._put, self._stem, self._keep_text = put, stem, keep_text

    def write(self, name: str, table: pa.Table) -> None:
        options = {}
        if name == "occurrences":
            table = table if self._keep_text else table.drop_columns(list(TEXT_COLUMNS))
            short = [column for column in table.column_names if column not in _FREE_TEXT]
            options = {
                "row_group_size": _OCCURRENCES_PER_GROUP,
                "use_dictionary": short,
                "write_statistics": [*short, "occurrence_id"],
            }
        sink = pa.BufferOutputStream()
        pq.write_table(table, sink, compression="snappy", **options)
        file = f"{name}/part-{self._stem}-{len(self.receipt.files):03}.parquet"
        self._put(file, sink.getvalue().to_pybytes())
        self.receipt.files.append(file)
        self._count(name, table)

    def _count(self, name: str, table: pa.Table) -> None:
        counts = self.receipt.counts
        counts[name] += len(table)
        if name == "occurrences":
            counts.update(table["label"].to_pylist())
        elif name == "documents":
            counts["words"] += sum(table["words"].to_pylist())
        else:
            faults = [r for r in table.to_pylist() if not r["reason"].startswith(HARMLESS_REJECTS)]
            counts["faults"] += len(faults)
            shown = [": ".join(filter(None, row.values())) for row in faults[:SHOWN_REJECTS]]
            self.receipt.add(Receipt(faults=shown))
