import json

import numpy as np
import pyarrow.parquet as pq
import pytest
from scipy.stats import ttest_rel
from sklearn.metrics import average_precision_score

from idiomspark.errors import UsageError
from idiomspark.evaluation.pair_protocol import evaluate_pairs
from idiomspark.labels.pair_files import Pair, read_pairs, read_splits
from idiomspark.lexicon.entries import Entry, Lexicon
from idiomspark.paraphrase import pair_metrics as metrics
from idiomspark.records import Definition

LEXICON = Lexicon([Entry("see red", "to get angry"), Entry("go spare", "to rage")])
PAIR = Pair(Definition("see red", "to get angry"), Definition("go spare", "to rage"), True)
PAPER = "=========\n1\t \n(1)see_red\t\t\t\t(2)go_spare\n(11)to_get_angry\n(22)to_rage\n"


def written(folder, name, text):
    (folder / name).write_bytes(text.encode())
    return folder / name


def table(*rows):
    lines = (f"a{n},b{n},{one},{other},{label}\n" for n, (one, other, label) in enumerate(rows))
    return "idiom1,idiom2,definition1,definition2,label\n" + "".join(lines)


def test_tied_pairs_are_not_parted_by_position():
    scores, labels = np.array([0.9, 0.5, 0.5, 0.5, 0.5, 0.5]), np.array([1, 1, 0, 0, 0, 0], bool)
    assert metrics.highest_f(scores, labels) == pytest.approx((0.9, 1, 0.5, 2 / 3))
    assert metrics.at_threshold(scores, labels, 0.5) == pytest.approx((0.5, 1 / 3, 1, 0.5))
    assert metrics.at_threshold(scores, labels, 1).f == 0


def test_average_precision_and_the_t_test_agree_with_the_libraries():
    random = np.random.default_rng(0)
    scores, (labels, other) = random.integers(9, size=60) / 9, random.random((2, 60)) < 0.4
    expected = average_precision_score(labels, scores)
    assert metrics.average_precision(scores, labels) == pytest.approx(expected)
    expected = ttest_rel(labels * 1.0, other * 1.0).pvalue
    assert metrics.paired_t_p(labels, other) == pytest.approx(expected)
    assert metrics.paired_t_p(labels, labels) == 1


def test_the_bootstrap_counts_the_samples_against_the_leader():
    assert metrics.bootstrap_p(np.arange(99), np.full(99, 3.5)) == 2 * (4 + 1) / 100
    assert metrics.bootstrap_p(np.ones(9), np.ones(9)) == 1


@pytest.mark.parametrize(
    "text",
    [
        PAPER,
        "\ufeff" + PAPER.replace("\n", "\r\n\r\n") + "=========",
        "Idiom A;Idiom B;Label\nsee red;go spare;Yes\n",
        "idiom,paraphrase,label\nsee red,go spare,1.0\n",
        json.dumps({"idiom1": "see red", "idiom2": "go spare", "label": True}),
    ],
)
def test_layouts(tmp_path, text):
    assert read_pairs(written(tmp_path, "pairs", text), LEXICON) == [PAIR]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PAPER + PAPER.partition("(22)")[0], "line 7: expected a label"),
        (PAPER + PAPER.removeprefix("========="), "line 2: expected a label"),
        (PAPER.replace("1\t", "2\t"), "line 2: `label` is '2'"),
        ("idiom1,idiom2,label\nsee red,eat crow,0", "no definition of 'eat crow'"),
        ("idiom1,idiom2,label\nsee red,,0", "no `idiom2`"),
        ("", "holds no pairs"),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(UsageError, match=message):
        read_pairs(written(tmp_path, "pairs", text), LEXICON)


@pytest.mark.parametrize(
    ("names", "tuning"),
    [(["a", "my_dev.csv"], 1), (["devices", "b"], 0), (["test", "b"], 1), (["latest", "b"], 0)],
)
def test_which_file_tunes(tmp_path, names, tuning):
    paths = [written(tmp_path, name, table((name, "x", 1))) for name in names]
    (development,), (test,) = read_splits(paths, LEXICON)
    assert (development.first.text, test.first.text) == (names[tuning], names[1 - tuning])


def test_a_split_column_beats_the_file_name(tmp_path):
    text = "idiom1,idiom2,label,split\nsee red,go spare,1,test\ngo spare,see red,0,Dev\n"
    (development,), (test,) = read_splits([written(tmp_path, "dev.csv", text)], LEXICON)
    assert (development.label, test.label) == (False, True)


def test_the_threshold_comes_from_development_pairs_alone(tmp_path):
    # The cosines are 1 and 0.5, then 1, 0.5, 0.5 and 0.
    development = table(("p q", "p q", 1), ("p q", "p r", 0))
    test = table(("s t", "s t", 1), ("s t", "s u", 1), ("t u", "t v", 0), ("s", "t", 0))
    paths = [written(tmp_path, "test.csv", test), written(tmp_path, "dev.csv", development)]
    folder = tmp_path / "out"
    run = evaluate_pairs(paths, ["cos_sim", "lexical_sim"], folder, vectors=None)
    figures = [run["results"][0][n] for n in ("threshold", "f", "highest_f", "average_precision")]
    assert figures == pytest.approx([1, 2 / 3, 0.8, (1 + 2 / 3) / 2])
    assert pq.read_table(folder / "results").to_pylist() == run["results"]
    assert [len(pq.read_table(folder / name)) for name in ("scores", "comparisons")] == [8, 1]
    report = " ".join((folder / "report.md").read_text("utf-8").split())
    assert "| 0.500 | a1 | s t | b1 | s u |" in report
    assert (folder / "precision_recall.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("name", "message"), [("pairs", "need both labels"), ("development", "add a file of test")]
)
def test_pairs_that_cannot_be_scored(tmp_path, name, message):
    with pytest.raises(UsageError, match=message):
        evaluate_pairs([written(tmp_path, name, PAPER)], ["cos_sim"], tmp_path, vectors=None)
