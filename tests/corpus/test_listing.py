import os

import pytest

from idiomspark.corpus import ReadOptions, plan_inputs
from idiomspark.corpus.listing import list_inputs
from idiomspark.storage.filesystems import StorageOptions
from tests.buckets import serve_as_s3
from tests.corpus.samples import zipped

STORAGE = StorageOptions()


@pytest.fixture(params=["local", "remote"])
def root(request, tmp_path, monkeypatch):
    """The name of `tmp_path`, as a path or as a bucket."""
    serve_as_s3(tmp_path.parent, monkeypatch)
    return str(tmp_path) if request.param == "local" else f"s3://{tmp_path.name}"


def listed(root, *inputs, exclude=()):
    files, rejects = list_inputs([f"{root}/{name}" for name in inputs], STORAGE, exclude=exclude)
    left_out = {r.source.removeprefix(f"{root}/"): r.reason.split(":")[0] for r in rejects}
    return [file.path.removeprefix(f"{root}/") for file in files], left_out


@pytest.mark.parametrize("inputs", [["set"], ["set/**/*.txt"], ["s*"], ["set/_temporary", "set"]])
def test_working_folders_are_skipped_and_named_once(write, root, inputs):
    folders = [".git", ".dvc", ".cache", "_temporary", "_spark_metadata", ".out.partial"]
    for name in ("a.txt", *(f"{folder}/0/{n}.txt" for folder in folders for n in "ab")):
        write(f"set/{name}", "Text.")
    assert listed(root, *inputs) == (["set/a.txt"], {f"set/{f}": "skipped" for f in folders})


@pytest.mark.parametrize("log", ["_delta_log/0.json", ".hoodie/a", "metadata/v1.metadata.json"])
def test_a_table_that_keeps_its_old_files_is_reported(write, root, log):
    for name in ("a.parquet", log):
        write(f"set/{name}", "x")
    folder = log.partition("/")[0]
    assert listed(root, "set") == (["set/a.parquet"], {f"set/{folder}": "not a corpus file"})
    assert listed(root, "set", exclude=[folder])[1] == {f"set/{folder}": "excluded"}


@pytest.mark.parametrize("name", ["me/.cache/set", "*/.cache/set", "me/.cache/*"])
def test_a_corpus_may_lie_in_a_cache(write, root, name):
    write("me/.cache/set/a.txt", "Text.")
    assert listed(root, name) == (["me/.cache/set/a.txt"], {})


@pytest.mark.parametrize(
    ("pattern", "gone"),
    [
        ("*.md", ["set/old/notes.md", "set/read [1].md"]),
        ("**.md", ["set/old/notes.md", "set/read [1].md"]),
        ("old/", ["set/old"]),
        ("old/*.txt", ["set/old/b.txt"]),
        ("{root}/set/old/**", ["set/old/b.txt", "set/old/notes.md"]),
        ("set/read [1].md", ["set/read [1].md"]),
        ("ld", []),
    ],
)
def test_exclude(write, root, pattern, gone):
    names = ["set/a.txt", "set/old/b.txt", "set/old/notes.md", "set/read [1].md"]
    for name in names:
        write(name, "Text.")
    files, left_out = listed(root, "set", exclude=[pattern.format(root=root)])
    assert left_out == dict.fromkeys(gone, "excluded")
    assert files == [name for name in names if not name.startswith(tuple(gone))]


def test_exclude_does_not_look_above_the_input(write, tmp_path, monkeypatch):
    write("old/set/a.txt", "Text.")
    write("old/set/b.txt", "Text.")
    monkeypatch.chdir(tmp_path / "old/set")
    assert listed(tmp_path, "old/set", exclude=["old", "./b.txt"])[0] == ["old/set/a.txt"]


def test_a_glob_goes_through_a_linked_folder(write, tmp_path):
    write("elsewhere/texts/a.txt", "Text.")
    (tmp_path / "all").mkdir()
    (tmp_path / "all/one").symlink_to(tmp_path / "elsewhere")
    for name in ("all", "all/*/texts/*.txt", "all/**/a.txt"):
        assert listed(tmp_path, name) == (["all/one/texts/a.txt"], {})


def test_a_folder_that_may_not_be_read_is_a_reject(write, tmp_path, monkeypatch):
    def scandir(path, real=os.scandir):
        if str(path).endswith("closed"):
            raise PermissionError(13, "Permission denied")
        return real(path)

    write("set/closed/a.txt", "Text.")
    monkeypatch.setattr(os, "scandir", scandir)
    assert listed(tmp_path, "set") == ([], {"set/closed": "unreadable"})


def test_members_of_an_archive_are_left_out_too(write):
    path = write("set.zip", zipped(dict.fromkeys(["a.txt", "b.md", ".git/1", ".git/2"], "Text.")))
    plan = plan_inputs([str(path)], ReadOptions(exclude=("*.md",)))
    assert [part.source for split in plan.splits for part in split.parts] == [f"{path}!/a.txt"]
    assert [reject.source for reject in plan.rejects] == [f"{path}!/b.md", f"{path}!/.git"]
