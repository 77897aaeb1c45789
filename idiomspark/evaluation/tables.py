"""The tables of an evaluation's folder."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from tabulate import tabulate

_MARKDOWN_SIGN = re.compile(r"[|<\[\\]")


def write_parquet(folder: Path, table: pa.Table) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    pq.write_table(table, folder / "part-00000.parquet")


def markdown_table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    cells = [["" if cell is None else _as_text(cell) for cell in row] for row in rows]
    return tabulate(cells, header, tablefmt="github", disable_numparse=True)


def _as_text(cell: object) -> str:
    """A user's idiom or definition makes no column, tag or link."""
    return _MARKDOWN_SIGN.sub(r"\\\g<0>", str(cell))
