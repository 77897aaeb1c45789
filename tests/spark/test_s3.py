"""Input and output on a real S3 server, SeaweedFS, on loopback."""

import json
import shutil

import pyarrow.parquet as pq
import pytest
from pyarrow import fs

from idiomspark.cli import main
from idiomspark.storage.builtin import data_path
from idiomspark.storage.stores import Store
from tests.helpers import rows
from tests.processes import free_ports, is_open, running, wait_for

pytestmark = [
    pytest.mark.spark,
    pytest.mark.skipif(not shutil.which("weed"), reason="needs SeaweedFS (conda-forge: seaweedfs)"),
]
KEYS = {"AWS_ACCESS_KEY_ID": "tester", "AWS_SECRET_ACCESS_KEY": "invented-secret"}


@pytest.fixture(scope="module")
def s3(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("s3")
    key, secret = KEYS.values()
    user = {"name": key, "credentials": [{"accessKey": key, "secretKey": secret}]}
    (folder / "s3.json").write_text(json.dumps({"identities": [user | {"actions": ["Admin"]}]}))
    services = [
        f"{s}.{p}" for s in ("s3", "master", "volume", "filer") for p in ("port", "port.grpc")
    ]
    ports = dict(zip(services, free_ports(len(services)), strict=True))
    command = ["weed", "server", "-s3", f"-s3.config={folder}/s3.json", f"-dir={folder}"]
    command += [
        "-ip=127.0.0.1",
        "-ip.bind=127.0.0.1",
        "-s3.ip.bind=127.0.0.1",
        "-s3.port.iceberg=0",
    ]
    command += ["-master.telemetry=false", "-master.peers=none", "-master.volumeSizeLimitMB=64"]
    command += [f"-{service}={port}" for service, port in ports.items()]
    endpoint = f"http://127.0.0.1:{ports['s3.port']}"
    with running(command, folder / "log", cwd=folder), pytest.MonkeyPatch.context() as patch:
        for name, value in KEYS.items():
            patch.setenv(name, value)
            patch.setitem(spark.environment, name, value)
        wait_for(lambda: is_open(ports["s3.port"]), "the S3 server")
        system = fs.S3FileSystem(
            access_key=key,
            secret_key=secret,
            region="us-east-1",
            endpoint_override=endpoint,
            allow_bucket_creation=True,
        )
        system.create_dir("bucket")
        fs.copy_files(str(data_path("sample")), "bucket/corpus", destination_filesystem=system)
        yield system, ["--s3-endpoint", endpoint, "--s3-region", "us-east-1"]


def decisions(found):
    return sorted((row["doc_id"], row["context"], row["idiom"], row["score"]) for row in found)


def listing(system, folder):
    found = system.get_file_info(fs.FileSelector(folder, recursive=True, allow_not_found=True))
    return {info.path.removeprefix(f"{folder}/") for info in found if info.is_file}


def manifest(system):
    return json.loads(system.open_input_file("bucket/out/run.json").read())["files"]


def test_s3_in_and_out_with_a_publishing_that_is_cut_short(s3, tmp_path, monkeypatch):
    system, options = s3
    call = ["classify", "--input", "s3://bucket/corpus", "--output", "s3://bucket/out", *options]
    assert main(["classify", "--output", str(tmp_path / "local")]) == 0
    assert main(call) == 0
    assert main(call) == 2
    first = manifest(system)

    def move_some(store, name, target, real=Store.move):
        if name.startswith("documents/"):
            raise OSError("the connection broke")
        real(store, name, target)

    with monkeypatch.context() as patch:
        patch.setattr(Store, "move", move_some)
        assert main([*call, "--overwrite"]) == 1
    assert manifest(system) == first and listing(system, "bucket/out") > set(first)

    assert main([*call, "--overwrite", "--resume"]) == 0
    assert listing(system, "bucket/out") == {"run.json", *manifest(system)}
    assert set(first).isdisjoint(manifest(system)) and not listing(system, "bucket/.out.partial")
    found = pq.read_table("bucket/out/occurrences", filesystem=system).to_pylist()
    assert decisions(found) == decisions(rows(tmp_path / "local"))
    assert all(row["source"].startswith("s3://bucket/corpus/") for row in found)


def test_a_lexicon_on_s3_and_a_prefix_that_is_not_ours(s3, tmp_path):
    system, options = s3
    with system.open_output_stream("bucket/lists/mine.txt") as file:
        file.write(b"hit the roof\n")
    call = ["classify", "--lexicon", "s3://bucket/lists/mine.txt", *options]
    assert main([*call, "--output", str(tmp_path / "out")]) == 0
    assert {row["idiom"] for row in rows(tmp_path / "out")} == {"hit the roof"}
    assert main([*call, "--output", "s3://bucket/corpus", "--overwrite"]) == 2
    assert len(listing(system, "bucket/corpus")) == len(list(data_path("sample").iterdir()))
