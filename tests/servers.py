"""Real object stores on loopback. Each is given its keys, so no client goes looking for any."""

import base64
import json
from contextlib import contextmanager
from typing import NamedTuple

from pyarrow import fs

from tests.processes import environment, free_ports, is_open, running, wait_for

SECRET = "invented-secret"
# On a busy machine, "100 Continue" and the answer to an empty PUT reach Azure's client in one read.
# It then loses bytes of the answer and waits for them. So an empty PUT gets only the answer.
NO_NEEDLESS_CONTINUE = """
const response = require("http").ServerResponse.prototype, send = response.writeContinue;
response.writeContinue = function () {
    if (this.req.headers["content-length"] !== "0") send.call(this);
};
"""


class Server(NamedTuple):
    system: fs.FileSystem  # in which the bucket is "bucket"
    uri: str  # of the bucket
    variables: dict[str, str]


@contextmanager
def seaweedfs(folder):
    """The user "guest" may list the bucket, and read only what starts with mixed/open."""
    rights = {"tester": ["Admin"], "guest": ["List:bucket", "Read:bucket/mixed/open*"]}
    users = [
        {
            "name": name,
            "credentials": [{"accessKey": name, "secretKey": SECRET}],
            "actions": actions,
        }
        for name, actions in rights.items()
    ]
    (folder / "s3.json").write_text(json.dumps({"identities": users}))
    services = [
        f"{s}.{p}" for s in ("s3", "master", "volume", "filer") for p in ("port", "port.grpc")
    ]
    ports = dict(zip(services, free_ports(len(services)), strict=True))
    command = ["weed", "server", "-s3", f"-s3.config={folder}/s3.json", f"-dir={folder}"]
    command += ["-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3.ip.bind=127.0.0.1"]
    command += ["-s3.port.iceberg=0", "-master.telemetry=false", "-master.peers=none"]
    command += ["-master.volumeSizeLimitMB=64"]
    command += [f"-{service}={port}" for service, port in ports.items()]
    endpoint = f"http://127.0.0.1:{ports['s3.port']}"
    with running(command, folder / "log", cwd=folder):
        wait_for(lambda: is_open(ports["s3.port"]), "the S3 server")
        system = fs.S3FileSystem(
            access_key="tester",
            secret_key=SECRET,
            region="us-east-1",
            endpoint_override=endpoint,
            allow_bucket_creation=True,
        )
        keys = {"AWS_ACCESS_KEY_ID": "tester", "AWS_SECRET_ACCESS_KEY": SECRET}
        yield Server(system, "s3://bucket", keys | {"AWS_ENDPOINT_URL": endpoint})


@contextmanager
def azurite(folder):
    [port] = free_ports(1)
    key, host = base64.b64encode(SECRET.encode()).decode(), f"127.0.0.1:{port}"
    command = ["azurite-blob", "--blobHost", "127.0.0.1", "--blobPort", port, "--silent"]
    command += ["--inMemoryPersistence", "--disableTelemetry", "--skipApiVersionCheck"]
    (folder / "patch.js").write_text(NO_NEEDLESS_CONTINUE)
    env = environment(AZURITE_ACCOUNTS=f"acme:{key}", NODE_OPTIONS="--require ./patch.js")
    with running(command, folder / "log", cwd=folder, env=env):
        wait_for(lambda: is_open(port), "Azurite")
        system = fs.AzureFileSystem(
            "acme",
            account_key=key,
            blob_storage_authority=host,
            dfs_storage_authority=host,
            blob_storage_scheme="http",
            dfs_storage_scheme="http",
        )
        connection = f"AccountName=acme;AccountKey={key};BlobEndpoint=http://{host}/acme;"
        uri = "abfss://bucket@acme.dfs.core.windows.net"
        yield Server(system, uri, {"AZURE_STORAGE_CONNECTION_STRING": connection})
