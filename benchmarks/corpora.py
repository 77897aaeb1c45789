"""Builds the speed benchmark's corpora: the same texts in several shapes."""

import io
import json
import shutil
from collections.abc import Iterator, Sequence
from itertools import cycle
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
from warcio.warcwriter import WARCWriter

from idiomspark.corpus import read_documents

SHAPES = ("linear", "one_file", "jsonl", "parquet", "csv", "wet", "small_files")
FILES, SMALL_FILES = 12, 20_000
_EXCERPT_TEXTS = 250  # for the method that is too slow for the whole corpus
_TEXT_WORDS = 800  # longer documents are cut into texts of about this size
_MARKS_TO_SPACES = bytes.maketrans(b"\x1e\x1f", b"  ")


def source_texts(paths: Sequence[str]) -> Iterator[tuple[str, int]]:
    """Texts with "\\n" between paragraphs, and their numbers of words."""
    for item in read_documents(paths):
        text = item.text[slice(*item.piece[:2])] if item.piece else item.text
        paragraphs, count = [], 0
        for line in text.translate(_MARKS_TO_SPACES).decode().split("\n"):
            if words := line.split():
                paragraphs.append(" ".join(words))
                count += sum(word[0].isalnum() or word[-1].isalnum() for word in words)
            if count >= _TEXT_WORDS:
                yield "\n".join(paragraphs), count
                paragraphs, count = [], 0
        if count:
            yield "\n".join(paragraphs), count


def build(paths: Sequence[str], words: int, folder: Path) -> None:
    """Repeats the texts until there are `words` words. A finished build is kept."""
    recipe = json.dumps([paths, words, SHAPES])
    if (folder / "recipe").is_file() and (folder / "recipe").read_text() == recipe:
        return
    texts, total = [], 0
    for text, count in cycle(source_texts(paths)):
        texts.append(text)
        if (total := total + count) >= words:
            break
    shutil.rmtree(folder, ignore_errors=True)
    for shape in SHAPES:
        (folder / shape).mkdir(parents=True)
    ids = [str(10_000_000 + number) for number in range(len(texts))]
    lines = [f"@@{i} " + t.replace("\n", " <p> ") + "\n" for i, t in zip(ids, texts, strict=True)]
    _write(folder / "one_file/all.txt", lines)
    _write(folder / "excerpt.txt", lines[:: len(lines) // _EXCERPT_TEXTS + 1])
    for number, part in enumerate(_parts(len(texts), FILES)):
        _write(folder / f"linear/{number}.txt", lines[part])
        table = pa.table({"id": ids[part], "text": texts[part]})
        pq.write_table(table, folder / f"parquet/{number}.parquet")
        pyarrow.csv.write_csv(table, folder / f"csv/{number}.csv")
        _write_wet(folder / f"wet/{number}.warc.wet", ids[part], texts[part])
        records = [json.dumps(row, ensure_ascii=False) + "\n" for row in table.to_pylist()]
        _write(folder / f"jsonl/{number}.jsonl", records)
    for number, part in enumerate(_parts(len(texts), min(SMALL_FILES, len(texts)))):
        _write(folder / f"small_files/{number}.txt", lines[part])
    (folder / "sample.json").write_text(
        json.dumps(texts[: len(texts) // 6 : len(texts) // 1500 + 1])
    )
    (folder / "recipe").write_text(recipe)


def build_tenfold(folder: Path) -> None:
    for copy in range(10):
        if not (folder / f"tenfold/{copy}").exists():
            shutil.copytree(folder / "linear", folder / f"tenfold/{copy}")


def _parts(size: int, count: int) -> list[slice]:
    return [slice(size * part // count, size * (part + 1) // count) for part in range(count)]


def _write(path: Path, lines: Sequence[str]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(lines)


def _write_wet(path: Path, ids: Sequence[str], texts: Sequence[str]) -> None:
    with path.open("wb") as file:
        writer = WARCWriter(file, gzip=False)
        for name, text in zip(ids, texts, strict=True):
            url, page = f"http://example.org/{name}", io.BytesIO(text.encode())
            writer.write_record(writer.create_warc_record(url, "conversion", page))
