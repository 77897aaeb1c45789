"""What the reading commands share: finding the output, choosing rows, and writing a file."""

import os
import shutil
import subprocess
import sys

import pytest

from idiomspark.lexicon.files import load_lexicon
from tests.buckets import serve_as_s3
from tests.helpers import ROOT
from tests.report.outputs import USES, call, write_output

COMMANDS = ("kwic", "stats", "report", "sample")
NAMES = ["it's a $run", "out[1]", "o*t?", "back\\slash", "year=1066", "é 語 {a,b} %20 #"]


@pytest.mark.parametrize("name", NAMES + ["caf\udce9"] * (sys.platform == "linux"))
def test_any_folder_name(tmp_path, records, name):
    for other in ("out1", "oats"):  # which the wildcards would match
        write_output(tmp_path / other, USES[:2])
    rows = records("kwic", write_output(tmp_path / name))
    assert len(rows) == len(USES)
    assert {row["year"] for row in rows} == {1990, 1991, None}


def test_only_listed_files_are_read(tmp_path, records):
    folder = write_output(tmp_path) / "occurrences"
    (folder / "stray.parquet").write_bytes((folder / "part-0.parquet").read_bytes())
    assert len(records("kwic", tmp_path)) == len(USES)


def test_a_remote_output_is_copied_once_and_again_when_it_changes(tmp_path, records, monkeypatch):
    folder = write_output(tmp_path / "bucket/out")
    serve_as_s3(tmp_path, monkeypatch)
    expected = records("stats", folder)
    assert records("stats", "s3://bucket/out") == expected
    shutil.rmtree(folder / "occurrences")
    assert records("stats", "s3://bucket/out") == expected
    write_output(folder, USES[:2], method="best")
    assert [row["uses"] for row in records("stats", "s3://bucket/out")] == [2]


def test_missing_and_damaged_outputs(tmp_path, refused):
    assert "no such folder" in refused("stats", tmp_path / "absent")
    part = write_output(tmp_path) / "occurrences/part-1.parquet"
    part.write_bytes(part.read_bytes()[:100])
    assert "part-1.parquet" in refused("kwic", tmp_path, "--output", tmp_path / "k.csv", code=1)
    assert [path.name for path in tmp_path.iterdir() if path.is_file()] == ["run.json"]
    part.unlink()
    assert "part-1.parquet is missing" in refused("stats", tmp_path, code=1)


@pytest.mark.parametrize("command", COMMANDS)
def test_empty_output(tmp_path, command):
    folder = write_output(tmp_path / "empty", [], [])
    assert call(command, folder, "--output", tmp_path / "result.csv") == 0
    assert "idiom" in (tmp_path / "result.csv").read_text()


def test_without_text(tmp_path, output, refused, records):
    write_output(tmp_path, text=False)
    assert "--no-text" in refused("kwic", tmp_path)
    assert "--no-text" in refused("sample", tmp_path)
    assert records("stats", tmp_path) == records("stats", output)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_file_is_replaced_only_when_asked(tmp_path, output, refused, command):
    file = tmp_path / "work.csv"
    file.write_text("a day's work")
    assert "--overwrite" in refused(command, output, "--output", file)
    assert file.read_text() == "a day's work"
    assert call(command, output, "--output", file, "--overwrite") == 0
    assert "hit the roof" in file.read_text()


def test_targets_that_are_refused(tmp_path, output, refused):
    os.mkfifo(tmp_path / "pipe")
    causes = {
        tmp_path: "is a folder",
        tmp_path / "pipe": "not a regular file",
        tmp_path / "sheet.xlsx": ".xlsx is not written",
        output / "run.json": "part of a job's output",
        output / "documents/part-0.parquet": ".parquet is not written",
    }
    for target, cause in causes.items():
        assert cause in refused("kwic", output, "--output", target, "--overwrite")


@pytest.mark.parametrize(
    ("options", "scores"),
    [
        (["--idiom", "Spill_Beans"], [0.7, 0.48]),
        (["--idiom", "hitting the roof", "hit roof", "--label", "L"], [0.1]),
        (["--min-score", "0.55", "--max-score", "0.8"], [0.8, 0.7, 0.55]),
        (["--genre", "fiction"], [0.7, 0.55]),
        (["--genre", "N*", "none"], [0.95, 0.8, 0.48, 0.1]),
        (["--year", "1991-2005"], [0.7, 0.55, 0.1]),
        (["--year", "1990", "--year", "none"], [0.95, 0.8, 0.48]),
        (["--year", "1991", "--genre", "news"], [0.1]),
        (["--year", "1800"], []),
    ],
)
def test_filters(output, records, options, scores):
    assert [row["score"] for row in records("kwic", output, "--sort", "score", *options)] == scores


def test_mistaken_filters(output, refused):
    assert "did you mean 'hit the roof'" in refused("kwic", output, "--idiom", "hit teh roof")
    assert "'Fiction', 'law', 'news', 'none'" in refused("kwic", output, "--genre", "poetry")
    assert "1990-1999" in refused("kwic", output, "--year", "1999-1990")
    assert "from 0 to 1" in refused("kwic", output, "--min-score", "80")
    assert "above" in refused("kwic", output, "--min-score", "0.9", "--max-score", "0.1")


def test_an_idiom_sought_in_vain_counts_zero(tmp_path, records):
    write_output(tmp_path, fingerprints={"lexicon": load_lexicon().fingerprint})
    [row] = records("stats", tmp_path, "--idiom", "kick bucket")
    assert (row["idiom"], row["uses"], row["per_million"]) == ("kick the bucket", 0, 0)


@pytest.mark.parametrize("option", ["lexicon", "add_lexicon"])
def test_so_does_an_idiom_of_your_own(tmp_path, records, option):
    file = tmp_path / "mine.csv"
    file.write_text("idiom,definition\npolish the walrus,to waste time\n")
    settings = {option: str(file) if option == "lexicon" else [str(file)]}
    folder = write_output(tmp_path / "out", settings=settings)
    [row] = records("stats", folder, "--idiom", "polish walrus")
    assert (row["idiom"], row["uses"]) == ("polish the walrus", 0)


def test_no_heavy_library_is_imported(output):
    script = f"""
import sys
from idiomspark.cli import main
for command in {COMMANDS}:
    assert main([command, sys.argv[1], "--output", "-"]) == 0
assert main(["compare", sys.argv[1], "--focus", "genre=news"]) == 0
assert main(["profile", sys.argv[1], "--idiom", "hit the roof"]) == 0
assert not {{"matplotlib", "pandas", "pyspark", "scipy", "sklearn"}} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script, output], cwd=ROOT, capture_output=True)
    assert done.returncode == 0, done.stderr
