"""Loads `--vectors`: word2vec text or binary, GloVe and gensim files, and vectors folders."""

import codecs
import io
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from idiomspark.errors import IdiomsparkError, UsageError
from idiomspark.storage.builtin import data_path
from idiomspark.storage.decoding import marked_encoding
from idiomspark.storage.manifests import (
    damaged,
    read_arrays,
    read_manifest,
    write_arrays,
    write_manifest,
)
from idiomspark.vectors.table import Vectors

FORMAT, VERSION = "idiomspark vectors", 1
MANIFEST, ARRAYS = "vectors.json", "vectors.npz"
MAX_WORDS = 100_000
_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_COUNT_LINE = re.compile(rb"\s*(\d+)[ \t]+(\d+)[ \t\r]*\n")
# A word and the start of its numbers. A phrase such as ". . ." could never be looked up.
_RECORD = re.compile(r"[ \t]*([^ \t]+)[ \t]+[-+]?(?:\.?\d|nan|inf)", re.IGNORECASE)


def save_vectors(vectors: Vectors, folder: Path, **details: Any) -> str:
    """Writes the two files of a vectors folder; returns their fingerprint."""
    fingerprint = write_arrays(folder / ARRAYS, vectors.arrays)
    shape = {"words": len(vectors.arrays["keys"]), "dimensions": vectors.dimensions}
    write_manifest(
        folder / MANIFEST, FORMAT, VERSION, {"checksum": fingerprint, **shape, **details}
    )
    return fingerprint


def read_vectors_folder(folder: Path) -> tuple[Vectors, str]:
    """The vectors as they were saved, and their fingerprint."""
    manifest = read_manifest(folder / MANIFEST, FORMAT, VERSION)
    try:
        return Vectors(read_arrays(folder / ARRAYS, manifest["checksum"])), manifest["checksum"]
    except (KeyError, ValueError) as error:
        raise damaged(folder / MANIFEST, error) from None


def load_vectors(
    path: str | Path | None = None, *, keep: Collection[str] = (), max_words: int = MAX_WORDS
) -> Vectors:
    """The vectors at `path`, or the built-in ones, in lower case.

    Of a longer list, the first `max_words` stay, which are the commonest, and those in `keep`.
    """
    path = Path(path).expanduser() if path else data_path("model")
    if path.name in (MANIFEST, ARRAYS) and path.with_name(MANIFEST).is_file():
        path = path.parent
    if path.is_dir():
        vectors, _ = read_vectors_folder(path)
        if len(vectors.arrays["keys"]) <= max_words:
            return vectors
        words, matrix = vectors.words, vectors.matrix
    elif path.is_file():
        words, matrix = _read_with_gensim(path, keep, max_words)
    else:
        raise UsageError(f"{path}: there is no such vectors file or folder")
    rows = _choose(words, keep, max_words)
    matrix = np.asarray(matrix[list(rows.values())], np.float32)
    if not rows or not np.isfinite(matrix).all():
        raise IdiomsparkError(f"{path}: holds no word vectors, or some that are not numbers")
    return Vectors.of(list(rows), matrix)


def _choose(words: list[str], keep: Collection[str], max_words: int) -> dict[str, int]:
    """Row by lower-case word. A word's own lower-case entry beats a capitalised one."""
    rows: dict[str, int] = {}
    for row, word in enumerate(words):
        lower = str(word).lower()
        if lower in rows:
            if word == lower and words[rows[lower]] != lower:
                rows[lower] = row
        elif lower in keep or (len(rows) < max_words and lower.lstrip("'").isalnum()):
            rows[lower] = row
    return rows


def _read_with_gensim(
    path: Path, keep: Collection[str], max_words: int
) -> tuple[list[str], np.ndarray]:
    from gensim import utils
    from gensim.models import KeyedVectors
    from gensim.models.fasttext import load_facebook_vectors

    try:
        with utils.open(str(path), "rb") as file:
            head = file.read(1 << 16)
        count_line = _COUNT_LINE.match(head.removeprefix(codecs.BOM_UTF8))
        if head.startswith(_FASTTEXT_MAGIC):
            keyed = _named("a fastText model", load_facebook_vectors, str(path))
        elif head.startswith(b"\x80"):
            loaded = _named("a gensim file", utils.SaveLoad.load, str(path))
            keyed = getattr(loaded, "wv", loaded)
        elif count_line and _is_binary(head[count_line.end() :]):
            keyed = KeyedVectors.load_word2vec_format(path, binary=True, unicode_errors="replace")
        else:
            keyed = _read_text(path, keep, max_words)
        return list(keyed.index_to_key), keyed.vectors
    except Exception as error:  # gensim lets through whatever its parsers raise
        raise IdiomsparkError(
            f"{path}: cannot be read as word2vec, GloVe or gensim vectors: {error}"
        ) from None


def _named(kind: str, load: Any, path: str) -> Any:
    try:
        return load(path)
    except Exception as error:
        raise ValueError(f"it begins as {kind} but does not load ({error!r})") from None


def _is_binary(records: bytes) -> bool:
    first_line = records.lstrip().split(b"\n", 1)[0]
    return not re.search(rb"[ \t][-+]?[\d.]+([eE][-+]?\d+)?\s*$", first_line) or b"\0" in records


def _read_text(path: Path, keep: Collection[str], max_words: int) -> Any:
    """gensim is given only the lines that stay, which may be a twentieth of a published file."""
    from gensim.models import KeyedVectors

    words = [record[1] if (record := _RECORD.match(line)) else "" for line in _lines(path)]
    promised = _COUNT_LINE.fullmatch(next(_lines(path), "").encode())
    if promised:
        words[0] = ""
        if len(words) - 1 < int(promised[1]):
            raise ValueError(f"it ends after {len(words) - 1} of {int(promised[1])} words")
    rows = set(_choose(words, keep, max_words).values())
    if not rows:
        raise ValueError("no line is a word and its numbers, like `cat 0.5 1.2`")
    with TemporaryDirectory() as folder:
        width, copy = int(promised[2]) if promised else 0, Path(folder, "chosen.txt")
        with copy.open("wb") as file:
            for row, line in enumerate(_lines(path)):
                if row in rows:
                    word, *numbers = line.encode().split()
                    if len(numbers) != (width := width or len(numbers)):
                        raise ValueError(f"{word.decode()!r} does not have {width} numbers")
                    file.write(b" ".join([word, *numbers]) + b"\n")
        return KeyedVectors.load_word2vec_format(copy, no_header=True)


def _lines(path: Path) -> Iterator[str]:
    from gensim import utils

    with utils.open(str(path), "rb") as file:
        encoding = marked_encoding(file.read(4)) or "utf-8"
    with utils.open(str(path), "rb") as file:
        lines = io.TextIOWrapper(file, encoding, "replace")
        yield from (line.lstrip("\ufeff") for line in lines if line.strip("\ufeff \t\n"))
