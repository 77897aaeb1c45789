import gzip
import random

import pytest

from idiomspark.corpus import ReadOptions, plan_inputs, planning, text_document
from idiomspark.corpus.formats import text as plain
from idiomspark.records import PIECE_MARGIN_BYTES
from tests.corpus.samples import check, paragraphs, read


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One.\nTwo.\n\nThree.", ["One.", "Two.", "Three."]),
        ("A heading\nThe text.", ["A heading", "The text."]),
        ("He spilled the\r\nbeans.\r\nOh.\r\n \r\nNext.", ["He spilled the beans. Oh.", "Next."]),
        ("HE SPILLED THE\nBEANS.", ["HE SPILLED THE BEANS."]),
        ("  One runs\non.\n  Two does\ntoo.", ["One runs on.", "Two does too."]),
        ("long " * 90 + "\nnext", ["long " * 89 + "long", "next"]),
        ("\ufeffa\tb\0c\x1dd\x1ee", ["a b c d e"]),
        ("spill \x1b[32mthe\x1b[0m\x1fbeans", ["spill the beans"]),
    ],
)
def test_files_and_fields_get_the_same_paragraphs(write, text, expected):
    [document], _ = read(write("a story.txt", text))
    assert (document.doc_id, paragraphs(document)) == ("a story", expected)
    assert text_document(text, "x").text == text_document(text.encode(), "x").text == document.text
    check(document)


def long_text(style, rng):
    def words(count):
        return " ".join(rng.choices(["spill", "the", "beans", "café", "’’"], k=count))

    if style == "lines":
        ends = ["\n", "\r\n\r\n", "\n \n", "\n\xa0\n"]
        return "".join(f"A {words(rng.choice([3, 90, 900]))}.{rng.choice(ends)}" for _ in range(99))
    if style == "wrapped":
        blocks = (" \n".join(words(9) for _ in range(rng.choice([2, 70]))) for _ in range(99))
        return "\n\n".join(blocks)
    return words(30_000) if style == "endless" else "é" * 90_000


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(plain, "PIECE_BYTES", 20_001)
    monkeypatch.setattr(plain, "SEARCH_BYTES", 1000)


@pytest.mark.usefixtures("small_pieces")
@pytest.mark.parametrize("style", ["lines", "wrapped", "endless", "unspaced"])
def test_pieces_tile_a_long_text_whatever_the_splits(write, style):
    text = long_text(style, random.Random(1))
    path = write("long.txt", text)
    documents, rejects = read(path)
    assert len(documents) > 4 and not rejects
    assert read(path, split_bytes=1)[0] == read(path, split_bytes=50_000)[0] == documents
    packed = read(write("long.txt.gz", gzip.compress(text.encode())), split_bytes=1)[0]
    assert [d._replace(source=str(path)) for d in packed] == documents

    whole = b"".join(d.text[d.piece.start : d.piece.end] for d in documents)
    assert paragraphs(documents[0]._replace(text=whole)) == paragraphs(text_document(text, "x"))
    offset = 0
    for document in documents:
        check(document)
        start, end, before, _ = document.piece
        assert whole[offset - start :].startswith(document.text)
        assert start >= min(offset, PIECE_MARGIN_BYTES)
        offset += end - start
        assert len(document.text) - end >= min(len(whole) - offset, PIECE_MARGIN_BYTES)
        so_far = paragraphs(document._replace(text=whole[:offset]))
        assert before + len(paragraphs(document._replace(text=document.text[:end]))) == len(so_far)


@pytest.mark.usefixtures("small_pieces")
def test_only_heavy_passes_use_the_parallel_map(write, monkeypatch):
    inputs = [str(write("long.txt", long_text("lines", random.Random(2))))]
    calls = []

    def parallel_map(job, items):
        calls.append(len(items))
        return [job(item) for item in items]

    light = plan_inputs(inputs, ReadOptions(), split_bytes=1, parallel_map=parallel_map)
    assert not calls
    monkeypatch.setattr(planning, "_HEAVY_BYTES", 1000)
    heavy = plan_inputs(inputs, ReadOptions(), split_bytes=1, parallel_map=parallel_map)
    assert calls and heavy.splits == light.splits
