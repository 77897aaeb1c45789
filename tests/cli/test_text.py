"""`text` and the Python function, neither of which needs Spark."""

import io
import json
import subprocess
import sys

import pytest

import idiomspark
from idiomspark.cli import main
from tests.helpers import ROOT


def output_of(capsys, *argv):
    assert main(argv) == 0
    return capsys.readouterr().out


def test_text_reads_standard_input_in_any_encoding(capsys, monkeypatch):
    monkeypatch.setattr(
        "sys.stdin", io.TextIOWrapper(io.BytesIO("Zoë is over the moon.".encode("utf-16")))
    )
    [row] = json.loads(output_of(capsys, "text", "--json"))
    assert (row["idiom"], row["sentence"]) == ("over the moon", "Zoë is over the moon.")
    assert "on cloud nine" in [paraphrase["idiom"] for paraphrase in row["paraphrases"]]


def test_explain_names_words_that_pull_each_way(capsys):
    text = "She spilled the beans on the kitchen floor."
    [row] = json.loads(output_of(capsys, "text", "--json", "--explain", text))
    pulls = {entry["word"]: entry["pull"] for entry in row["explanation"]}
    assert pulls["floor"] < 0 and "beans" not in pulls
    assert "toward literal: " in output_of(capsys, "text", "--explain", text)


def test_text_says_when_there_is_no_idiom(capsys):
    assert output_of(capsys, "text", "Plain words.") == "No idiom found.\n"


def test_classify_numbers_the_texts_and_skips_missing_ones():
    found = idiomspark.classify([None, "A red herring.", float("nan"), "", "Two red herrings."])
    assert [row["text_index"] for row in found] == [1, 4]
    assert list(found[0]) == list(idiomspark.Row.__annotations__)
    with pytest.raises(TypeError, match="not int"):
        idiomspark.classify([3])


def test_classify_sees_a_changed_lexicon(tmp_path):
    for idiom in ("red herring", "a whole new ball game"):
        (tmp_path / "mine.txt").write_text(idiom)
        [row] = idiomspark.classify(
            "A red herring, a whole new ball game.", lexicon=tmp_path / "mine.txt"
        )
        assert row["idiom"] == idiom


def test_classifying_imports_neither_spark_nor_pandas():
    program = "import sys, idiomspark; idiomspark.classify('A red herring.'); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True)
    assert {"numpy", "pyspark", "pandas", "sklearn"} & set(done.stdout.split()) == {"numpy"}
