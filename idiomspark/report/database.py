"""Outputs of the main job, old and new, as one set of DuckDB views."""

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

from idiomspark.errors import IdiomsparkError, UsageError
from idiomspark.report.files import TABLES, table_paths
from idiomspark.report.sql import literal, literals
from idiomspark.report.terminal import harmless
from idiomspark.storage import runfile
from idiomspark.storage.decoding import printable
from idiomspark.storage.filesystems import StorageOptions
from idiomspark.storage.stores import Store, open_store

Record = dict[str, Any]

# What tells a use, and a document, from all others. Both tables have the second.
USE_KEY = "hash(output, occurrence_id)"
DOCUMENT_KEY = "hash(output, source, doc_id)"

_MEMORY = "1GB"  # larger sorts and groupings go through the scratch folder
_THREADS = 4  # each needs its share of that memory
_ROWS_AT_ONCE = 2048
# The columns that format 1 or --no-text lacks. They read as nulls.
_METADATA = {"metadata": "MAP(VARCHAR, VARCHAR)"}
_TEXTS = ("match_text", "sentence", "context", "plain", "meaning", "sentiment")
_OPTIONAL = {
    "occurrences": dict.fromkeys(_TEXTS, "VARCHAR") | {"sense": "INTEGER"} | _METADATA,
    "documents": _METADATA,
    "rejects": {},
}


class Run(NamedTuple):
    """One output folder."""

    name: str  # its value of the field `output`
    location: str
    record: dict[str, Any]  # its run.json
    columns: frozenset[str]  # those that its occurrences really have

    @property
    def lexicon(self) -> str | None:
        return self.record.get("fingerprints", {}).get("lexicon")

    @property
    def settings(self) -> dict[str, Any]:
        return self.record.get("settings", {})


@dataclass(frozen=True)
class Output:
    """The views `occurrences`, `documents` and `rejects`, over the rows of all `runs`."""

    runs: Sequence[Run]
    connection: duckdb.DuckDBPyConnection
    warn: Callable[[str], None]

    @property
    def location(self) -> str:
        return " with ".join(run.location for run in self.runs)

    def rows(self, query: str) -> Iterator[Record]:
        """Streams a query's rows; read them before the next query."""
        result = self.connection.execute(query)
        names = [column[0] for column in result.description]
        while batch := result.fetchmany(_ROWS_AT_ONCE):
            yield from (dict(zip(names, row, strict=True)) for row in batch)

    def column(self, query: str) -> list[Any]:
        return [value for row in self.rows(query) for value in row.values()]

    def has(self, column: str) -> bool:
        return any(column in run.columns for run in self.runs)

    @property
    def has_text(self) -> bool:
        return self.has("context")

    @cached_property
    def metadata_keys(self) -> list[str]:
        return sorted(self.column("SELECT DISTINCT unnest(map_keys(metadata)) FROM documents"))

    def require_text(self, purpose: str) -> None:
        """Refuses if no output has text, and warns if some have none."""
        bare = " and ".join(run.location for run in self.runs if "context" not in run.columns)
        message = f"{bare} was written with --no-text, so it has no text for {purpose}"
        if not self.has_text:
            raise UsageError(
                f"{message}. Run `classify` again without that option; "
                "`stats`, `compare`, `profile` and `report` work as it is"
            )
        if bare:
            self.warn(message)

    def redefine(self, table: str, selects: Sequence[str]) -> None:
        union = " UNION ALL BY NAME ".join(selects)
        self.connection.execute(f"CREATE OR REPLACE VIEW {table} AS {union}")


@contextmanager
def open_outputs(
    locations: Sequence[str], storage: StorageOptions, warn: Callable[[str], None]
) -> Iterator[Output]:
    """The views read the files that each `run.json` lists. `occurrences_0` is the first's alone."""
    stores = list(dict.fromkeys(open_store(location, storage) for location in locations))
    records = [runfile.read_run(store, "classify_corpus") for store in stores]
    shown = printable(" or ".join(store.location for store in stores))
    with (
        tempfile.TemporaryDirectory(prefix="idiomspark-") as scratch,
        _explained(shown),
        _connect(scratch) as connection,
    ):
        runs: list[Run] = []
        for store, name, record in zip(stores, _names(stores), records, strict=True):
            paths = table_paths(store, record, Path(scratch), warn)
            columns = {t: _view(connection, t, len(runs), name, paths[t]) for t in TABLES}
            runs.append(Run(name, printable(store.location), record, columns["occurrences"]))
        output = Output(runs, connection, warn)
        for table in TABLES:
            output.redefine(table, [f"FROM {table}_{number}" for number in range(len(runs))])
        yield output


def _names(stores: Sequence[Store]) -> list[str]:
    """The folders' names, with as much of their paths as tells them apart."""
    paths = [printable(store.location).replace(os.sep, "/").split("/") for store in stores]
    for depth in range(1, max(map(len, paths)) + 1):
        names = ["/".join(parts[-depth:]) for parts in paths]
        if len(set(names)) == len(names):
            break
    return names


def _view(
    connection: duckdb.DuckDBPyConnection, table: str, number: int, name: str, paths: list[Path]
) -> frozenset[str]:
    """Returns the columns that the files have."""
    files = literals(path.as_posix() for path in paths)
    stored = f"read_parquet([{files}], hive_partitioning = false)"
    columns = frozenset(row[0] for row in connection.execute(f"DESCRIBE FROM {stored}").fetchall())
    nulls = [f"NULL::{kind} AS {c}" for c, kind in _OPTIONAL[table].items() if c not in columns]
    selected = ", ".join(["*", *nulls, f"{literal(name)} AS output"])
    connection.execute(f"CREATE VIEW {table}_{number} AS SELECT {selected} FROM {stored}")
    return columns


@contextmanager
def _explained(location: str) -> Iterator[None]:
    try:
        yield
    except duckdb.OutOfMemoryException as error:
        raise IdiomsparkError(
            f"{location}: out of memory or scratch space; choose fewer rows, or set TMPDIR to "
            f"a larger disk: {_first_line(error)}"
        ) from error
    except duckdb.Error as error:
        raise IdiomsparkError(
            f"{location}: cannot be read; if it is damaged, copy it or run `classify` again: "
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
    with suppress(duckdb.InvalidInputException):  # in a notebook that cannot show one anyway
        connection.execute("SET enable_progress_bar = false")
    return connection
