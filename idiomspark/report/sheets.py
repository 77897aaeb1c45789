"""Writes rows as CSV or TSV that a spreadsheet leaves alone, or as JSON Lines."""

import csv
import json
import re
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

from idiomspark.report.database import Record
from idiomspark.report.terminal import harmless

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_FORMULA = re.compile(r"[\s\u200b\ufeff]*[=+\-@＝＋－＠]")
_VALUE = re.compile(
    rf"\s*(?:true|false)\s*|(?=\D*\d)(?:[\d\s.,:/%$£€()+\-et]|[ap]m|{_MONTH}\b|{_MONTH}(?=\d))++",
    re.IGNORECASE,
)
_P_VALUES = ("p_value", "p_adjusted")  # rounding would make zeros of them
_SMALL_INTEGER = re.compile(r"0|[1-9][0-9]{0,10}")  # longer ones are saved as 1.23E+11


def is_at_risk(text: str) -> bool:
    """Whether a spreadsheet would run the text, or change it into a number or a date."""
    if _FORMULA.match(text):
        return True
    return bool(_VALUE.fullmatch(text)) and not _SMALL_INTEGER.fullmatch(text)


def cell_text(text: str) -> str:
    """As long as `text`, and without control characters other than line breaks."""
    return "\n".join(map(harmless, text.split("\n")))


def write_rows(stream: TextIO, rows: Iterable[Record], columns: Sequence[str], kind: str) -> int:
    """`kind` is csv, tsv or jsonl. Returns the number of rows."""
    count = 0
    if kind == "jsonl":
        for row in rows:
            stream.write(json.dumps({name: row[name] for name in columns}) + "\n")
            count += 1
        return count
    if not stream.isatty():
        stream.write("\ufeff")  # without it, Excel does not read UTF-8
    # Quotes keep a cell whole in a spreadsheet that splits at semicolons too.
    text_quoted = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC)
    writer = csv.writer(stream, csv.excel_tab) if kind == "tsv" else text_quoted
    csv.writer(stream, delimiter=writer.dialect.delimiter).writerow(columns)
    for row in rows:
        writer.writerow([_cell(row[name], name) for name in columns])
        count += 1
    return count


def _cell(value: Any, column: str) -> Any:
    if isinstance(value, float):
        return float(f"{value:.6g}") if column in _P_VALUES else round(value, 6)
    if not isinstance(value, str):
        return value
    text = cell_text(value)
    return f"'{text}" if is_at_risk(text) else text
