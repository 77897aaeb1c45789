import errno
import io
import os
import pickle
import subprocess
import sys

import pytest

from idiomspark.corpus import ReadOptions, plan_inputs, read_split
from idiomspark.errors import UsageError
from idiomspark.storage import streams
from tests.buckets import serve_as_s3
from tests.corpus.samples import TEXTS, contents, kinds, linear, parquet, read, zipped, zstd


def ids(*inputs):
    return sorted(document.doc_id for document in read(*inputs)[0])


def test_odd_names_are_read(write, tmp_path):
    for name in ("_a.txt", ".b.txt", "my [1]/c d.txt", "my 1/e.txt", os.fsdecode(b"caf\xe9.txt")):
        write(name, "Text.")
    assert ids(tmp_path) == [".b", "_a", "c d", "café", "e"]
    assert ids(tmp_path / "my [1]") == ids(tmp_path / "my [1]" / "*.txt") == ["c d"]
    assert ids(tmp_path / "my [0-9]") == ids((tmp_path / "my 1").as_uri()) == ["e"]
    assert ids(tmp_path / "**" / "[ce]*.txt") == ["c d", "café", "e"]


def test_each_file_is_read_once_under_its_own_name(write, tmp_path):
    path = write("texts/z.txt", "Text.")
    (tmp_path / "a.txt").symlink_to(path)
    (tmp_path / "texts" / "loop").symlink_to(tmp_path)
    (tmp_path / "broken").symlink_to(tmp_path / "gone")
    os.mkfifo(tmp_path / "pipe")
    documents, rejects = read(tmp_path, path, tmp_path / "**" / "*.txt")
    assert [document.source for document in documents] == [str(path)]
    assert kinds(rejects) == ["unreadable", "unreadable"]


def test_the_output_folder_is_left_out(write, tmp_path):
    path = write("a.txt", "Text.")
    write("out/b.txt", "Text.")
    for name in (tmp_path, tmp_path / "**" / "*.txt"):
        plan = plan_inputs([str(name)], ReadOptions(), exclude=[str(tmp_path / "out")])
        assert [file.path for file in plan.files] == [str(path)]


@pytest.mark.parametrize("name", ["gone.txt", "*.txt", "gone/*"])
def test_a_path_that_matches_nothing(tmp_path, name):
    with pytest.raises(UsageError, match="No file matches"):
        read(tmp_path / name)


def test_the_fingerprint_follows_the_files(write, tmp_path):
    def fingerprint():
        return plan_inputs([str(tmp_path)], ReadOptions()).fingerprint

    path = write("a.txt", "Text.")
    first = fingerprint()
    assert fingerprint() == first
    os.utime(path, (1, 1))
    assert fingerprint() != first


def test_a_plan_can_be_sent_to_tasks(write, tmp_path):
    write("a.zip", zipped({"a.txt": linear(TEXTS), "sources.txt": "1001\t1990\tMAG\t1\tA\tB\n"}))
    plan = pickle.loads(pickle.dumps(plan_inputs([str(tmp_path)], ReadOptions())))
    assert [d.year for d in read_split(plan.splits[0], plan.tables, ReadOptions())] == [1990, None]


def test_a_file_that_has_gone_is_a_reject(write):
    path = write("a.txt", "Text.")
    plan = plan_inputs([str(path)], ReadOptions())
    path.unlink()
    assert kinds(read_split(plan.splits[0], plan.tables, ReadOptions())) == ["unreadable"]


@pytest.mark.parametrize(
    "data", [b"Text.", zstd(b"Text."), parquet({"text": ["a"]})], ids=["text", "zstd", "parquet"]
)
def test_a_passing_storage_error_is_raised_so_that_the_task_is_retried(write, monkeypatch, data):
    class Failing(io.FileIO):
        def read(self, count):
            raise OSError(errno.EIO, "try again")

    plan = plan_inputs([str(write("a", data))], ReadOptions())
    monkeypatch.setattr(streams, "open_binary", lambda path, _: Failing(path))
    with pytest.raises(OSError, match="try again"):
        list(read_split(plan.splits[0], plan.tables, ReadOptions()))


def test_object_storage_is_listed_and_read(write, tmp_path, monkeypatch):
    serve_as_s3(tmp_path, monkeypatch)
    write("bucket/in [1]/a.zip", zipped({"a.txt": linear(TEXTS)}))
    for uri in ("s3://bucket/", "s3://bucket/in [1]", "s3://bucket/**/*.zip", "s3://bucket/i*"):
        documents, _ = read(uri)
        assert contents(documents) == TEXTS
        assert documents[0].source == "s3://bucket/in [1]/a.zip!/a.txt"
    assert not plan_inputs(["s3://bucket"], ReadOptions(), exclude=["s3a://bucket/in [1]"]).files
    with pytest.raises(UsageError):
        read("s3://bucket/*.txt")


def test_reading_does_not_import_pandas(write, tmp_path):
    write("a.parquet", parquet({"text": ["One."]}))
    write("b.xml", "<bncDoc><wtext><s><w>Two.</w></s></wtext></bncDoc>")
    script = (
        "import sys; from idiomspark.corpus import *; o = ReadOptions()\n"
        "assert not {'numpy', 'pyarrow'} & set(sys.modules)\n"
        "plan = plan_inputs(sys.argv[1:], o)\n"
        "assert len([d.text for s in plan.splits for d in read_split(s, plan.tables, o)]) == 2\n"
        "assert 'pandas' not in sys.modules"
    )
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, "-c", script, str(tmp_path)], check=True, env=environment)
