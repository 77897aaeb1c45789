"""Which fsspec file system a path or URI names. fsspec is imported when one is first needed."""

import os
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple
from urllib.parse import unquote

if TYPE_CHECKING:
    from fsspec import AbstractFileSystem

_SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9+.-]+)://")
_FILE_URI = re.compile(r"file:(?://(?:localhost)?)?(?=/)", re.IGNORECASE)


@dataclass(frozen=True)
class StorageOptions:
    """Where S3 is. Keys, and whatever is not given here, come from the environment."""

    s3_endpoint: str | None = None
    s3_region: str | None = None


class Place(NamedTuple):
    """A path within a file system."""

    system: "AbstractFileSystem"
    path: str  # with "/" between its parts, on any platform
    # The same top folder as the user names it and as the system does: s3a://bucket/ and bucket/.
    outer_root: str = ""
    inner_root: str = ""

    def name_of(self, path: str) -> str:
        """Another path of this system, as the user would name it."""
        return (self.outer_root + f"{path}/".removeprefix(self.inner_root)).removesuffix("/")


def is_remote(path_or_uri: str) -> bool:
    return bool(_SCHEME.match(path_or_uri)) and not _FILE_URI.match(path_or_uri)


def local_path(path_or_uri: str) -> str | None:
    """The absolute path of a local path or file: URI; None for any other URI."""
    if prefix := _FILE_URI.match(path_or_uri):
        path = path_or_uri[prefix.end() :]
        # Spark writes file: URIs without escapes, so an existing name is taken as it stands.
        return os.path.abspath(path if os.path.lexists(path) else unquote(path))
    return None if is_remote(path_or_uri) else os.path.abspath(os.path.expanduser(path_or_uri))


def resolve(path_or_uri: str, options: StorageOptions) -> Place:
    if (path := local_path(path_or_uri)) is None:
        from idiomspark.storage.remote import remote_place

        return remote_place(path_or_uri, options)
    from fsspec.implementations.local import LocalFileSystem, make_path_posix

    return Place(LocalFileSystem(), make_path_posix(path))


def open_binary(path: str, options: StorageOptions) -> BinaryIO:
    """A file that can seek. Any storage raises PermissionError and FileNotFoundError alike."""
    if not is_remote(path):
        return open(path, "rb")
    place = resolve(path, options)
    return place.system.open(place.path, "rb")


def modified(info: dict[str, Any]) -> float:
    """When a file was last written, in seconds since 1970, from fsspec's description of it."""
    time = info.get("mtime") or 0.0
    return time if isinstance(time, float) else time.timestamp()
