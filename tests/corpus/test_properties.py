"""Seeded properties. Set IDIOMSPARK_FUZZ_ROUNDS to run the damage test at length."""

import gzip
import os
import random

import pytest

from idiomspark.corpus import FORMATS
from idiomspark.corpus.parsing import blocks
from idiomspark.storage import limits
from tests.corpus.samples import (
    ANNOTATED,
    TEXTS,
    WRITERS,
    arrow,
    check,
    contents,
    database,
    kinds,
    parquet,
    read,
    tarred,
    wet,
    zipped,
    zstd,
)
from tests.corpus.test_markup import TAGGED, UNTAGGED

ROUNDS = int(os.environ.get("IDIOMSPARK_FUZZ_ROUNDS", "40"))
KINDS = {"auxiliary", "duplicate", "truncated", "malformed", "binary", "empty", "too large"}
KINDS |= {"not a corpus file", "unreadable"}
SPLINTERS = [
    *(bytes([byte]) for byte in b'<>/"&;\t\n\r\0\x1f\x1d\xff\xe9 #@,-{}[]=19'),
    *b"<!-- --> <![CDATA[ <? </bncDoc> <s> </u> <g/> &#0; &#x1f; &#xd800; @@5 <p> \\ud800".split(),
    b"\n\n",
    b"\xef\xbb\xbf",
    b"9" * 30,
]


def random_texts(rng):
    def paragraph():
        return " ".join(rng.choices(["Spill", "the", "café", '"', ",", "12"], k=rng.randint(1, 30)))

    return {
        str(n): [f"A {paragraph()} ." for _ in range(rng.randint(1, 5))] for n in range(100, 130)
    }


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 3000)
    monkeypatch.setattr(blocks, "GRID_BYTES", 500)


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("name", [*WRITERS, "database"])
def test_any_split_points_give_the_same_documents(write, tmp_path, name):
    rng = random.Random(name)
    texts = random_texts(rng)
    table, lexicon = database(texts)
    write("lexicon", lexicon)
    write("corpus", table if name == "database" else WRITERS[name](texts))
    whole = read(tmp_path)
    assert (contents(whole[0]), len(whole[0])) == (texts, len(texts))
    assert len({document.position for document in whole[0]}) == len(texts)
    for split_bytes in (rng.randint(40, 90), rng.randint(90, 900), rng.randint(900, 9000)):
        assert read(tmp_path, split_bytes=split_bytes) == whole


@pytest.mark.usefixtures("small_blocks")
def test_a_token_file_without_text_marks_is_cut_on_a_fixed_grid(write):
    sentences = [f"1\tword{n}" + "\t_" * 8 + "\n\n" for n in range(300)]
    path = write("a.conllu", "".join(sentences))
    documents, _ = read(path)
    assert len({document.doc_id for document in documents}) == len(documents) > 1
    assert b"\x1f".join(d.text for d in documents) == b"\x1f".join(
        b"word%d" % n for n in range(300)
    )
    assert read(path, split_bytes=700)[0] == documents


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("name", ["linear", "jsonl", "csv", "wlp5", "vertical", "bnc_xml"])
@pytest.mark.parametrize("words", [1500, 30_000])
def test_an_oversize_record_costs_that_record(write, monkeypatch, name, words):
    monkeypatch.setattr(limits, "RECORD_BYTES", 5000)
    monkeypatch.setattr(limits, "CSV_ROW_BYTES", 5000)
    texts = {"1001": TEXTS["1001"], "5": ["word " * words], "1002": TEXTS["1002"]}
    path = write("corpus", WRITERS[name](texts))
    documents, rejects = read(path)
    assert (contents(documents), kinds(rejects)) == (TEXTS, ["too large"])
    assert read(path, split_bytes=4000) == (documents, rejects)


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 5, 20])):
        at, length = rng.randint(0, len(data)), rng.choice([0, 1, 1, 4, 30])
        match rng.randrange(8):
            case 0:
                del data[at:]
            case 1:
                data[at : at + length] = rng.randbytes(length)
            case 2:
                data[at:at] = data[rng.randint(0, len(data)) :][:length]
            case 3:
                del data[at : at + length]
            case _:
                data[at : at + length] = rng.choice(SPLINTERS)
    return bytes(data)


SEEDS = {name: writer(TEXTS).encode() for name, writer in WRITERS.items()}
SEEDS |= {name: text.encode() for name, text in ANNOTATED.items()}
SEEDS |= {
    "wet": wet("One &amp; <b>two</b>", "a") + wet("Three-\nfour", "b"),
    "arrow": arrow({"text": ["One", "Two"], "id": [1, 2]}),
    "tagged": TAGGED.encode(),
    "untagged": UNTAGGED.encode(),
    "database": database(TEXTS)[0].encode(),
    "lexicon": database(TEXTS)[1].encode(),
    "sources": b"1001\t1990\tMAG\t1\tA\tB\n1002\t1991\tFIC\t1\tA\tB\n",
    "array": b'[\n{"text": "One", "id": 1},\n{"text": ["Two"], "year": "1990"}\n]',
    "text": b"He spilled the\nbeans.\n\n  Then he\nleft.\n",
    "utf-16": WRITERS["linear"](TEXTS).encode("utf-16"),
    "parquet": parquet({"text": ["One", "Two"], "id": ["a", "b"]}, compression="none"),
    "zip": zipped({"a": SEEDS["csv"], "b.zip": zipped({"c": SEEDS["linear"]}, 14)}, 0),
    "tar": tarred({"é" * 70: SEEDS["jsonl"], "b": zipped({"c": b"Text."})})[:3600],
    "gzip": gzip.compress(SEEDS["wlp4"], mtime=0),
    "zstd": zstd(SEEDS["linear"]),
    "noise": random.Random(0).randbytes(300),
}


@pytest.mark.parametrize("name", SEEDS)
def test_damaged_files_are_accounted_for_and_never_crash(write, name):
    others = [write("z-lexicon", SEEDS["lexicon"]), write("z-database", SEEDS["database"])]
    others = others if name in ("database", "lexicon", "sources") else []
    for number in range(ROUNDS):
        rng = random.Random(f"{name} {number}")
        path = write("corpus", damaged(SEEDS[name], rng))
        chosen = rng.choice(FORMATS) if number % 3 == 2 else "auto"
        documents, rejects = read(path, *others, format=chosen)
        assert any(item.source.startswith(str(path)) for item in documents + rejects)
        assert set(kinds(rejects)) <= KINDS
        "".join(reject.source + reject.reason for reject in rejects).encode()
        for document in documents:
            check(document)
        assert len({(d.source, d.position) for d in documents}) == len(documents)
        assert read(path, *others, format=chosen, split_bytes=150)[0] == documents


@pytest.mark.parametrize(
    "data",
    [
        b"1\ta\ta\tx\n" * 9 + b"01\tb\tb\tx\n" * 9,
        b'<doc id="1">\n' + b"a\tx\n" * 30 + b'<doc id="2"\n' + b"b\tx\n" * 30,
    ],
    ids=["an id with a leading zero", "a text tag that is not closed"],
)
def test_splits_and_parsers_agree_on_odd_starts_of_texts(write, data):
    path = write("corpus", data)
    assert read(path, split_bytes=20) == read(path)
