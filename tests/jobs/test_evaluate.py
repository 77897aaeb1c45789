import json

import numpy as np
import pandas as pd
import pytest

from idiomspark.classifiers.methods import ENCODER_METHODS, METHODS
from idiomspark.cli import main

TOPICS = {
    "idiomatic": "fraud scandal corruption angry boss minister lawyer tax bribery furious".split(),
    "literal": "referee football ball rain goal tiles pitch stadium hail branch".split(),
}
WORDINGS = {
    "blow whistle": "blew the whistle",
    "hit roof": "hit the roof",
    "lose head": "lost his head",
}


@pytest.fixture(scope="module")
def labels(tmp_path_factory):
    """For each idiom 8 + 8 training and 4 + 4 test rows, and one that the matcher cannot find."""
    random = np.random.default_rng(0)
    rows = [
        {"idiom": idiom, "label": label, "split": "train" if n < 8 else "test"}
        | {"text": f"He {wording}, {' '.join(random.choice(words, 9))}."}
        for idiom, wording in WORDINGS.items()
        for label, words in TOPICS.items()
        for n in range(12)
    ]
    rows.append(rows[-1] | {"text": "Its head, alas, the rain took.", "start": 4, "end": 8})
    path = tmp_path_factory.mktemp("labels") / "labels.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    return str(path)


@pytest.fixture
def evaluate(spark, labels, tmp_path):
    def run(*options):
        assert main(["evaluate", "--labels", labels, f"--output={tmp_path}/out", *options]) == 0
        content = json.loads((tmp_path / "out" / "run.json").read_text())
        return content, pd.read_parquet(tmp_path / "out" / "results").set_index("method")

    return run


def report_in(folder):
    return " ".join((folder / "out" / "report.md").read_text("utf-8").split())


@pytest.mark.spark
def test_given_splits_are_the_default_and_serve_every_method(evaluate, tmp_path):
    run, results = evaluate()
    assert (run["protocol"], run["counts"]["scored_rows"]) == ("splits", 25)
    assert list(results.index) == [*(m for m in METHODS if m not in ENCODER_METHODS), "majority"]
    assert results.accuracy["covar_fro"] > 0.9
    assert results.accuracy["majority"] == 12 / 25
    rows = pd.read_parquet(tmp_path / "out" / "predictions")
    right = (rows.label == rows.predicted).groupby(rows.method).mean()
    assert right.to_dict() == pytest.approx(results.accuracy.to_dict())
    assert "| covar_fro |" in report_in(tmp_path)
    assert {"methods.png", "idioms.png", "calibration.png"} < set(run["files"])


@pytest.mark.spark
def test_the_2016_protocol(evaluate, tmp_path):
    run, results = evaluate("--runs", "3", "--method", "textsim", "cform")
    assert (run["protocol"], run["counts"]["runs"]) == ("2016", 9)
    assert results.idiom_accuracy["textsim"] > 0.9
    assert results.idiom_recall["cform"] == 1  # every use has the canonical form
    assert "| hit the roof | 9 | 3 | 3 |" in report_in(tmp_path)


@pytest.mark.spark
def test_held_out_idioms_are_decided_by_the_pooled_state(evaluate, tmp_path):
    evaluate("--protocol", "idioms", "--method", "p_idf", "--idiom", "hit_roof", "blow whistle")
    rows = pd.read_parquet(tmp_path / "out" / "predictions")
    assert rows.decided_by.value_counts().to_dict() == {"p_idf_pooled": 48, "majority": 48}


@pytest.mark.spark
def test_a_saved_model_is_scored_as_it_is_or_extended(evaluate, labels, tmp_path, capsys):
    model = str(tmp_path / "model")
    assert (
        main(["train", "--labels", labels, "--split=train", "--method=gmm", "--output", model]) == 0
    )
    run, results = evaluate("--model", model, "--found-only")
    assert (run["counts"]["test_rows"], results.rows["gmm"]) == (25, 24)
    assert "`majority` is each idiom's commoner label in the test rows" in capsys.readouterr().out
    run, results = evaluate("--extend", model, "--folds", "2", "--overwrite")
    assert (run["protocol"], results.rows["gmm"]) == ("folds", 73)
    lacking = ["--model", model, "--method", "textsim", "--output", str(tmp_path / "other")]
    assert main(["evaluate", "--labels", labels, *lacking]) == 2
    assert "idiomspark train" in capsys.readouterr().err


@pytest.mark.spark
def test_pairs_go_through_the_2015_protocol(spark, tmp_path, capsys):
    rows = [
        "idiom1,definition1,idiom2,definition2,label",
        "kick the bucket,to die,pass away,to die peacefully,1",
        "kick the bucket,to die,spill the beans,reveal a secret,0",
    ]
    (tmp_path / "test.csv").write_text("\n".join(rows))
    options = [f"--pairs={tmp_path}/test.csv", "--method=cos_sim", f"--output={tmp_path}/out"]
    assert main(["evaluate", *options]) == 0
    assert pd.read_parquet(tmp_path / "out" / "results").highest_f.tolist() == [1]
    assert "2 test pairs" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--pairs x", "--labels cannot go with --pairs"),
        ("--model --folds 3", "--folds cannot go with --model"),
        ("--protocol folds --runs 3", "--runs cannot go with --protocol folds"),
        ("--folds 1", "2 or more"),
        ("--method cos_sim", "unknown method"),
        ("--idiom unheard", "no row for 'unheard'"),
        ("--split-column side", "no such column"),
        ("--split-column label --train-split literal --test-split idiomatic", "both classes"),
    ],
)
def test_a_wrong_call_is_explained(labels, tmp_path, capsys, options, message):
    assert main(["evaluate", "--labels", labels, f"--output={tmp_path}/out", *options.split()]) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
