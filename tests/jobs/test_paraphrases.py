import json

import pytest

from idiomspark.cli import main
from idiomspark.lexicon.files import load_lexicon
from idiomspark.paraphrase.build import write_table
from idiomspark.paraphrase.methods import builtin_settings
from idiomspark.paraphrase.similarity import MethodContext
from idiomspark.paraphrase.table import load_paraphrases

ROWS = [
    "Over the Moon!\textremely happy",
    "on_cloud_9\textremely happy",
    "hit the hay\tgo to bed",
    "turn in\tgo to sleep",
    "cold turkey\t",
    "eat crow\t?",
]


def lexicon_file(folder, rows=ROWS):
    (folder / "lexicon.tsv").write_text("\n".join(["idiom\tdefinition", *rows]), "utf-8")
    return str(folder / "lexicon.tsv")


def build(folder, *options, rows=ROWS):
    output = str(folder / "out")
    return main(
        ["paraphrases", "--lexicon", lexicon_file(folder, rows), "--output", output, *options]
    )


def listed(folder):
    found = {}
    for row in load_paraphrases(folder / "out").rows.to_pylist():
        found.setdefault(row["idiom"], []).append((row["paraphrase"], row["score"]))
    return found


def run_of(folder):
    return json.loads((folder / "out" / "run.json").read_bytes())


@pytest.mark.spark
def test_names_stay_as_spelled_and_undefined_entries_are_reported(spark, tmp_path, capsys):
    assert build(tmp_path, "--threshold", "0.9") == 0
    assert listed(tmp_path) == {
        "Over the Moon!": [("on_cloud_9", 1)],
        "on_cloud_9": [("Over the Moon!", 1)],
    }
    assert run_of(tmp_path)["without_definition"] == ["cold turkey", "eat crow"]
    assert "2 idiom(s) have no definition" in capsys.readouterr().err


@pytest.mark.spark
def test_spark_and_file_order_do_not_change_the_table(spark, tmp_path):
    rows = [f"{e.idiom}\t{e.senses[0].definition}" for e in load_lexicon().entries[:600]]
    assert build(tmp_path, "--top", "2", rows=rows) == 0
    backwards = load_lexicon(lexicon_file(tmp_path, rows[::-1]))
    settings = builtin_settings("idiomsim_plus")
    write_table(tmp_path, backwards, "idiomsim_plus", settings, 2, MethodContext())
    part = "paraphrases/part-00000.parquet"
    assert (tmp_path / part).read_bytes() == (tmp_path / "out" / part).read_bytes()
    assert max(map(len, listed(tmp_path).values())) == 2


@pytest.mark.spark
def test_own_pairs_and_vectors_set_the_threshold(spark, tmp_path):
    pairs, vectors = tmp_path / "mine.csv", tmp_path / "vectors.txt"
    pairs.write_text("idiom1,idiom2,label\nhit the hay,turn in,1\nturn in,on_cloud_9,0\n")
    vectors.write_text("bed 1 0\nsleep 3 4\nhappy -1 0\n")
    assert build(tmp_path, "--pairs", str(pairs), "--vectors", str(vectors), "--alpha", "1") == 0
    fitted = run_of(tmp_path)["fitted"]
    assert (fitted["weights"], fitted["threshold"]) == ([0, 1], 0.6)
    assert listed(tmp_path)["turn in"] == [("hit the hay", 0.6)]


@pytest.mark.parametrize(
    ("options", "rows", "message"),
    [
        ([], ["cold turkey\t"], "no entry has a definition"),
        (["--alpha", "2"], ROWS, "from 0 to 1"),
        (["--alpha", "0.5", "--method", "wtmf"], ROWS, "not for wtmf"),
        (["--threshold", "80"], ROWS, "above 1"),
        (["--threshold", "nan"], ROWS, "not a number"),
        (["--pairs", "missing.csv"], ROWS, "cannot be read"),
    ],
)
def test_wrong_calls(tmp_path, capsys, options, rows, message):
    assert build(tmp_path, *options, rows=rows) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
