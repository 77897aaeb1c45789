"""Writes one task's share of the tables as Parquet files, and counts what it wrote."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from idiomspark.corpus.exclusion import EXCLUDED, SKIPPED
from idiomspark.corpus.summary import reject_key
from idiomspark.pipeline.schema import TEXT_COLUMNS, DocumentRow
from idiomspark.records import Reject

HARMLESS_REJECTS = ("auxiliary", "duplicate", EXCLUDED, SKIPPED)
SHOWN_REJECTS = 5
# Rows are sorted by idiom and label, so small row groups let a filter skip most of a file.
_OCCURRENCES_PER_GROUP = 4096
_METADATA_LEAVES = ("metadata.key_value.key", "metadata.key_value.value")
_FREE_TEXT = {"occurrence_id", "sentence", "context", "plain"}


class PieceRow(NamedTuple):
    """The words in one piece of a long text. The driver sums them into the text's one row."""

    document_position: int
    row: DocumentRow


@dataclass
class Receipt:
    """What a finished task wrote. It is stored, so a resumed run need not repeat the task."""

    files: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)  # the first few rejects that lost text
    left_out: list[str] = field(default_factory=list)  # the first few that were skipped or excluded
    pieces: list[PieceRow] = field(default_factory=list)
    unopened: list[str] = field(default_factory=list)  # files that were out of reach

    def add(self, other: "Receipt") -> None:
        self.files += other.files
        self.counts.update(other.counts)
        self.faults = (self.faults + other.faults)[:SHOWN_REJECTS]
        self.left_out = (self.left_out + other.left_out)[:SHOWN_REJECTS]
        self.pieces += other.pieces
        self.unopened += other.unopened

    def count_rejects(self, rejects: Sequence[Reject]) -> None:
        faults = [r for r in rejects if not r.reason.startswith(HARMLESS_REJECTS)]
        left_out = [r for r in rejects if r.reason.startswith((EXCLUDED, SKIPPED))]
        counts = Counter(faults=len(faults), left_out=len(left_out))
        counts.update(reject_key(reject.reason) for reject in rejects)
        self.add(Receipt(counts=counts, faults=_shown(faults), left_out=_shown(left_out)))

    def to_json(self) -> bytes:
        return json.dumps(vars(self)).encode()

    @classmethod
    def from_json(cls, data: bytes) -> "Receipt":
        stored = json.loads(data)
        pieces = [PieceRow(position, DocumentRow(*row)) for position, row in stored["pieces"]]
        return cls(**stored | {"counts": Counter(stored["counts"]), "pieces": pieces})


def _shown(rejects: Sequence[Reject]) -> list[str]:
    return [": ".join(filter(None, reject)) for reject in rejects[:SHOWN_REJECTS]]


class PartWriter:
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
                "use_dictionary": [*short, *_METADATA_LEAVES],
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
        elif name == "rejects":
            self.receipt.count_rejects([Reject(**row) for row in table.to_pylist()])
