"""Starts servers and jobs on loopback, and ends them by their own process group."""

import os
import signal
import socket
import subprocess
import sys
import sysconfig
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pyspark

from tests.helpers import ROOT

SPARK_BIN = Path(pyspark.__file__).parent / "bin"
SUBMIT, JOB = SPARK_BIN / "spark-submit", ROOT / "jobs/classify_corpus.py"
QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [server.getsockname()[1] for server in sockets]
    for server in sockets:
        server.close()
    return ports


def wait_for(condition, what, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result


def is_open(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def receipts(folder):
    """Of the tasks that a run with the output `out` has finished."""
    return list(folder.glob(".out.partial/_work/*-0*.json"))


def environment(**more):
    """Nothing of the test process's own Spark, and no way to the package but the usual ones."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("PYSPARK", "PYTHONPATH"))}
    spark = {"SPARK_HOME": str(SPARK_BIN.parent), "SPARK_SUBMIT_OPTS": QUICK_JVM}
    return kept | spark | {"PYSPARK_PYTHON": sys.executable} | {k: str(v) for k, v in more.items()}


def python_without_the_package(folder):
    """An interpreter with all libraries. It skips .pth files, and so an editable install."""
    script = folder / "python"
    libraries = sysconfig.get_path("purelib")
    script.write_text(
        f'#!/bin/sh\nPYTHONPATH="${{PYTHONPATH:+$PYTHONPATH:}}{libraries}" '
        f'exec "{sys.executable}" -S -P "$@"\n'
    )
    script.chmod(0o755)
    return script


@contextmanager
def running(command, log, **options):
    with open(log, "w") as file:
        options.setdefault("env", environment())
        process = subprocess.Popen(
            list(map(str, command)), stdout=file, stderr=file, start_new_session=True, **options
        )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
