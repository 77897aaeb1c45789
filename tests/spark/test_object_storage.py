"""Input and output on real servers: SeaweedFS for S3, and Azurite for Azure."""

import json
import shutil

import pyarrow.parquet as pq
import pytest
from pyarrow import fs

from idiomspark.cli import main
from idiomspark.storage.stores import Store
from tests import servers
from tests.helpers import FEW_IDIOMS, rows

pytestmark = [pytest.mark.spark, pytest.mark.slow]
S3 = pytest.param(
    servers.seaweedfs,
    marks=pytest.mark.skipif(not shutil.which("weed"), reason="needs conda-forge's seaweedfs"),
)
AZURE = pytest.param(
    servers.azurite,
    marks=pytest.mark.skipif(not shutil.which("azurite-blob"), reason="needs npm's azurite"),
)
TEXT = b"The boss hit the roof. Then she spilled the beans."


@pytest.fixture(scope="module", params=[S3, AZURE])
def server(request, spark, tmp_path_factory):
    with (
        request.param(tmp_path_factory.mktemp("server")) as server,
        pytest.MonkeyPatch.context() as patch,
    ):
        for name, value in server.variables.items():
            patch.setenv(name, value)
            patch.setitem(spark.environment, name, value)
        server.system.create_dir("bucket")
        yield server


def upload(server, name, data=TEXT):
    with server.system.open_output_stream(f"bucket/{name}", compression=None) as file:
        file.write(data)


def listing(server, folder):
    selector = fs.FileSelector(f"bucket/{folder}", recursive=True, allow_not_found=True)
    found = server.system.get_file_info(selector)
    return {info.path.removeprefix(f"bucket/{folder}/") for info in found if info.is_file}


def manifest(server, folder):
    return json.loads(server.system.open_input_file(f"bucket/{folder}/run.json").read())["files"]


def sources(server, folder):
    table = pq.read_table(f"bucket/{folder}/occurrences", filesystem=server.system)
    return sorted(source.removeprefix(f"{server.uri}/") for source in table["source"].to_pylist())


def test_an_append_that_is_cut_short(server, monkeypatch, capsys):
    out, texts = "out", ["lake/day 1/a#1.txt", "lake/day 2/b.txt"]
    call = ["classify", "--input", f"{server.uri}/lake/*/*.txt", *FEW_IDIOMS]
    call += ["--output", f"{server.uri}/{out}"]
    upload(server, texts[0])
    assert main(call) == 0
    assert main(call) == 2
    first = manifest(server, out)
    upload(server, texts[1])

    def move_some(store, name, target, real=Store.move):
        if name.startswith("documents/"):
            raise OSError("the connection broke")
        real(store, name, target)

    with monkeypatch.context() as patch:
        patch.setattr(Store, "move", move_some)
        assert main([*call, "--append"]) == 1
    assert manifest(server, out) == first and listing(server, out) > {"run.json", *first}

    assert main([*call, "--append", "--resume"]) == 0
    assert "1 of 1 tasks were already done" in capsys.readouterr().out
    second = manifest(server, out)
    assert main([*call, "--append"]) == 0 and manifest(server, out) == second
    assert listing(server, out) == {"run.json", *second}
    assert not listing(server, f".{out}.partial")
    assert sources(server, out) == sorted(texts * 2)
    assert main(["stats", f"{server.uri}/{out}"]) == 0

    assert main([*call, "--overwrite"]) == 0
    assert listing(server, out) == {"run.json", *manifest(server, out)}
    assert set(second).isdisjoint(manifest(server, out))


def test_a_remote_lexicon_and_a_prefix_that_is_not_ours(server, tmp_path):
    upload(server, "lists/mine.txt", b"hit the roof\n")
    call = ["classify", "--lexicon", f"{server.uri}/lists/mine.txt"]
    assert main([*call, "--output", str(tmp_path / "out")]) == 0
    assert {row["idiom"] for row in rows(tmp_path / "out")} == {"hit the roof"}
    assert main(["classify", "--output", f"{server.uri}/lists", "--overwrite"]) == 2
    assert listing(server, "lists") == {"mine.txt"}


@pytest.mark.parametrize("server", [S3], indirect=True)
def test_a_refused_object_is_a_reject_and_is_appended_once_it_is_open(
    server, spark, tmp_path, monkeypatch
):
    for name in ("open", "closed"):
        upload(server, f"mixed/{name}.txt")
    call = [
        "classify",
        "--input",
        "s3a://bucket/mixed",
        "--output",
        str(tmp_path / "out"),
        *FEW_IDIOMS,
    ]
    with monkeypatch.context() as patch:
        patch.setenv("AWS_ACCESS_KEY_ID", "guest")
        patch.setitem(spark.environment, "AWS_ACCESS_KEY_ID", "guest")
        assert main(call) == 0
    [reject] = rows(tmp_path / "out", "rejects")
    assert reject["source"].endswith("closed.txt") and reject["reason"].startswith("unreadable")
    assert main([*call, "--append"]) == 0
    assert [row["doc_id"] for row in rows(tmp_path / "out", "documents")] == ["closed", "open"]
