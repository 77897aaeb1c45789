"""S3, Azure, Google Cloud Storage and HDFS. The clients are Arrow's, so none needs installing."""

import errno
import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from fsspec.implementations.arrow import ArrowFSWrapper
from pyarrow import ArrowException, ArrowNotImplementedError, fs

from idiomspark.errors import UsageError
from idiomspark.storage.filesystems import Place, StorageOptions

_S3, _AZURE, _HDFS = ("s3", "s3a", "s3n"), ("abfs", "abfss"), ("hdfs", "viewfs")
_GOOGLE = ("gs", "gcs")
_HDFS_NEEDS = (
    "HDFS needs Hadoop's libhdfs on every node, with HADOOP_HOME (or ARROW_LIBHDFS_DIR), "
    "JAVA_HOME and CLASSPATH=$(hadoop classpath --glob) set"
)
_REFUSED = re.compile(r"ACCESS_DENIED|PERMISSION_DENIED|InvalidObjectState|(?:status|:) 403\b")
_BYTES_A_REQUEST = 1 << 16  # the least that a read fetches


def remote_place(uri: str, options: StorageOptions) -> Place:
    # Split by hand: an object's name may hold ?, # and spaces, which a URI parser would take.
    written_scheme, _, rest = uri.partition("://")
    authority, _, tail = rest.partition("/")
    scheme = written_scheme.lower()
    if scheme not in (*_S3, *_AZURE, *_GOOGLE, *_HDFS):
        raise UsageError(
            f"{uri}: unknown scheme {written_scheme}://. "
            "Use a local path, or file://, s3://, gs://, abfs:// or hdfs://."
        )
    if not authority and scheme not in _HDFS:
        raise UsageError(f"{uri} names no bucket. Write {scheme}://BUCKET/PATH.")
    try:
        if scheme in _S3:
            system, root = _s3(authority, options), f"{authority}/"
        elif scheme in _AZURE:
            system, root = _azure(authority)
        else:
            system, root = _from_uri(f"{scheme}://{authority}/")
    except (ArrowException, OSError, ImportError) as error:
        needs = f". {_HDFS_NEEDS}" if scheme in _HDFS else ""
        raise UsageError(f"{uri} cannot be opened: {error}{needs}") from error
    return Place(
        system, (root + tail).rstrip("/") or root, f"{written_scheme}://{authority}/", root
    )


@lru_cache(maxsize=8)
def _from_uri(uri: str) -> tuple["ArrowSystem", str]:
    client, root = fs.FileSystem.from_uri(uri)
    return ArrowSystem(client), f"{root.rstrip('/')}/"


@lru_cache(maxsize=8)
def _connect(client: type, **settings: str | None) -> "ArrowSystem":
    return ArrowSystem(client(**{name: value for name, value in settings.items() if value}))


def _s3(bucket: str, options: StorageOptions) -> "ArrowSystem":
    env = os.environ.get
    endpoint = options.s3_endpoint or env("AWS_ENDPOINT_URL_S3") or env("AWS_ENDPOINT_URL")
    region = options.s3_region or env("AWS_REGION") or env("AWS_DEFAULT_REGION")
    settings: dict[str, str | None] = {}
    if endpoint:
        scheme, _, host = endpoint.rpartition("://")
        settings.update(endpoint_override=host.rstrip("/"), scheme=scheme or "https")
    if (key := env("AWS_ACCESS_KEY_ID")) and (secret := env("AWS_SECRET_ACCESS_KEY")):
        settings.update(access_key=key, secret_key=secret, session_token=env("AWS_SESSION_TOKEN"))
    # Servers other than Amazon's expect us-east-1.
    region = region or ("us-east-1" if endpoint else _region_of(bucket))
    return _connect(fs.S3FileSystem, region=region, **settings)


@lru_cache(maxsize=64)
def _region_of(bucket: str) -> str | None:
    """None leaves it to the AWS configuration; the first request then says what is wrong."""
    with suppress(OSError, ArrowException):
        return fs.resolve_s3_region(bucket)
    return None


def _azure(authority: str) -> tuple["ArrowSystem", str]:
    """The authority is CONTAINER@ACCOUNT.HOST, ACCOUNT.HOST, or a bare CONTAINER."""
    env = os.environ.get
    pairs = (pair.partition("=") for pair in env("AZURE_STORAGE_CONNECTION_STRING", "").split(";"))
    given = {name.strip(): value for name, _, value in pairs}
    own = given.get("AccountName") or env("AZURE_STORAGE_ACCOUNT")
    container, _, host = authority.rpartition("@")
    account, _, domain = host.partition(".")
    if own and not (container or domain):
        container, account = host, own
    settings: dict[str, str | None] = {}
    if suffix := domain.partition(".")[2]:
        settings.update(
            blob_storage_authority=f".blob.{suffix}", dfs_storage_authority=f".dfs.{suffix}"
        )
    if own in (None, account):  # one account's keys are not sent to another
        key = given.get("AccountKey") or env("AZURE_STORAGE_KEY")
        token = given.get("SharedAccessSignature") or env("AZURE_STORAGE_SAS_TOKEN")
        settings.update(account_key=key, sas_token=None if key else token)
        endpoint = urlsplit(given.get("BlobEndpoint", ""))
        if endpoint.path.strip("/") == account:  # as an emulator is addressed
            for service in ("blob", "dfs"):
                settings[f"{service}_storage_authority"] = endpoint.netloc
                settings[f"{service}_storage_scheme"] = endpoint.scheme
    system = _connect(fs.AzureFileSystem, account_name=account, **settings)
    return system, f"{container}/" if container else ""


@contextmanager
def _refusals() -> Iterator[None]:
    """Arrow raises a bare OSError for a refusal, which unlike a broken connection will last."""
    try:
        yield
    except OSError as error:
        if _REFUSED.search(str(error)):
            raise PermissionError(errno.EACCES, str(error).partition("\n")[0]) from error
        raise


class ArrowSystem(ArrowFSWrapper):
    cachable = False

    @classmethod
    def _strip_protocol(cls, path: str) -> str:
        return path

    def find(
        self, path: str, maxdepth: int | None = None, withdirs: bool = False, **options: Any
    ) -> Any:
        """One listing for a whole tree, where fsspec asks for each folder and hides errors."""
        path = path.rstrip("/") or path
        if maxdepth:
            return super().find(path, maxdepth, withdirs, **options | {"on_error": _unless_absent})
        found = self.fs.get_file_info(fs.FileSelector(path, allow_not_found=True, recursive=True))
        entries = {i.path: self._make_entry(i) for i in found if withdirs or i.is_file}
        return entries if options.get("detail") else sorted(entries)

    def info(self, path: str, **_: Any) -> dict[str, Any]:
        try:
            with _refusals():
                return super().info(path)
        except PermissionError:
            # Rights to `folder/*` do not cover the question whether `folder` is an object.
            if self.fs.get_file_info(fs.FileSelector(path, allow_not_found=True)):
                return {"name": path, "type": "directory", "size": 0}
            raise

    def open(self, path: str, mode: str = "rb", **options: Any) -> Any:
        if mode != "rb":
            return super().open(path, mode, **options)
        with _refusals():
            return io.BufferedReader(_Download(self.fs.open_input_file(path)), _BYTES_A_REQUEST)

    def cat_file(self, path: str, **_: Any) -> bytes:
        with _refusals(), self.fs.open_input_file(path) as file:
            return bytes(file.read())

    def mv(self, path1: str, path2: str, **_: Any) -> None:
        try:
            self.fs.move(path1, path2)
        except ArrowNotImplementedError:  # an Azure account without a hierarchical namespace
            self.fs.copy_file(path1, path2)
            self.fs.delete_file(path1)


def _unless_absent(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError):
        raise error


class _Download(io.RawIOBase):
    """An object that may be opened can still be refused when it is read."""

    def __init__(self, file: Any) -> None:
        self._file = file

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        size = self._file.size()  # Arrow, unlike a local file, refuses a position past the end
        return self._file.seek(min(offset + (0, self._file.tell(), size)[whence], size))

    def readinto(self, buffer: Any) -> int:
        with _refusals():
            return self._file.readinto(buffer)

    def readall(self) -> bytes:
        with _refusals():
            return self._file.read()

    def close(self) -> None:
        self._file.close()
        super().close()
