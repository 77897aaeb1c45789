"""Where and in what format the commands for reading an output put their result."""

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from idiomspark.errors import UsageError
from idiomspark.report.database import Record
from idiomspark.report.sheets import write_rows
from idiomspark.report.tables import WRITERS, Table
from idiomspark.report.target import check_target, write_bytes, writing
from idiomspark.report.terminal import harmless
from idiomspark.storage.decoding import printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SHEETS = ("csv", "tsv", "jsonl")
TABLES = ("text", *SHEETS, "markdown", "latex")
FIGURES = ("svg", "pdf", "png")
_SYNONYMS = {"tab": "tsv", "json": "jsonl", "ndjson": "jsonl", "md": "markdown", "tex": "latex"}


def add_file_options(
    parser: argparse.ArgumentParser, formats: Sequence[str] = (), default: str | None = None
) -> None:
    add = parser.add_argument_group("files").add_argument
    purpose = f"the file to write (default: {default or 'standard output'})"
    add("--output", metavar="FILE", default=default, help=purpose)
    add("--overwrite", action="store_true", help="replace that file if it exists")
    if formats:
        purpose = f"default: by the file's ending, else {formats[0]}"
        add("--format", type=_format, choices=formats, help=purpose)
    add("--s3-endpoint", metavar="URL", help="an S3 server other than Amazon's")
    add("--s3-region", metavar="NAME", help="its region; keys come from the AWS_* variables")


def _format(name: str) -> str:
    return _SYNONYMS.get(name.lower(), name.lower())


@dataclass
class Result:
    path: Path | None  # None for standard output
    kind: str
    rows: int = 0  # so far

    @classmethod
    def of(cls, arguments: argparse.Namespace, formats: Sequence[str]) -> "Result":
        path = check_target(arguments.output, arguments.overwrite, formats)
        ending = _format(Path(arguments.output or "").suffix.removeprefix("."))
        kind = arguments.format or (ending if ending in formats else formats[0])
        if ending in FIGURES and kind != ending:
            raise UsageError(f"{arguments.output}: its ending does not go with --format {kind}")
        if kind in ("pdf", "png") and path is None and sys.stdout.isatty():
            raise UsageError(f"--format {kind} needs --output FILE")
        return cls(path, kind)

    def counted(self, rows: Iterable[Record]) -> Iterator[Record]:
        for row in rows:
            self.rows += 1
            yield row

    def write_lines(self, lines: Iterable[str]) -> None:
        with writing(self.path, for_reading=self.kind == "text") as stream:
            stream.writelines(f"{line}\n" for line in lines)

    def write_sheet(self, rows: Iterable[Record], columns: Sequence[str]) -> None:
        with writing(self.path) as stream:
            self.rows = write_rows(stream, rows, list(dict.fromkeys(columns)), self.kind)

    def write_table(self, table: Table, columns: Sequence[str]) -> None:
        """A sheet has the rows' `columns` in place of the table's."""
        if self.kind in SHEETS:
            self.write_sheet(table.rows, columns)
        else:
            self.write_lines(WRITERS[self.kind](table._replace(rows=self.counted(table.rows))))

    def write_figure(self, draw: Callable[["Figure"], None]) -> None:
        from idiomspark.report.figures.canvas import rendered

        write_bytes(self.path, rendered(draw, self.kind, warn))

    def tell_written(self) -> None:
        if self.path:
            what = "a figure" if self.kind in FIGURES else f"{self.rows:,} row(s)"
            tell(f"wrote {what} to {self.path}")
        elif not self.rows and self.kind not in FIGURES:
            tell("no use of an idiom matches")


def tell(message: str) -> None:
    """On standard error, so that it never mixes with a result."""
    sys.stdout.flush()
    print(f"idiomspark: {harmless(printable(message))}", file=sys.stderr)


def warn(message: str | None) -> None:
    if message:
        tell(f"warning: {message}")
