"""The units of work that the driver plans and tasks read."""

from typing import NamedTuple

from idiomspark.storage.archives import Step

# A task reaches its share of a compressed stream by decompressing all before it. That is several
# times quicker than scanning, so a few shares pay and many do not.
COMPRESSED_SHARES = 4


class Shape(NamedTuple):
    """What the head of a file shows, for tasks that start further in."""

    format: str
    variant: str = ""  # each format has its own
    grid: int | None = 1  # splits start at multiples of this; None keeps the file whole
    names: tuple[str, ...] = ()  # of the columns
    word_column: int = 0
    delimiter: str = ""
    body: int = 0  # bytes before the first row
    text_id: str = ""  # of a file that is one text


class Before(NamedTuple):
    """What a file holds before a part, where the reader cannot see that for itself."""

    rows: int = 0
    paragraphs: int = 0
    characters: int = 0


class Part(NamedTuple):
    """The records of one file or archive member that start in `start:end`."""

    source: str
    steps: tuple[Step, ...] = ()
    shape: Shape | None = None  # None leaves detection to the task
    start: int = 0
    end: int | None = None  # the last part is open, since a compressed file's size is a guess
    before: Before = Before()


class Share(NamedTuple):
    """Where one of a file's parts starts."""

    start: int
    weight: int
    rows_before: int = 0


class Split(NamedTuple):
    """Parts of one stored file. There are several where they are members of one archive."""

    path: str
    size: int
    mtime: float
    parts: tuple[Part, ...]
    weight: int  # about the uncompressed bytes of work
