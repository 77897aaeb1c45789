import gzip
import os

import pytest

from idiomspark.cli import main
from idiomspark.jobs import classify as classify_job
from tests.helpers import FEW_IDIOMS, rows, run_of, snapshot

pytestmark = [pytest.mark.spark, pytest.mark.usefixtures("spark")]


@pytest.fixture
def lake(tmp_path):
    (lake := tmp_path / "lake").mkdir()
    (lake / "monday.txt").write_text("@@1001 <p> The boss hit the roof .\n")
    os.utime(lake / "monday.txt", (5, 5))
    (lake / "sources.txt").write_text("1001\t1990\tMAG\t1\tA\tB\n1002\t1991\tFIC\t1\tA\tB\n")
    (lake / "_SUCCESS").touch()
    return lake


def classify(lake, *more, output="out"):
    call = ["classify", "--input", lake, "--output", lake.parent / output, *FEW_IDIOMS, *more]
    return main(list(map(str, call)))


def add_tuesday(lake):
    (lake / "tuesday.txt").write_text("@@1002 <p> She spilled the beans .\n")
    os.utime(lake / "_SUCCESS", (9, 9))  # Spark writes it anew each time


def test_appending_equals_one_scan_and_can_be_repeated(lake, tmp_path, capsys):
    out = tmp_path / "out"
    assert classify(lake, "--append") == 0
    (out / "report.html").write_text("mine")
    first = snapshot(out)
    add_tuesday(lake)
    assert classify(lake, "--append") == 0
    assert run_of(out)["added"]["documents"] == 1
    second = snapshot(out)
    assert [path.name for path in first if first[path] != second[path]] == ["run.json"]

    (tmp_path / "alias").symlink_to(lake)
    assert classify(tmp_path / "alias", "--append") == 0
    assert "up to date" in capsys.readouterr().out and snapshot(out) == second

    assert classify(lake, output="whole") == 0
    for table in ("occurrences", "documents", "rejects", "inputs"):
        assert rows(out, table) == rows(tmp_path / "whole", table)
    for part in ("counts", "reading"):
        assert run_of(out)[part] == run_of(tmp_path / "whole")[part]
    assert {row["year"] for row in rows(out)} == {1990, 1991}
    assert sorted(os.listdir(tmp_path)) == ["alias", "lake", "out", "whole"]


def test_what_would_mix_or_double_rows_is_refused(lake, tmp_path, capsys):
    assert classify(lake) == 0
    before = snapshot(tmp_path / "out")
    add_tuesday(lake)

    def refusal(*more):
        assert classify(lake, "--append", *more) == 2
        return capsys.readouterr().err

    assert "another lexicon" in refusal("--idiom", "red herring")
    assert "another method" in refusal("--method", "p_idf")
    assert "--no-text and --id-field" in refusal("--no-text", "--id-field", "key")
    assert "give one of them" in refusal("--overwrite")
    (lake / "wlp.txt").write_text("1001\tThe\tthe\tat\n1001\tboss\tboss\tnn1\n")
    assert "in the wlp form" in refusal()
    (lake / "wlp.txt").unlink()
    (lake / "old").mkdir()
    packed = lake / "monday.txt.gz"
    packed.write_bytes(gzip.compress((lake / "monday.txt").read_bytes()))
    assert "monday.txt, packed or unpacked" in refusal()
    packed.unlink()
    (lake / "monday.txt").rename(lake / "old/renamed.txt")
    assert "old/renamed.txt has moved" in refusal()
    (lake / "monday.txt").write_text("@@1001 <p> Rewritten .\n")
    assert "lake/monday.txt has changed" in refusal()
    assert snapshot(tmp_path / "out") == before
    assert classify(lake, "--append", "--exclude", "monday.txt", "old") == 0
    assert len(rows(tmp_path / "out")) == 2


def test_a_failed_append_adds_nothing(lake, tmp_path, monkeypatch):
    def scan_and_fail(*arguments, real=classify_job.run_tasks):
        real(*arguments)
        raise OSError("the disk is gone")

    assert classify(lake) == 0
    before = snapshot(tmp_path / "out")
    add_tuesday(lake)
    with monkeypatch.context() as patch:
        patch.setattr(classify_job, "run_tasks", scan_and_fail)
        assert classify(lake, "--append") == 1
    assert snapshot(tmp_path / "out") == before
    assert classify(lake, "--append") == 0 and len(rows(tmp_path / "out")) == 2


def test_a_reclassified_output_can_be_appended_to(lake, tmp_path):
    assert classify(lake, output="old") == 0
    again = ["--reclassify", str(tmp_path / "old"), "--output", str(tmp_path / "out")]
    assert main(["classify", *again, "--method", "p_idf"]) == 0
    add_tuesday(lake)
    assert classify(lake, "--append", "--method", "p_idf") == 0
    assert len(rows(tmp_path / "out")) == 2
