"""Word vectors from a corpus: its words go into a file of lines, on which gensim trains."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from idiomspark.corpus import ReadOptions, Split, read_split
from idiomspark.corpus.tables.lookup import Tables
from idiomspark.errors import IdiomsparkError
from idiomspark.matching.occurrences import blocks
from idiomspark.records import DOCUMENT_BREAK, Document, Reject
from idiomspark.text import normalise as marks
from idiomspark.text.tokens import tokenize
from idiomspark.vectors.files import save_vectors
from idiomspark.vectors.table import Vectors

TEXT_FILE = "vectors.txt"
LINE_WORDS = 5000  # gensim ignores what a line has beyond 10,000 words
_COUNTED_WORDS = 5_000_000  # distinct words held while counting; beyond that, rare ones go
_LINE_ENDS = (marks.PARAGRAPH, marks.DOCUMENT, marks.OMITTED, marks.BLANK)


class Settings(NamedTuple):
    dimensions: int = 200
    window: int = 5
    min_count: int = 5
    max_words: int = 200_000
    epochs: int = 5
    skip_gram: bool = False
    seed: int = 0
    threads: int = 1


@dataclass
class Chunk:
    """A block of the corpus as lines of words, or the totals of all blocks."""

    lines: bytes = b""
    documents: int = 0
    words: int = 0
    rejects: list[Reject] = field(default_factory=list)


def chunks_of(tables: Tables, options: ReadOptions, split: Split) -> Iterator[Chunk]:
    rejects: list[Reject] = []

    def documents() -> Iterator[Document]:
        for item in read_split(split, tables, options):
            if isinstance(item, Document):
                yield item
            else:
                rejects.append(item)

    for block in blocks(documents()):
        lines = lines_of(block)
        # Only the first piece of a long text has no margin before it.
        count = sum(not document.piece or not document.piece.start for document in block)
        text = "".join(" ".join(line) + "\n" for line in lines)
        yield Chunk(text.encode(), count, sum(map(len, lines)))
    if rejects:
        yield Chunk(rejects=rejects)


def lines_of(documents: list[Document]) -> list[list[str]]:
    """Lower-case words without punctuation. A line ends with its paragraph, or at an omission."""
    tokens = tokenize(DOCUMENT_BREAK.join(document.text for document in documents))
    is_word = tokens.lead > marks.SPACE
    offset = 0
    for document in documents:
        if document.piece:  # its margins belong to its neighbours
            edges = np.add(offset, [0, *document.piece[:2], len(document.text)])
            first, start, end, last = np.searchsorted(tokens.start, edges)
            is_word[first:start] = is_word[end:last] = False
        offset += len(document.text) + 1
    words = np.array(tokens.words(), object)[is_word].tolist()
    line = np.cumsum(np.isin(tokens.lead, _LINE_ENDS))[is_word]
    bounds = [0, *(np.flatnonzero(np.diff(line)) + 1).tolist(), len(words)]
    return [
        words[start : min(start + LINE_WORDS, end)]
        for begin, end in pairwise(bounds)
        for start in range(begin, end, LINE_WORDS)
    ]


def write_lines(chunks: Iterable[Chunk], path: Path) -> Chunk:
    total = Chunk()
    with path.open("wb") as file:
        for chunk in chunks:
            file.write(chunk.lines)
            total.documents += chunk.documents
            total.words += chunk.words
            total.rejects += chunk.rejects
    return total


def train_word2vec(lines: Path, settings: Settings) -> Any:
    """gensim's `KeyedVectors`, commonest word first. The file is read again for each epoch."""
    from gensim.models.word2vec import LineSentence, Word2Vec

    model = Word2Vec(
        vector_size=settings.dimensions,
        window=settings.window,
        min_count=settings.min_count,
        max_vocab_size=max(_COUNTED_WORDS, 5 * settings.max_words),
        max_final_vocab=settings.max_words,
        epochs=settings.epochs,
        sg=int(settings.skip_gram),
        seed=settings.seed % 2**32,
        workers=settings.threads,
    )
    sentences = LineSentence(str(lines))
    model.build_vocab(sentences)
    if len(model.wv) < 2:
        raise IdiomsparkError(
            f"of the corpus's {model.corpus_total_words:,} words, fewer than two occur "
            f"{model.effective_min_count} times or more. Give more text, lower --min-count or "
            "raise --max-words"
        )
    model.train(sentences, total_words=model.corpus_total_words, epochs=model.epochs)
    return model.wv


def save_word2vec(keyed: Any, folder: Path, settings: Settings) -> None:
    """A vectors folder, with the same vectors in word2vec's text format for other tools."""
    save_vectors(Vectors.of(keyed.index_to_key, keyed.vectors), folder, word2vec=settings._asdict())
    keyed.save_word2vec_format(str(folder / TEXT_FILE))
