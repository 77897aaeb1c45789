"""What may happen around a run of the main job, and how it is called from Python."""

import os

import pytest

import idiomspark
from idiomspark.cli import main
from idiomspark.errors import IdiomsparkError
from idiomspark.jobs import classify as classify_job
from idiomspark.storage.destination import Destination
from idiomspark.storage.stores import open_store
from tests.helpers import FEW_IDIOMS, rows, run_of, snapshot, write_corpus

needs_spark = pytest.mark.usefixtures("spark")


@pytest.fixture
def classify(tmp_path):
    write_corpus(tmp_path / "texts", files=2, lines=2)
    call = ["classify", "--input", tmp_path / "texts", "--output", tmp_path / "out", *FEW_IDIOMS]
    return lambda *more: main([*map(str, call), *more])


def before_the_tasks(monkeypatch, act):
    def run_tasks(*arguments, real=classify_job.run_tasks):
        act(*arguments)
        return real(*arguments)

    monkeypatch.setattr(classify_job, "run_tasks", run_tasks)


@pytest.mark.spark
@needs_spark
def test_resuming_a_finished_run_does_nothing(classify, tmp_path):
    assert classify() == 0
    (tmp_path / "out/notes.txt").write_text("mine")
    before = snapshot(tmp_path)
    assert classify("--resume") == 0 and classify("--resume", "--overwrite") == 0
    assert classify("--resume", "--no-text") == 2
    assert snapshot(tmp_path) == before


def test_a_second_run_is_refused_before_it_loads_anything(classify, tmp_path, monkeypatch, capsys):
    monkeypatch.delattr(classify_job, "load_resources")
    with Destination(open_store(tmp_path / "out")).locked():
        assert classify("--overwrite") == 2
    assert "another run" in capsys.readouterr().err


def test_strict_fails_on_the_plan_without_starting_spark(classify, tmp_path, monkeypatch, capsys):
    monkeypatch.delattr(classify_job, "spark_context")
    (tmp_path / "texts/cut.zip").write_bytes(b"PK\x03\x04" + bytes(40))
    assert classify("--strict") == 1
    assert "cut.zip" in capsys.readouterr().err and os.listdir(tmp_path) == ["texts"]


def test_under_spark_submit_the_context_starts_before_the_listing(classify, monkeypatch, capsys):
    def start(*_):
        raise IdiomsparkError("the context came first")

    monkeypatch.setattr(classify_job, "is_submitted", lambda: True)
    monkeypatch.setattr(classify_job, "spark_context", start)
    assert classify("--input", "no such folder") == 1
    assert "the context came first" in capsys.readouterr().err


@pytest.mark.spark
@needs_spark
def test_an_input_replaced_during_the_run_is_a_reject(classify, tmp_path, monkeypatch):
    longer = "@@7 <p> Prices hit the roof .\n" * 50
    with monkeypatch.context() as patch:
        before_the_tasks(patch, lambda *_: (tmp_path / "texts/text0.txt").write_text(longer))
        assert classify() == 0
    [reject] = rows(tmp_path / "out", "rejects")
    assert reject["source"].endswith("text0.txt") and "changed" in reject["reason"]
    assert len(rows(tmp_path / "out")) == 4
    assert classify("--append") == 0 and len(rows(tmp_path / "out")) == 54


@pytest.mark.spark
@needs_spark
def test_an_attempt_that_outlives_the_run_leaves_nothing(classify, tmp_path, monkeypatch):
    late = []

    def start_an_attempt(context, work, tasks, ledger, finished, staging, keep_text):
        (tmp_path / ".out.partial/occurrences/half-written.tmp").touch()
        late.append(lambda: ledger.put(staging, "occurrences/late.parquet", b"rows"))

    before_the_tasks(monkeypatch, start_an_attempt)
    assert classify() == 0
    with pytest.raises(IdiomsparkError):
        late[0]()
    assert sorted(os.listdir(tmp_path)) == ["out", "texts"]
    assert set(open_store(tmp_path / "out").names()) == {
        "run.json",
        *run_of(tmp_path / "out")["files"],
    }
    # Object storage has no folders to lack, so there the attempt takes its file back.
    (tmp_path / ".out.partial/occurrences").mkdir(parents=True)
    with pytest.raises(IdiomsparkError, match="has ended"):
        late[0]()
    assert not snapshot(tmp_path / ".out.partial")


@pytest.mark.spark
@needs_spark
def test_what_is_left_out_is_said(classify, tmp_path, capsys):
    (tmp_path / "texts/.git/lfs").mkdir(parents=True)
    write_corpus(tmp_path / "texts/.git/lfs/objects", files=2, lines=2)
    assert classify("--strict", "--exclude", "*1.txt", "*.pdf") == 0
    said = capsys.readouterr()
    assert "2, such as" in said.out and ".git: skipped" in said.out
    assert "--exclude *.pdf left nothing out" in said.err and "*1.txt" not in said.err
    assert len(rows(tmp_path / "out")) == 4


@pytest.mark.spark
def test_classify_corpus_returns_the_run_and_leaves_spark_running(spark, tmp_path):
    expected = write_corpus(tmp_path / "texts", files=2, lines=2) // 2
    run = idiomspark.classify_corpus(
        input=(tmp_path / "texts").glob("*.txt"),
        output=tmp_path / "out",
        idioms="hit the roof",
        no_text=True,
        lexicon=None,
        conf={"spark.task.maxFailures": 2},
    )
    assert run == run_of(tmp_path / "out") and run["counts"]["occurrences"] == expected
    assert "context" not in rows(tmp_path / "out")[0] and spark.parallelize([1]).count() == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"overwite": True}, "no option overwite. Did you mean overwrite"),
        ({"config": "job.toml"}, "no option config. There are: output"),
        ({"overwrite": "false"}, "overwrite takes True or False"),
        ({"task_bytes": 0}, "task_bytes takes a whole number"),
        ({"input": [3]}, "input takes a string or path"),
        ({"input": []}, "empty list"),
        ({"lexicon": ["a.csv"]}, "lexicon takes a string or path"),
        ({"format": "docx"}, "docx"),
        ({"method": "guess"}, "guess"),
        ({"output": None}, "--output"),
    ],
)
def test_classify_corpus_names_a_wrong_option(tmp_path, options, message):
    with pytest.raises(idiomspark.UsageError, match=message):
        idiomspark.classify_corpus(**{"output": tmp_path / "out"} | options)
    assert os.listdir(tmp_path) == []
