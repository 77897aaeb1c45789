"""CoNLL-U, read back into the running text that it annotates."""

import re
from itertools import pairwise

import numpy as np

from idiomspark.corpus.formats.wlp import row_faults
from idiomspark.corpus.parsing import blocks
from idiomspark.corpus.parsing.fields import label_of, year_of
from idiomspark.corpus.parsing.rows import Rows
from idiomspark.corpus.parsing.tokens import TokenLines
from idiomspark.corpus.reader import Format, Head, Items, Reading, mostly
from idiomspark.corpus.splits import Shape
from idiomspark.storage.streams import Stream

_COLUMNS = tuple("ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split())
_DECLARED_COLUMNS = re.compile(rb"# ?global\.columns *= *(ID [ -~]*)")  # CoNLL-U Plus
# Ten columns are not enough to go by: the head is a number, and only forms and lemmas have spaces.
_ROW = re.compile(
    rb"\d+(?:[-.]\d+)?(?:\t[^\t]*){2}(?:\t[^\t ]*){3}\t(?:\d+|[_-]?)(?:\t[^\t ]*){3,} *$"
)
_META = re.compile(rb"^# ?meta::([\w:.-]+) *=(.*)", re.MULTILINE)
_BOUNDARIES = {"newdoc": re.compile(rb"\n(?=# ?newdoc)"), "": re.compile(rb"\n\r?\n")}
_RANGE = re.compile(rb"(\d{1,6})-(\d{1,6})\t")
_GENRE = re.compile(rb"^# ?(?:meta::)?genre *=(.*)", re.MULTILINE)
_DATE = re.compile(rb"^# ?(?:meta::)?(?:year|date|dateCreated) *=(.*)", re.MULTILINE)


def sniff(head: Head) -> Shape | None:
    if b"\t" not in head.data:
        return None
    rows = [line for line in head.lines if not line.startswith(b"#")]
    return (
        assume(head)
        if _DECLARED_COLUMNS.match(head.data) or mostly(_ROW.match, rows, 0.6)
        else None
    )


def assume(head: Head) -> Shape:
    declared = _DECLARED_COLUMNS.match(head.data)
    names = tuple(declared[1].decode().split()) if declared else _COLUMNS
    shape = Shape("conllu", names=names, word_column=names.index("FORM") if "FORM" in names else 1)
    if re.search(rb"(?m)^# ?newdoc\b", head.data):
        return shape._replace(variant="newdoc")
    return shape._replace(grid=blocks.GRID_BYTES)


def read(stream: Stream, reading: Reading) -> Items:
    boundary = _BOUNDARIES[reading.shape.variant]
    return blocks.read_blocks(stream, reading, boundary, lambda data, at: _parse(data, at, reading))


def _parse(data: bytes, offset: int, reading: Reading) -> Items:
    rows = Rows(data)
    comment = rows.codes[rows.starts] == ord("#")
    is_row = (rows.widths >= len(reading.shape.names)) & ~comment
    other = np.flatnonzero(~is_row & ~comment)
    blank = (
        other[[not rows.line(n).strip(b" \t\r\x1a") for n in other.tolist()]]
        if len(other)
        else other
    )
    broken = ~is_row & ~comment
    broken[blank] = False

    lines = TokenLines(rows, reading.shape.word_column, _surface_tokens(rows, is_row))
    lines.glue(rows.containing(b"SpaceAfter=No"))
    lines.omit(np.flatnonzero(broken))
    lines.break_sentence(blank)
    named = _comments(rows, b"sent_id")
    lines.break_sentence(named, _values(rows, named))
    lines.break_paragraph(_comments(rows, b"newpar"))
    lines.break_paragraph(_new_speakers(rows))
    lines.finish()

    marked = _comments(rows, b"newdoc")
    heads = {
        row: doc_id or f"{reading.stem}:{offset + rows.starts[row]}"
        for row, doc_id in zip(marked.tolist(), _values(rows, marked), strict=True)
    }
    yield from row_faults(rows, broken, heads, offset, reading)
    for first, end in pairwise([*sorted({0, *heads}), len(rows)]):
        text, ids = lines.text(first, end, reading.to_utf8)
        if first in heads or text:
            start = int(rows.starts[first])
            header = data[start : rows.starts[first + is_row[first:end].argmax()]]
            genre, date = _GENRE.search(header), _DATE.search(header)
            facts = label_of(genre and genre[1]), year_of(date and date[1])
            doc_id = heads.get(first) or reading.block_id(offset)
            stated = ((key.decode(), label_of(value)) for key, value in _META.findall(header))
            metadata = {key: value for key, value in stated if value}
            yield reading.document(
                doc_id, offset + start, text, *facts, sentence_ids=ids, metadata=metadata
            )


def _surface_tokens(rows: Rows, is_row: np.ndarray) -> np.ndarray:
    """Words and multiword tokens (`1-2`), without the latter's words and empty nodes (`8.1`)."""
    is_word = is_row & (rows.numbers(*rows.column(0)) >= 0)
    surface = is_word.copy()
    words = np.flatnonzero(is_word)
    for row in np.flatnonzero(is_row & ~is_word).tolist():
        if span := _RANGE.match(rows.line(row)):
            first = words.searchsorted(row)
            surface[words[first : first + max(int(span[2]) - int(span[1]) + 1, 0)]] = False
            surface[row] = True
    return surface


def _comments(rows: Rows, key: bytes) -> np.ndarray:
    spellings = [rows.starting_with(prefix + key) for prefix in (b"# ", b"#")]
    return np.sort(np.concatenate(spellings))


def _values(rows: Rows, comments: np.ndarray) -> list[str | None]:
    return [label_of(rows.line(row).partition(b"=")[2]) for row in comments.tolist()]


def _new_speakers(rows: Rows) -> np.ndarray:
    comments = _comments(rows, b"speaker =")
    speakers = np.array([None, *_values(rows, comments)], object)
    return comments[speakers[1:] != speakers[:-1]]


FORMAT = Format(sniff, read, assume)
