import csv
import gzip
import json
from math import log2

import pytest

import idiomspark
from idiomspark.cli import main
from tests.helpers import rows, run_of, snapshot

pytestmark = pytest.mark.spark
PHRASES = ["salted the anvil", "spilled the beans", "painted the fence", "painted some doors"]


def discover(folder, *options):
    (folder / "known.txt").write_text("spill the beans\n")
    places = ["--input", folder / "corpus", "--output", folder / "out"]
    return main(["discover", *map(str, [*places, "--lexicon", folder / "known.txt", *options])])


def write_texts(folder, texts):
    (folder / "corpus").mkdir()
    lines = (json.dumps({"text": text}) + "\n" for text in texts)
    (folder / "corpus/a.jsonl").write_text("".join(lines))


def sheet_of(folder):
    with (folder / "out/new_idioms.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_from_a_corpus_to_a_sheet_that_extends_the_lexicon(spark, tmp_path, capsys):
    texts = [" ".join(f"={n}, we {phrase}." for phrase in PHRASES) for n in range(12)]
    write_texts(tmp_path, [*texts, *["We painted the gate."] * 30])
    (tmp_path / "corpus/cut.txt.gz").write_bytes(gzip.compress(b"some words " * 99)[:10])
    assert discover(tmp_path) == 0
    printed, found = (
        capsys.readouterr(),
        {r["idiom"]: r for r in rows(tmp_path / "out", "candidates")},
    )
    assert set(found) == {
        "salt the anvil",
        "spill the beans",
        "paint the fence",
        "paint some doors",
    }
    new = found["salt the anvil"]
    assert [new[name] for name in ("verb", "noun", "frequency", "documents")] == [
        "salt",
        "anvil",
        12,
        12,
    ]
    # The gate's thirty copies are one use, so 49 uses in all, and 25 of "paint".
    assert found["paint the fence"]["pmi"] == pytest.approx(log2(49 / 25), abs=1e-5)
    assert [name for name, row in found.items() if row["in_lexicon"]] == ["spill the beans"]
    assert len(new["examples"]) == 3 and new["examples"][0].endswith("we salted the anvil.")
    assert found["spill the beans"]["score"] > found["paint some doors"]["score"]
    assert "salt the anvil" in printed.out and "spill the beans" not in printed.out
    assert "cut.txt.gz" in printed.err and run_of(tmp_path / "out")["counts"]["documents"] == 42

    sheet = tmp_path / "out/new_idioms.csv"
    assert [row["example"][:2] for row in sheet_of(tmp_path)] == ["'="] * 3
    kept = [line for line in sheet.read_bytes().splitlines(True) if b"paint" not in line]
    sheet.write_bytes(b"".join(kept))
    options = {"lexicon": tmp_path / "known.txt", "add_lexicon": sheet}
    uses = idiomspark.classify("He salts the anvil and paints the fence.", **options)
    assert [use["idiom"] for use in uses] == ["salt the anvil"]

    before = snapshot(tmp_path / "out")
    assert discover(tmp_path, "--overwrite") == 2 and "edited" in capsys.readouterr().err
    assert snapshot(tmp_path / "out") == before


def test_no_text_and_a_shortlist(spark, tmp_path):
    write_texts(tmp_path, [f"Zanzibar {n}, we {phrase}." for n in range(3) for phrase in PHRASES])
    assert discover(tmp_path, "--no-text", "--min-count=3", "--max-candidates=2") == 0
    found = rows(tmp_path / "out", "candidates")
    assert len(found) == 2 and "Zanzibar" not in repr([found, sheet_of(tmp_path)])


def test_too_little_text_gets_an_empty_table_and_a_remedy(spark, tmp_path, capsys):
    write_texts(tmp_path, ["Yes."])
    assert discover(tmp_path) == 0
    assert "--min-count" in capsys.readouterr().err and rows(tmp_path / "out", "candidates") == []


def test_strict_writes_nothing_if_a_record_is_damaged(spark, tmp_path, capsys):
    write_texts(tmp_path, ["We painted the gate."] * 9)
    with (tmp_path / "corpus/a.jsonl").open("a") as file:
        file.write('{"text": "cut sho\n')
    assert discover(tmp_path, "--strict") == 1 and "a.jsonl" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
