"""The main job, called in this process on the shared Spark context."""

import gzip
import json
import shutil
from itertools import pairwise

import pyarrow.parquet as pq
import pytest

import idiomspark
from idiomspark.cli import main
from idiomspark.jobs import classify as classify_job
from idiomspark.pipeline.schema import OCCURRENCES
from idiomspark.spark.classify import pack
from idiomspark.storage.builtin import data_path
from tests.helpers import rows, run_of, snapshot, write_corpus

pytestmark = [pytest.mark.spark, pytest.mark.usefixtures("spark")]


def classify(output, *arguments):
    return main(["classify", "--output", str(output), *map(str, arguments)])


@pytest.fixture(scope="module")
def sample(spark, tmp_path_factory):
    output = tmp_path_factory.mktemp("sample") / "out"
    assert classify(output) == 0
    return output


def test_the_sample_gives_whole_rows(sample):
    found = rows(sample)
    assert pq.read_table(sample / "occurrences").schema.names == OCCURRENCES.names
    assert len({row["occurrence_id"] for row in found}) == len(found) > 60
    for row in found:
        assert row["context"][row["match_start"] : row["match_end"]] == row["match_text"]
        assert row["match_text"] in row["sentence"] and row["definition"]
        assert (row["label"] == "idiomatic") == (row["score"] >= 0.5)
        assert row["label"] == "idiomatic" or row["paraphrases"] == []
    assert {row["label"] for row in found if row["idiom"] == "hit the roof"} == {
        "idiomatic",
        "literal",
    }
    assert any(row["paraphrases"] for row in found) and any(row["sentence_id"] for row in found)


def test_the_counts_are_those_of_the_tables(sample):
    counts, documents = run_of(sample)["counts"], rows(sample, "documents")
    assert (counts["documents"], counts["occurrences"]) == (len(documents), len(rows(sample)))
    assert counts["words"] == sum(row["words"] for row in documents)
    assert counts["literal"] == sum(row["label"] == "literal" for row in rows(sample))
    assert {row["source"] for row in documents} == set(map(str, data_path("sample").iterdir()))
    assert pq.read_table(sample / "rejects").schema.names == ["source", "position", "reason"]


def test_the_run_names_what_it_ran_on(sample):
    run = run_of(sample)
    assert run["spark"]["version"] == run["versions"]["pyspark"]
    assert {"idiomspark", "python", "numba", "pyarrow"} <= run["versions"].keys()


def test_partitioning_changes_no_row(sample, tmp_path):
    assert classify(tmp_path / "out", "--task-bytes", 3000) == 0
    assert run_of(tmp_path / "out")["tasks"]["all"] > 3
    assert rows(tmp_path / "out") == rows(sample)
    assert rows(tmp_path / "out", "documents") == rows(sample, "documents")


def test_the_library_gives_the_same_rows_without_spark(sample):
    posts = data_path("sample") / "posts.jsonl"
    direct = idiomspark.classify(json.loads(line)["text"] for line in posts.open(encoding="utf-8"))
    columns = [name for name in direct[0] if name != "text_index"]
    from_spark = [row for row in rows(sample) if row["source"] == str(posts)]
    first, second = (sorted(repr([r[c] for c in columns]) for r in t) for t in (direct, from_spark))
    assert first == second


def test_a_long_plain_text_is_one_document_however_it_is_split(tmp_path):
    paragraphs = [f"Day {n} was long and dull. " * 30 + "He hit the roof." for n in range(3000)]
    (tmp_path / "book.txt").write_text("\n\n".join(paragraphs))
    assert (
        classify(tmp_path / "out", "--input", tmp_path / "book.txt", "--task-bytes", 700_000) == 0
    )
    assert run_of(tmp_path / "out")["tasks"]["all"] > 1
    assert [row["words"] for row in rows(tmp_path / "out", "documents")] == [3000 * 184]
    found = sorted(rows(tmp_path / "out"), key=lambda row: row["paragraph"])
    assert [row["paragraph"] for row in found] == list(range(3000))
    assert all(
        row["context"] == "\n".join(paragraphs[max(n - 1, 0) : n + 2])
        for n, row in enumerate(found)
    )


def test_a_cut_file_is_a_reject_and_fails_a_strict_run(sample, tmp_path, capsys):
    write_corpus(corpus := tmp_path / "corpus", files=1, lines=400)
    packed = gzip.compress((corpus / "text0.txt").read_bytes())
    (corpus / "cut.txt.gz").write_bytes(packed[: len(packed) // 2])
    assert classify(tmp_path / "out", "--input", corpus) == 0
    assert "cut.txt.gz" in capsys.readouterr().err
    assert [row["reason"].split(":")[0] for row in rows(tmp_path / "out", "rejects")] == [
        "truncated"
    ]
    before = snapshot(tmp_path)
    assert classify(tmp_path / "out", "--input", corpus, "--strict", "--overwrite") == 1
    assert "cut.txt.gz" in capsys.readouterr().err and snapshot(tmp_path) == before


def test_nothing_readable_fails_and_no_idiom_does_not(tmp_path, capsys):
    (tmp_path / "empty.txt").touch()
    assert classify(tmp_path / "out", "--input", tmp_path / "empty.txt") == 1
    assert "no readable text" in capsys.readouterr().err and not (tmp_path / "out").exists()
    (tmp_path / "plain.txt").write_text("Nothing figurative here.")
    assert classify(tmp_path / "out", "--input", tmp_path / "plain.txt") == 0
    assert pq.read_table(tmp_path / "out/occurrences").shape == (0, len(OCCURRENCES))


def test_a_retried_task_duplicates_no_row(tmp_path, monkeypatch):
    expected = write_corpus(tmp_path / "corpus")
    real = classify_job.run_tasks

    def with_failures(context, work, *rest):
        def fail_once(units, writer):
            from pyspark import TaskContext

            work(units, writer)
            if TaskContext.get().attemptNumber() == 0:
                (tmp_path / f"failed-{TaskContext.get().partitionId()}").touch()
                raise RuntimeError("lost after writing")

        return real(context, fail_once, *rest)

    monkeypatch.setattr(classify_job, "run_tasks", with_failures)
    assert classify(tmp_path / "out", "--input", tmp_path / "corpus", "--task-bytes", 9000) == 0
    assert len(list(tmp_path.glob("failed-*"))) == run_of(tmp_path / "out")["tasks"]["all"] > 1
    assert (
        len({r["occurrence_id"] for r in rows(tmp_path / "out")})
        == len(rows(tmp_path / "out"))
        == expected
    )


def test_a_failed_run_resumes_only_if_nothing_changed(sample, tmp_path, monkeypatch, capsys):
    expected = write_corpus(corpus := tmp_path / "corpus")
    shutil.copytree(sample, output := tmp_path / "out")
    call = [output, "--input", corpus, "--task-bytes", 3500, "--overwrite"]
    real, before = classify_job.run_tasks, snapshot(output)

    def with_failure(context, work, *rest):
        def fail_last(units, writer):
            if units[-1].path.endswith("text5.txt"):
                raise OSError("the disk is gone")
            work(units, writer)

        return real(context, fail_last, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(classify_job, "run_tasks", with_failure)
        assert classify(*call) == 1
    cause, remedy = capsys.readouterr().err.splitlines()[-2:]
    assert "the disk is gone" in cause and "--resume" in remedy and snapshot(output) == before
    assert not (tmp_path / ".out.partial/run.json").exists()

    assert classify(*call, "--resume", "--kind", "vnc", "--no-text") == 2
    assert "lexicon and" in (message := capsys.readouterr().err) and "--no-text" in message
    assert classify(*call, "--resume") == 0
    assert run_of(output)["tasks"]["resumed"] >= 3 and len(rows(output)) == expected


def test_no_text_leaves_out_the_corpus(sample, tmp_path):
    assert classify(tmp_path / "out", "--no-text") == 0
    text = ("match_text", "sentence", "context", "plain")
    assert rows(tmp_path / "out") == [
        {k: v for k, v in r.items() if k not in text} for r in rows(sample)
    ]
    assert classify(tmp_path / "again", "--reclassify", tmp_path / "out") == 2


def test_reclassifying_equals_scanning_again(sample, tmp_path):
    assert classify(tmp_path / "again", "--reclassify", sample, "--method", "covar_sp") == 0
    assert classify(tmp_path / "scanned", "--method", "covar_sp") == 0
    for table in ("occurrences", "documents"):
        assert rows(tmp_path / "again", table) == rows(tmp_path / "scanned", table)
    found = rows(tmp_path / "again")
    assert {row["method"] for row in found} == {"covar_sp", "covar_sp_pooled"}
    assert all((row["covar_score"] is None) == row["method"].endswith("pooled") for row in found)


def test_a_users_own_names_get_the_built_in_meaning_and_decision(sample, tmp_path):
    (tmp_path / "mine.txt").write_text("to spill the beans\nwalk the dog\n")
    assert classify(tmp_path / "out", "--lexicon", tmp_path / "mine.txt") == 0
    ours = [row for row in rows(sample) if row["idiom"] == "spill the beans"]
    theirs = [row for row in rows(tmp_path / "out") if row["idiom"] == "to spill the beans"]
    columns = ("sentence", "score", "definition", "paraphrases")
    first, second = (sorted(repr([r[c] for c in columns]) for r in t) for t in (ours, theirs))
    assert first == second != []
    assert classify(tmp_path / "again", "--reclassify", tmp_path / "out") == 0
    assert rows(tmp_path / "again") == rows(tmp_path / "out")


def test_output_to_storage_that_only_spark_reaches(sample, tmp_path):
    mount = [
        "--conf=spark.hadoop.fs.odd.impl=org.apache.hadoop.fs.viewfs.ViewFileSystemOverloadScheme",
        f"--conf=spark.hadoop.fs.viewfs.mounttable.far.link./data={tmp_path.as_uri()}",
    ]
    for _ in range(2):
        assert classify("odd://far/data/out", "--overwrite", *mount) == 0
        assert rows(tmp_path / "out") == rows(sample)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out"]


@pytest.mark.parametrize(
    "weights", [[], [5], [8 << 20] * 70, [1, 900 << 20, 1, 1], [5000] * 20_000]
)
def test_packing_covers_every_unit_once(weights):
    bounds = pack(weights, cores=2, task_bytes=128 << 20)
    assert [i for a, b in pairwise(bounds) for i in range(a, b)] == list(range(len(weights)))


def test_packing_keeps_all_cores_busy():
    assert pack([8 << 20] * 72, cores=2, task_bytes=128 << 20) == list(range(0, 73, 12))
