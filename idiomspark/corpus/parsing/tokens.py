"""Put texts together from a token to a line, as vertical text and CoNLL-U have them."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from idiomspark.corpus.parsing.rows import Rows
from idiomspark.corpus.parsing.stretches import blank_controls, gather, join_sentences
from idiomspark.records import OMISSION, SENTENCE_BREAK
from idiomspark.text.english.pos_tags import tag_share

STRUCTURE_LINE = re.compile(rb"\s*<[A-Za-z/!?][^\t]*>\s*$")
_TOKEN_ROW = re.compile(rb"(?:[^\t ]{1,80}(?:\t[^\t]{0,200})*|[^\t]{1,30}(?:\t[^\t ]{0,80})+)$")
_SENTENCE_CELL = re.compile(rb"\t[^\t ]+ [^\t ]+ ")
_NUMBER_OR_QUOTED = re.compile(rb'\d[\d.,E+ ]*|".+"')
_TAGS_IN_A_COLUMN = 0.3  # the least share, since only the commonest tags are known


def is_token_row(line: bytes) -> bool:
    return bool(_TOKEN_ROW.match(line)) and not _SENTENCE_CELL.search(line)


def are_tags(cells: Sequence[bytes]) -> bool:
    return tag_share(b" ".join(cells)) > _TAGS_IN_A_COLUMN


def may_be_words(cells: Sequence[bytes]) -> bool:
    """Whether a column holds neither numbers nor tags, and was not quoted by a table's writer."""
    others = sum(bool(_NUMBER_OR_QUOTED.fullmatch(cell)) for cell in cells)
    return others <= 0.9 * len(cells) and not are_tags(cells)


class TokenLines:
    """What each line of a block adds to the text. A reader fills this in, then calls `finish`."""

    def __init__(self, rows: Rows, word_column: int, is_token: np.ndarray) -> None:
        self._rows = rows
        self._starts, ends = rows.column(word_column)
        # A token takes the tab or line end after it along, as its space.
        self.lengths = np.where(is_token & (ends > self._starts), ends - self._starts + 1, 0)
        self._marks = np.zeros(len(rows), np.uint8)
        self._opens_paragraph = np.zeros(len(rows), bool)
        self._sets_id = np.zeros(len(rows), bool)
        self._ids = np.full(len(rows), None, object)

    def glue(self, lines: np.ndarray) -> None:
        """No space follows these tokens."""
        lines = np.unique(lines)
        self.lengths[lines] -= self.lengths[lines] > 1

    def omit(self, lines: np.ndarray) -> None:
        self._marks[lines] = OMISSION[0]

    def break_sentence(self, lines: np.ndarray, ids: list[str | None] | None = None) -> None:
        self._marks[lines] = SENTENCE_BREAK[0]
        self._sets_id[lines] = True
        self._ids[lines] = ids

    def break_paragraph(self, lines: np.ndarray) -> None:
        self._marks[lines] = SENTENCE_BREAK[0]
        self._opens_paragraph[lines] = True

    def finish(self) -> None:
        marked = np.flatnonzero(self._marks)
        self.lengths[marked] = 1
        self._offsets = np.concatenate(([0], np.cumsum(self.lengths)))
        codes = gather(self._rows.codes, self._starts, self.lengths)
        blank_controls(codes)
        codes[self._offsets[marked]] = self._marks[marked]
        self._text = codes.tobytes()
        self._breaks = np.flatnonzero(self._marks == SENTENCE_BREAK[0])

    def text(
        self, first: int, end: int, finish: Callable[[bytes], bytes]
    ) -> tuple[bytes, list[str | None]]:
        """The text and sentence ids of the lines `first:end`. `finish` decodes the text."""
        text = self._text[self._offsets[first] : self._offsets[end]]
        breaks = self._breaks[slice(*self._breaks.searchsorted((first, end)))]
        # A paragraph break inside a sentence leaves its id in force.
        setters = np.maximum.accumulate(np.where(self._sets_id[breaks], breaks, breaks[:1]))
        return join_sentences(
            finish(text),
            np.concatenate(([False], self._opens_paragraph[breaks])),
            np.concatenate((np.full(1, None), self._ids[setters])),
        )
