"""Starts Spark with our defaults beneath the user's settings, and spreads work over it."""

import os
import re
import signal
import sys
import tempfile
import threading
import warnings
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import idiomspark
from idiomspark.errors import UsageError
from idiomspark.records import ParallelMap
from idiomspark.spark.failures import plain_failures
from idiomspark.spark.java import check_java
from idiomspark.spark.pickling import pickled, unpickled

if TYPE_CHECKING:
    from pyspark import SparkConf, SparkContext

_NO_CONNECT = (
    "this job needs classic Spark, with a master such as local[*], spark://HOST:PORT, yarn or "
    "k8s://HOST:PORT. On Spark Connect, use idiomspark.classify_dataframe"
)
_ATTEMPTS = "4"  # at each task; Spark's own default on a cluster
_DEFAULTS = {
    "spark.log.level": "ERROR",
    # Otherwise glibc hands each block's arrays back to the kernel, and faults them in again.
    "spark.executorEnv.MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "spark.executorEnv.MALLOC_TRIM_THRESHOLD_": str(256 << 20),
}
_LOCAL_DEFAULTS = {
    "spark.log.level": "OFF",  # it would print a stack trace for each attempt; we name the cause
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
}
_PACKAGE = Path(idiomspark.__file__).parent


def spark_conf(settings: Mapping[str, str]) -> "SparkConf":
    """Starts the JVM, unless spark-submit has, and returns the user's settings with ours."""
    if "SPARK_REMOTE" in os.environ or "spark.remote" in settings:
        raise UsageError(_NO_CONNECT)
    if not is_submitted():
        check_java()
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    from pyspark import SparkConf, SparkContext

    SparkContext._ensure_initialized(conf=SparkConf(loadDefaults=False).setAll([*settings.items()]))
    # PySpark's launcher turns Spark's progress bar on, and it would write over ours.
    conf = SparkConf().set("spark.ui.showConsoleProgress", "false").setAll([*settings.items()])
    defaults = _DEFAULTS | (_LOCAL_DEFAULTS if _is_local(conf.get("spark.master")) else {})
    for key, value in defaults.items():
        conf.setIfMissing(key, value)
    attempts = conf.get("spark.task.maxFailures") or _ATTEMPTS
    conf.setMaster(_with_retries(conf.get("spark.master") or "local[*]", attempts))
    return conf


def is_submitted() -> bool:
    """Whether spark-submit started this process."""
    return "PYSPARK_GATEWAY_PORT" in os.environ


def _is_local(master: str | None) -> bool:
    return re.fullmatch(r"local(\[.*\])?", master or "local") is not None


def _with_retries(master: str, attempts: str) -> str:
    """A local master tries each task once, unless its URL says otherwise."""
    local = re.fullmatch(r"local(?:\[\s*(\d+|\*)\s*\])?", master)
    return f"local[{local[1] or 1},{attempts}]" if local else master


@contextmanager
def spark_context(job: str, settings: Mapping[str, str]) -> Iterator["SparkContext"]:
    """A context that is already running is used, and left running."""
    from pyspark import SparkContext

    with plain_failures(), ExitStack() as stack:
        context = SparkContext._active_spark_context
        if context is None:
            conf = spark_conf(settings)
            if conf.get("spark.app.name") in (None, "pyspark-shell"):
                conf.setAppName(f"idiomspark {job}")
            interrupt = signal.getsignal(signal.SIGINT)
            context = SparkContext(conf=conf)
            stack.callback(_stop, context)
            if threading.current_thread() is threading.main_thread():
                # PySpark's own handler calls the JVM in the middle of another call to it.
                signal.signal(signal.SIGINT, interrupt)
        ship_package(context)
        yield context


def _stop(context: "SparkContext") -> None:
    """Under spark-submit, Ctrl-C has reached the JVM too."""
    with warnings.catch_warnings(action="ignore"), suppress(ConnectionError):
        context.stop()


def ship_package(context: "SparkContext") -> None:
    """Lets executors import the package. Its data travels by broadcast, so only code is sent."""
    if not _PACKAGE.is_dir():
        return  # it is in a zip, which came with --py-files
    if _is_local(context.master):
        paths = context.environment.get("PYTHONPATH", "").split(os.pathsep)
        if str(_PACKAGE.parent) not in paths and _PACKAGE.parent.name != "site-packages":
            paths = [str(_PACKAGE.parent), *filter(None, paths)]
            context.environment["PYTHONPATH"] = os.pathsep.join(paths)
    elif (code := code_zip()) and code.name not in (context._python_includes or ()):
        context.addPyFile(str(code))


def code_zip() -> Path | None:
    """None if the package is in a zip already, which the user has shipped."""
    return _zipped_code()[1] if _PACKAGE.is_dir() else None


@cache
def _zipped_code() -> tuple[tempfile.TemporaryDirectory, Path]:
    scratch = tempfile.TemporaryDirectory(prefix="idiomspark-")  # lives as long as the cache
    path = Path(scratch.name, "idiomspark-code.zip")
    with zipfile.ZipFile(path, "w") as archive:
        for file in _PACKAGE.rglob("*.py"):
            archive.write(file, file.relative_to(_PACKAGE.parent))
    return scratch, path


def spark_map(context: "SparkContext") -> ParallelMap:
    def parallel_map(function: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
        if not items:
            return []
        shared = broadcast(context, function)
        slices = min(len(items), max(2 * context.defaultParallelism, len(items) // 256))
        try:
            return context.parallelize(items, slices).map(lambda item: shared.value(item)).collect()
        finally:
            shared.destroy()

    return parallel_map


def broadcast(context: "SparkContext", value: object) -> Any:
    """Sends a value or a function out once, with whatever it holds. Tasks read its `value`."""
    add_archive = None if _is_local(context.master) else context.addArchive
    return context.broadcast(_Shipped(pickled(value, add_archive)))


class _Shipped:
    """Unpickles as the value itself; a broadcast alone cannot carry a closure."""

    def __init__(self, data: bytes) -> None:
        self._data = data

    def __reduce__(self) -> tuple[Callable[[bytes], Any], tuple[bytes]]:
        return unpickled, (self._data,)
