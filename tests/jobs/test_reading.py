"""What the main job passes on from reading: metadata, offsets, and its account of the input."""

import json

import pytest
from pyspark.sql import SparkSession

import idiomspark
from idiomspark.cli import main
from tests.helpers import FEW_IDIOMS, rows, run_of

pytestmark = [pytest.mark.spark, pytest.mark.usefixtures("spark")]

TEXT = "\ufeff😀 &amp;\r\n\r\nHe <i>hit</i> the\r\nroof."
MATCH = "hit</i> the\r\nroof"


def test_rows_can_be_traced_and_the_summary_accounts_for_the_input(tmp_path, capsys):
    corpus, output = tmp_path / "in" / "site=a", tmp_path / "out"
    corpus.mkdir(parents=True)
    (corpus / "a.jsonl").write_text(json.dumps({"text": TEXT, "meta": {"url": "u"}}), "utf-8")
    (corpus / "b.txt").write_text("@@1 She spilled the beans .\n", "utf-8")
    (corpus / "c.cha").write_text("@Begin\n*CHI:\thit the roof .\n", "utf-8")
    options = ["--keep-field", "meta.url", "--genre-field", "knid", *FEW_IDIOMS]
    assert main(["classify", "--input", str(corpus), "--output", str(output), *options]) == 0

    roof, beans = sorted(rows(output), key=lambda row: row["idiom"])
    assert TEXT[roof["doc_start"] : roof["doc_end"]] == MATCH
    assert (beans["doc_start"], beans["doc_end"]) == (None, None)
    expected = [{"site": "a", "meta.url": "u"}, {"site": "a"}]
    documents = sorted(rows(output, "documents"), key=lambda row: row["source"])
    assert [dict(row["metadata"]) for row in (roof, beans, *documents)] == expected * 2

    reading = run_of(output)["reading"]
    assert reading["formats"] == {name: {"files": 1, "words": 4} for name in ("jsonl", "linear")}
    assert (reading["skipped"], reading["unwrapped"]) == ({"not a corpus file": 1}, 1)
    printed = capsys.readouterr()
    assert "as jsonl" in printed.out and "--genre-field knid did nothing" in printed.err


def test_classify_and_classify_dataframe_give_offsets(spark):
    frame = SparkSession(spark).createDataFrame([(TEXT,)], "text string")
    found = idiomspark.classify_dataframe(frame, idioms=["hit the roof"]).collect()
    found += idiomspark.classify(TEXT, idioms=["hit the roof"])
    assert [TEXT[row["doc_start"] : row["doc_end"]] for row in found] == [MATCH] * 2
