"""The labelling loop: scan, sample, label, train, classify again."""

import csv

import numpy as np
import pytest

from idiomspark.classifiers.folder import load_model
from idiomspark.classifiers.training import train
from idiomspark.cli import main
from idiomspark.labels.files import read_labels
from idiomspark.lexicon.files import load_lexicon
from idiomspark.storage.builtin import data_path
from tests.helpers import rows, run_of

pytestmark = [pytest.mark.spark, pytest.mark.usefixtures("spark")]


def test_spark_fits_what_the_library_fits_with_a_users_vectors(tmp_path):
    lines = data_path("examples.tsv").read_text("utf-8").splitlines(keepends=True)
    kept = [line for line in lines if line.startswith(("idiom\t", "hit the roof\t", "at sea\t"))]
    (tmp_path / "labels.tsv").write_text("".join(kept), "utf-8")
    words, random = sorted(set("".join(kept).lower().split())), np.random.default_rng(0)
    glove = (" ".join([word, *map(str, random.normal(size=6))]) for word in words)
    (tmp_path / "glove.txt").write_text("\n".join(glove), "utf-8")
    call = ["train", "--labels", str(tmp_path / "labels.tsv"), "--split", "train"]
    call += ["--vectors", str(tmp_path / "glove.txt"), "--method", "covar_sp", "fast"]
    assert main([*call, "--output", str(tmp_path / "model")]) == 0

    saved = load_model(tmp_path / "model")
    examples = read_labels([tmp_path / "labels.tsv"], load_lexicon(), ["train"]).examples
    direct = train(examples, saved.vectors, ["covar_sp", "fast"])
    uses = [example.use for example in examples]
    assert saved.vectors.dimensions == 6 and list(saved.parts) == list(direct.parts)
    for method in saved.parts:
        scores = (model.decide(uses, method).score for model in (saved, direct))
        np.testing.assert_allclose(*scores, atol=1e-3)


def test_a_filled_sheet_changes_an_earlier_output(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["classify", "--idiom", "hit the roof", "--output", "first"]) == 0
    assert main(["sample", "first", "--output", "sheet.csv"]) == 0
    with open("sheet.csv", encoding="utf-8-sig", newline="") as file:
        sheet = list(csv.DictReader(file))
    with open("filled.csv", "w", encoding="cp1252", newline="") as file:
        writer = csv.DictWriter(file, sheet[0], delimiter=";")
        writer.writeheader()
        writer.writerows([sheet[0], *(row | {"label": "L"} for row in sheet[1:])])
    assert main(["train", "--labels", "filled.csv", "--extend", "--output", "model"]) == 0
    counts = {"examples": len(sheet) - 1, "idiomatic": 0, "skipped": 1, "idioms": 1}
    assert run_of("model")["counts"] == counts
    assert main(["classify", "--reclassify", "first", "--model", "model", "--output", "again"]) == 0
    before, after = ({r["occurrence_id"]: r["score"] for r in rows(f)} for f in ("first", "again"))
    assert before.keys() == after.keys() and all(after[key] < before[key] for key in before)
