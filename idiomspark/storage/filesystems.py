"""Which file system a path or URI names."""

import os
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING
from urllib.parse import unquote

from idiomspark.errors import UsageError

if TYPE_CHECKING:
    from pyarrow.fs import FileSystem

_SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9+.-]+)://")
_FILE_URI = re.compile(r"file:(?://(?:localhost)?)?(?=/)", re.IGNORECASE)
_S3_SCHEMES = ("s3", "s3a", "s3n")


@dataclass(frozen=True)
class StorageOptions:
    """Where S3 is. Keys, and whatever is not given here, come from the AWS_* variables."""

    s3_endpoint: str | None = None
    s3_region: str | None = None


def local_path(path_or_uri: str) -> str | None:
    """The absolute path of a local path or file: URI; None for any other URI."""
    if prefix := _FILE_URI.match(path_or_uri):
        path = path_or_uri[prefix.end() :]
        # Spark writes file: URIs without escapes, so an existing name is taken as it stands.
        return os.path.abspath(path if os.path.lexists(path) else unquote(path))
    if _SCHEME.match(path_or_uri):
        return None
    return os.path.abspath(os.path.expanduser(path_or_uri))


def resolve(path_or_uri: str, options: StorageOptions) -> tuple["FileSystem", str]:
    """The file system of a path or URI, and the path within it."""
    from pyarrow import ArrowException, fs

    path = local_path(path_or_uri)
    if path is not None:
        return fs.LocalFileSystem(), path
    scheme, rest = path_or_uri.split("://", 1)
    if scheme.lower() in _S3_SCHEMES:
        if not rest.split("/")[0]:
            raise UsageError(f"{path_or_uri} names no bucket. Write s3://BUCKET/PATH.")
        return _s3(options), rest.rstrip("/")
    if scheme.lower() not in ("gs", "gcs", "hdfs", "viewfs", "abfs", "abfss"):
        raise UsageError(
            f"{path_or_uri}: unknown scheme {scheme}://. "
            "Use a local path, or file://, s3://, gs://, abfs:// or hdfs://."
        )
    # Only the authority goes through the URI parser, so that names keep their ?, # and spaces.
    authority, _, tail = rest.partition("/")
    try:
        system, root = fs.FileSystem.from_uri(f"{scheme}://{authority}/")
    except (ArrowException, OSError, ImportError) as error:
        raise UsageError(f"{path_or_uri} cannot be opened: {error}") from error
    return system, f"{root.rstrip('/')}/{tail}".rstrip("/") or "/"


def _s3(options: StorageOptions) -> "FileSystem":
    env = os.environ.get
    return _s3_client(
        options.s3_endpoint or env("AWS_ENDPOINT_URL_S3") or env("AWS_ENDPOINT_URL"),
        options.s3_region or env("AWS_REGION") or env("AWS_DEFAULT_REGION"),
        env("AWS_ACCESS_KEY_ID"),
        env("AWS_SECRET_ACCESS_KEY"),
        env("AWS_SESSION_TOKEN"),
    )


@lru_cache(maxsize=8)
def _s3_client(
    endpoint: str | None, region: str | None, key: str | None, secret: str | None, token: str | None
) -> "FileSystem":
    from pyarrow import fs

    settings: dict[str, str | None] = {}
    if endpoint:
        scheme, _, host = endpoint.rpartition("://")
        settings.update(endpoint_override=host.rstrip("/"), scheme=scheme or "https")
        region = region or "us-east-1"  # what other S3 servers expect; spares a look-up
    if key and secret:
        settings.update(access_key=key, secret_key=secret, session_token=token)
    return fs.S3FileSystem(region=region, **settings)
