"""Storage that only Spark's own Hadoop connectors reach. It works on the driver alone."""

import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from idiomspark.errors import IdiomsparkError, UsageError
from idiomspark.spark.context import spark_conf
from idiomspark.storage.stores import Store


def open_hadoop_store(location: str, settings: Mapping[str, str]) -> "HadoopStore":
    from py4j.protocol import Py4JJavaError
    from pyspark import SparkContext

    conf = spark_conf(settings)
    jvm: Any = SparkContext._jvm
    configuration = jvm.org.apache.spark.deploy.SparkHadoopUtil.get().newConfiguration(conf._jconf)
    try:
        system = jvm.org.apache.hadoop.fs.Path(location).getFileSystem(configuration)
    except Py4JJavaError as error:
        raise UsageError(
            f"{location}: neither Arrow nor Spark can reach it: {error.java_exception.getMessage()}"
        ) from None
    system.setWriteChecksum(False)
    return HadoopStore(location.rstrip("/"), system, jvm)


@dataclass(frozen=True)
class HadoopStore:
    location: str
    system: Any
    jvm: Any

    def _path(self, name: str = "") -> Any:
        return self.jvm.org.apache.hadoop.fs.Path(f"{self.location}/{name}")

    def sibling(self, name: str) -> "HadoopStore":
        return HadoopStore(f"{self.location.rpartition('/')[0]}/{name}", self.system, self.jvm)

    def exists(self) -> bool:
        return bool(self.system.exists(self._path()))

    def names(self, below: str = "") -> list[str]:
        names: list[str] = []
        with self._errors():
            for status in self.system.listStatus(self._path(below)) if self.exists() else ():
                name = below + status.getPath().getName()
                names += self.names(f"{name}/") if status.isDirectory() else [name]
        return names

    def read(self, name: str) -> bytes | None:
        with self._errors():
            if not self.system.exists(self._path(name)):
                return None
            stream = self.system.open(self._path(name))
            try:
                return bytes(stream.readAllBytes())
            finally:
                stream.close()

    def write(self, name: str, data: bytes) -> None:
        draft = self._path(f"{name}.{uuid.uuid4().hex}.tmp")
        with self._errors():
            stream = self.system.create(draft)
            try:
                stream.write(data)
            finally:
                stream.close()
            self._rename(draft, self._path(name))

    def move(self, name: str, target: Store) -> None:
        destination = self.jvm.org.apache.hadoop.fs.Path(f"{target.location}/{name}")
        with self._errors():
            self.system.mkdirs(destination.getParent())
            self._rename(self._path(name), destination)

    def _rename(self, source: Any, target: Any) -> None:
        self.system.delete(target, False)
        if not self.system.rename(source, target):
            raise IdiomsparkError(f"{source} could not be renamed to {target}")

    def remove(self, name: str) -> None:
        with self._errors():
            self.system.delete(self._path(name), False)

    def clear(self) -> None:
        with self._errors():
            self.system.delete(self._path(), True)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        from py4j.protocol import Py4JJavaError

        try:
            yield
        except Py4JJavaError as error:
            raise IdiomsparkError(f"{self.location}: {error.java_exception.getMessage()}") from None
