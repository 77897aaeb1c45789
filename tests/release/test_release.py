"""Holds release 0.1.0 fixed. It wrote everything in `stored/`, which is never written again."""

import json
import shutil
from pathlib import Path

import pytest

import idiomspark
from idiomspark.classifiers.folder import load_model, save_model
from idiomspark.cli import main
from idiomspark.labels.files import read_labels
from idiomspark.lexicon.files import load_lexicon
from idiomspark.vectors.files import load_vectors
from tests.helpers import needs_encoder, rows, run_of
from tests.release import released_script

STORED = Path(__file__).parent / "stored"
EXPECTED = json.loads((STORED / "expected.json").read_text())
OWN = {"lexicon": STORED / "lexicon.csv", "model": STORED / "model"}
METHODS = [pytest.param(m, marks=[needs_encoder] * (m == "best")) for m in EXPECTED["scores"]]
# int8 arithmetic differs a little between processors and runtimes.
TOLERANCE = {"best": 0.03}


@pytest.fixture
def copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "stored"))


def assert_as_released(found, released):
    """A later release may add keys."""
    assert len(found) == len(released)
    for new, old in zip(found, released, strict=True):
        for key, value in old.items():
            assert new[key] == (pytest.approx(value, abs=1e-4) if type(value) is float else value)


@pytest.mark.parametrize("method", METHODS)
def test_a_model_decides_as_it_did_and_after_saving_again(method, tmp_path):
    save_model(load_model(OWN["model"]), tmp_path)
    for model in (OWN["model"], tmp_path):
        found = idiomspark.classify(EXPECTED["texts"], **OWN | {"model": model}, method=method)
        expected = pytest.approx(EXPECTED["scores"][method], abs=TOLERANCE.get(method, 1e-4))
        assert [row["score"] for row in found] == expected


def test_lexicon_model_and_paraphrase_table_give_the_same_rows():
    found = idiomspark.classify(EXPECTED["texts"], **OWN, paraphrases=STORED / "paraphrases")
    for new, old in zip(found, EXPECTED["rows"], strict=True):
        if old["idiom"] == "hit a nerve":  # it has no definition, and borrows the built-in one
            new["definition"] = old["definition"]
    assert_as_released(found, EXPECTED["rows"])


@pytest.mark.parametrize("command", ["stats", "kwic"])
def test_an_output_reads_as_it_did(command, capsys):
    assert main([command, str(STORED / "output"), "--format", "jsonl"]) == 0
    printed = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert_as_released(printed, EXPECTED[command])


def test_vectors_and_a_labelling_sheet_open_whole():
    vectors, as_text = (load_vectors(STORED / name) for name in ("vectors", "vectors/vectors.txt"))
    words = ["landlord", "roof", "volcano"]
    assert vectors.has_vector[vectors.rows(words)].all()
    assert vectors.matrix[vectors.rows(words)] == pytest.approx(as_text.matrix[as_text.rows(words)])
    labels = read_labels([STORED / "sheet.csv"], load_lexicon())
    assert sorted(example.idiomatic for example in labels.examples) == [False] * 3 + [True] * 5


def test_every_idiom_name_is_still_a_wording_of_an_entry():
    lexicon, names = load_lexicon(), (STORED / "idiom_names.txt").read_text("utf-8").splitlines()
    wordings = {form for entry in lexicon for form in (entry.idiom, *entry.alternatives)}
    assert len(names) > 2369 and [name for name in names if name not in wordings] == []


@pytest.mark.spark
def test_an_output_is_classified_again_with_its_twins_names(spark, copy):
    assert main(["classify", "--reclassify", "output", "--output", "again"]) == 0
    kept = ("occurrence_id", "idiom", "match_text", "context")
    old, new = ([[row[c] for c in kept] for row in rows(name)] for name in ("output", "again"))
    assert new == old and all(row["definition"] for row in rows("again"))


@pytest.mark.spark
def test_a_script_with_every_function_and_option_runs(spark, copy):
    from pyspark.sql import SparkSession

    assert released_script.failed_commands() == []
    configured = run_of("new/b")["settings"]
    assert (configured["kind"], configured["no_text"]) == ("vnc", True)
    row, in_frame = released_script.classified(SparkSession(spark))
    released = EXPECTED["rows"][-2] | {"text_index": 0}
    assert_as_released([row, in_frame | {"text_index": 0}], [released, released])
