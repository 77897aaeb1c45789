"""Look up a text's genre, year and metadata by its id, and words by theirs."""

import re
from dataclasses import dataclass, field
from itertools import chain, takewhile
from operator import eq
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from idiomspark.corpus.parsing.fields import year_of
from idiomspark.corpus.tables.pages import Pages
from idiomspark.storage.decoding import decode

if TYPE_CHECKING:
    import numpy as np

# Text ids are digits, or letters and digits in BNC2014. Twelve of either fit in 64 bits.
ID_BASE = 36
_ID = re.compile(r"[0-9A-Za-z]{1,12}")
_NAME_GENRES = {"acad", "blog", "fic", "mag", "mov", "news", "nf", "spok", "tv", "tvm", "web"}
_NAME_YEAR = re.compile(r"(?:18|19|20)\d\d")
_NOW_NAME = re.compile(r"(?:^|_)([12]\d)[-_](?:0[1-9]|1[0-2])[-_][a-z]{2}\d?$")
_QUOTED = re.compile(r'"(?=.*[,"].*")((?:[^"]|"")*)"')
_SHORT_DATE = re.compile(r"(\d\d)-\d\d-\d\d")  # NOW's


class Facts(NamedTuple):
    genre: str | None
    year: int | None
    metadata: dict[str, str]


class Sources(NamedTuple):
    source: str
    names: tuple[str, ...]  # of the columns after the id
    ids: "np.ndarray"  # sorted
    row_numbers: "np.ndarray"  # of each id
    rows: Pages

    def row(self, key: int) -> dict[str, str] | None:
        at = self.ids.searchsorted(key)
        if at == len(self.ids) or self.ids[at] != key:
            return None
        cells = decode(self.rows[int(self.row_numbers[at])]).replace("\0", " ").split("\t")
        pairs = zip(self.names, map(_unquoted, cells), strict=False)
        return {name: cell for name, cell in pairs if name and cell}


def _unquoted(cell: str) -> str:
    """A spreadsheet puts quotes round a cell that has a comma or a quote."""
    quoted = _QUOTED.fullmatch(cell := cell.strip())
    return quoted[1].replace('""', '"') if quoted else cell


class RareWords(NamedTuple):
    """Words in runs of consecutive ids, which spares storing each id."""

    first_ids: "np.ndarray"  # sorted
    first_rows: "np.ndarray"
    lengths: "np.ndarray"
    words: Pages

    def get(self, word_id: int) -> bytes | None:
        run = int(self.first_ids.searchsorted(word_id, "right")) - 1
        step = word_id - int(self.first_ids[run])
        is_inside = run >= 0 and step < self.lengths[run]
        return self.words[int(self.first_rows[run]) + step] if is_inside else None


class WordTable(NamedTuple):
    source: str
    ids: "np.ndarray"  # sorted
    offsets: "np.ndarray"  # word n, with a space after it, is `words[offsets[n]:offsets[n + 1]]`
    words: "np.ndarray"
    rare: RareWords | None  # what a very large table has beyond the arrays


@dataclass(frozen=True)
class Tables:
    sources: list[Sources] = field(default_factory=list)
    words: list[WordTable] = field(default_factory=list)
    # By format, the sorted fingerprints of texts that may come in another format as well.
    texts: dict[str, "np.ndarray"] = field(default_factory=dict)

    def add_texts(self, form: str, fingerprints: list[list[int]]) -> None:
        import numpy as np

        self.texts[form] = np.sort(np.fromiter(chain.from_iterable(fingerprints), np.int64))


Table = TypeVar("Table", Sources, WordTable)


def nearest(tables: list[Table], source: str) -> list[Table]:
    """The tables that share most folders with `source`: corpora reuse each other's ids."""
    folders = source.split("/")
    depths = [sum(takewhile(bool, map(eq, folders, table.source.split("/")))) for table in tables]
    deepest = max(depths, default=0)
    return [table for table, depth in zip(tables, depths, strict=True) if depth == deepest]


class Catalogue:
    """The facts of the texts of one file: from a sources table, else from the file's name."""

    def __init__(self, tables: Tables, source: str, name: str) -> None:
        self._tables = nearest(tables.sources, source)
        self._fallback = _facts_in_name(name.lower())

    def facts(self, text_id: str) -> Facts:
        for table in self._tables if _ID.fullmatch(text_id) else ():
            if (row := table.row(int(text_id, ID_BASE))) is not None:
                year = _year(row) or self._fallback.year
                return Facts(row.get("genre") or self._fallback.genre, year, row)
        return self._fallback


def _year(row: dict[str, str]) -> int | None:
    date = row.get("year") or row.get("rec_year") or row.get("date", "")
    short = _SHORT_DATE.fullmatch(date)
    return 2000 + int(short[1]) if short else year_of(date)


def _facts_in_name(name: str) -> Facts:
    if month := _NOW_NAME.search(name):
        return Facts(None, 2000 + int(month[1]), {})
    words = re.split(r"[-_ .]", name)
    genre = next((word.upper() for word in words if word in _NAME_GENRES), None)
    year = next((int(word) for word in words if _NAME_YEAR.fullmatch(word)), None)
    # Without a genre beside it, the number may be a decade or a serial number.
    return Facts(genre, year if genre else None, {})
