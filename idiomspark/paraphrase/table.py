"""The paraphrase table that `build_paraphrases` writes and the main job joins."""

from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from idiomspark.errors import IdiomsparkError
from idiomspark.storage import runfile
from idiomspark.storage.builtin import data_path
from idiomspark.storage.manifests import checksum, damaged
from idiomspark.storage.stores import open_store

JOB, TABLE = "build_paraphrases", "paraphrases"
_FORMAT_1_COLUMNS = ["idiom", "paraphrase", "score", "rank"]
SCHEMA = pa.schema(
    [
        ("idiom", pa.string()),
        ("paraphrase", pa.string()),
        ("score", pa.float64()),
        ("rank", pa.int32()),
        ("sense", pa.int32()),
        ("paraphrase_sense", pa.int32()),
        ("meaning", pa.string()),
    ]
)


# An idiom's rows, best first, by the definition of their sense. Format 1 has no senses: its rows
# are under None, and serve the whole entry.
Lists = dict[str | None, range]


@dataclass
class ParaphraseTable:
    """It stays in Arrow, as every command and worker loads it. Rows are named by position."""

    rows: pa.Table  # in one chunk, sorted by idiom, sense and rank; strings are dictionary-encoded
    fingerprint: str

    @cached_property
    def lists(self) -> dict[str, Lists]:
        """By idiom."""
        if not len(self.rows):
            return {}
        keys = [self.rows[name].chunk(0) for name in ("idiom", "meaning") if self._has(name)]
        codes = np.array([np.from_dlpack(key.indices) for key in keys])
        starts = np.flatnonzero(np.diff(codes, prepend=-1).any(axis=0))
        idioms, *meanings = (
            np.array(key.dictionary.to_pylist(), object)[own].tolist()
            for key, own in zip(keys, codes[:, starts], strict=True)
        )
        spans = map(range, starts.tolist(), [*starts[1:].tolist(), len(self.rows)])
        lists: dict[str, Lists] = {idiom: {} for idiom in idioms}
        for idiom, meaning, span in zip(idioms, *meanings or [repeat(None)], spans, strict=False):
            lists[idiom][meaning] = span
        if sum(map(len, lists.values())) < len(starts):
            raise IdiomsparkError("the paraphrase table is not sorted by idiom, sense and rank")
        return lists

    def value(self, column: str, row: int) -> Any:
        return self.rows[column][row].as_py()

    def _has(self, column: str) -> bool:
        return column in self.rows.column_names


def load_paraphrases(path: str | Path | None = None) -> ParaphraseTable:
    """From the job's output, or else the built-in table."""
    folder = Path(path).expanduser() if path else data_path("paraphrases")
    if folder.name == TABLE and not (folder / runfile.NAME).exists() and folder.is_dir():
        folder = folder.parent  # the table itself was named
    parts, sums = [], []
    for name in runfile.table_files(runfile.read_run(open_store(folder), JOB), TABLE):
        try:
            data = (folder / name).read_bytes()
            has_senses = "sense" in pq.ParquetFile(pa.BufferReader(data)).schema.names
            columns = SCHEMA.names if has_senses else _FORMAT_1_COLUMNS
            strings = [column for column in columns if SCHEMA.field(column).type == pa.string()]
            file = pq.ParquetFile(pa.BufferReader(data), read_dictionary=strings)
            parts.append(file.read(use_threads=False).select(columns))
        except (pa.ArrowException, OSError, KeyError) as error:
            raise damaged(folder / name, error) from None
        sums.append(checksum(data))
    rows = pa.concat_tables(parts).combine_chunks() if parts else SCHEMA.empty_table()
    return ParaphraseTable(rows, checksum(" ".join(sums).encode()))
