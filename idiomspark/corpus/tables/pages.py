"""Millions of short rows in little memory, since every worker holds the side tables."""

from dataclasses import dataclass, field
from functools import lru_cache

from idiomspark.storage.compression import zstd


@dataclass
class Pages:
    """Rows without line ends, by number. They are compressed a page at a time."""

    page_rows: int
    pages: list[bytes] = field(default_factory=list)
    last_page: list[bytes] = field(default_factory=list)  # not yet full

    def extend(self, rows: list[bytes]) -> None:
        rows = self.last_page + rows
        full = len(rows) - len(rows) % self.page_rows
        for start in range(0, full, self.page_rows):
            self.pages.append(zstd.compress(b"\n".join(rows[start : start + self.page_rows])))
        self.last_page = rows[full:]

    def __getitem__(self, number: int) -> bytes:
        page, row = divmod(number, self.page_rows)
        return (_rows(self.pages[page]) if page < len(self.pages) else self.last_page)[row]

    @property
    def size(self) -> int:
        return sum(map(len, self.pages))


@lru_cache(maxsize=64)
def _rows(page: bytes) -> list[bytes]:
    return zstd.decompress(page).split(b"\n")
