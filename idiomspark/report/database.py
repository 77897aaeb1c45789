"""An output of the main job as three DuckDB views."""

import os
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from idiomspark.errors import IdiomsparkError, UsageError
from idiomspark.report.terminal import harmless
from idiomspark.storage import runfile
from idiomspark.storage.decoding import printable
from idiomspark.storage.filesystems import StorageOptions
from idiomspark.storage.stores import Store, open_store

Record = dict[str, Any]

_TABLES = ("occurrences", "documents", "rejects")
_MEMORY = "1GB"  # larger sorts and groupings go through the scratch folder
_THREADS = 4  # each needs its share of that memory
_ROWS_AT_ONCE = 2048
# DuckDB reads these as wildcards or separators, and takes only valid Unicode.
_AWKWARD = re.compile(r"[*?\[\\\ud800-\udfff]")


@dataclass(frozen=True)
class Output:
    location: str
    run: dict[str, Any]
    connection: duckdb.DuckDBPyConnection

    def rows(self, query: str, values: Mapping[str, Any] | None = None) -> Iterator[Record]:
        """Streams a query's rows; read them before the next query. `$name` is `values[name]`."""
        used = set(re.findall(r"\$(\w+)", query))
        result = self.connection.execute(query, {name: (values or {})[name] for name in used})
        names = [column[0] for column in result.description]
        while batch := result.fetchmany(_ROWS_AT_ONCE):
            yield from (dict(zip(names, row, strict=True)) for row in batch)

    def column(self, query: str, values: Mapping[str, Any] | None = None) -> list[Any]:
        return [value for row in self.rows(query, values) for value in row.values()]

    @property
    def has_text(self) -> bool:
        return "context" in self.connection.table("occurrences").columns

    def require_text(self, purpose: str) -> None:
        if not self.has_text:
            raise UsageError(
                f"{self.location} was written with --no-text, so it has no text for {purpose}. "
                "Run `classify` again without that option; `stats` and `report` work as it is"
            )


@contextmanager
def open_output(location: str, storage: StorageOptions | None = None) -> Iterator[Output]:
    """The views `occurrences`, `documents` and `rejects` read the files that `run.json` lists."""
    store = open_store(location, storage or StorageOptions())
    run = runfile.read_run(store, "classify_corpus")
    shown = printable(store.location)
    with tempfile.TemporaryDirectory(prefix="idiomspark-") as scratch:
        try:
            with _connect(scratch) as connection:
                for table in _TABLES:
                    files = _files(store, run, table, Path(scratch))
                    connection.execute(
                        f"CREATE VIEW {table} AS "
                        f"FROM read_parquet([{files}], hive_partitioning = false)"
                    )
                yield Output(shown, run, connection)
        except duckdb.OutOfMemoryException as error:
            raise IdiomsparkError(
                f"{shown}: out of memory or scratch space; choose fewer rows, or set TMPDIR to "
                f"a larger disk: {_first_line(error)}"
            ) from error
        except duckdb.Error as error:
            raise IdiomsparkError(
                f"{shown}: cannot be read; if it is damaged, copy it or run `classify` again: "
                f"{_first_line(error)}"
            ) from error
        except RuntimeError as error:
            if str(error) == "Query interrupted":  # as DuckDB reports Ctrl-C
                raise KeyboardInterrupt from None
            raise


def _first_line(error: Exception) -> str:
    return harmless(str(error).partition("\n")[0])


def _connect(scratch: str) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(
        config={
            "memory_limit": _MEMORY,
            "threads": min(os.cpu_count() or 1, _THREADS),
            "temp_directory": os.path.join(scratch, "spill"),
            "autoinstall_known_extensions": False,
        }
    )
    connection.execute("SET enable_progress_bar = false")
    return connection


def _files(store: Store, run: dict[str, Any], table: str, scratch: Path) -> str:
    """A table's files, as SQL strings."""
    names = runfile.table_files(run, table)
    if not names:
        raise IdiomsparkError(f"{store.location}: damaged: {runfile.NAME} lists no {table}")
    paths = (
        _plain_path(store, name, scratch / f"{table}-{number}.parquet")
        for number, name in enumerate(names)
    )
    return ", ".join("'" + path.as_posix().replace("'", "''") + "'" for path in paths)


def _plain_path(store: Store, name: str, stand_in: Path) -> Path:
    """The file itself if DuckDB can name it; else a link to it, or a copy."""
    if store.is_local and (path := Path(store.location, name)).is_file():
        if not _AWKWARD.search(path.as_posix()):
            return path
        try:
            stand_in.symlink_to(path)
            return stand_in
        except OSError:  # Windows keeps links for administrators
            pass
    data = store.read(name)
    if data is None:
        raise IdiomsparkError(
            f"{store.location}: damaged: {harmless(name)} is missing; "
            "copy the whole folder, or run `classify` again"
        )
    stand_in.write_bytes(data)
    return stand_in
