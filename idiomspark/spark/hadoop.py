"""Storage that only Spark's own Hadoop connectors reach. It works on the driver alone."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Any

from fsspec import AbstractFileSystem
from py4j.protocol import Py4JJavaError
from pyspark import SparkContext

from idiomspark.errors import IdiomsparkError, UsageError
from idiomspark.spark.context import spark_conf
from idiomspark.storage.stores import Store


def open_hadoop_store(location: str, settings: Mapping[str, str], problem: str) -> Store:
    """`problem` says why the usual way did not work."""
    conf = spark_conf(settings)
    jvm: Any = SparkContext._jvm
    configuration = jvm.org.apache.spark.deploy.SparkHadoopUtil.get().newConfiguration(conf._jconf)
    path_class = jvm.org.apache.hadoop.fs.Path
    try:
        connector = path_class(location).getFileSystem(configuration)
    except Py4JJavaError as error:
        raise UsageError(
            f"{problem.rstrip('.')}. Nor can Spark reach it: {error.java_exception.getMessage()}"
        ) from None
    connector.setWriteChecksum(False)
    return Store(location.rstrip("/"), driver_system=_HadoopSystem(connector, path_class))


@contextmanager
def _errors() -> Iterator[None]:
    try:
        yield
    except Py4JJavaError as error:
        cause = error.java_exception
        absent = cause.getClass().getSimpleName() == "FileNotFoundException"
        raise (FileNotFoundError if absent else IdiomsparkError)(cause.getMessage()) from None


class _HadoopSystem(AbstractFileSystem):
    """What a `Store` asks of fsspec. Paths are whole URIs."""

    protocol = "hadoop"
    cachable = False

    def __init__(self, connector: Any, path_class: Any) -> None:
        super().__init__()
        self._connector, self._path = connector, path_class

    @_errors()
    def info(self, path: str, **_: Any) -> dict[str, Any]:
        return _entry(path, self._connector.getFileStatus(self._path(path)))

    @_errors()
    def ls(self, path: str, **_: Any) -> list[dict[str, Any]]:
        if self.info(path)["type"] == "file":
            return []
        found = self._connector.listStatus(self._path(path))
        return [_entry(f"{path}/{status.getPath().getName()}", status) for status in found]

    @_errors()
    def cat_file(self, path: str, **_: Any) -> bytes:
        with closing(self._connector.open(self._path(path))) as stream:
            return bytes(stream.readAllBytes())

    @_errors()
    def pipe_file(self, path: str, value: bytes, **_: Any) -> None:
        with closing(self._connector.create(self._path(path))) as stream:
            stream.write(value)

    @_errors()
    def makedirs(self, path: str, exist_ok: bool = True) -> None:
        self._connector.mkdirs(self._path(path))

    @_errors()
    def mv(self, path1: str, path2: str, **_: Any) -> None:
        self.rm(path2)
        if not self._connector.rename(self._path(path1), self._path(path2)):
            raise IdiomsparkError(f"{path1} could not be renamed to {path2}")

    @_errors()
    def rm(self, path: str, recursive: bool = False, **_: Any) -> None:
        self._connector.delete(self._path(path), recursive)

    rm_file = rm


def _entry(path: str, status: Any) -> dict[str, Any]:
    kind = "directory" if status.isDirectory() else "file"
    return {"name": path, "type": kind, "size": status.getLen()}
