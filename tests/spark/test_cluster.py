"""A standalone cluster on loopback, whose executors have neither the package nor a model hub."""

import json
import os
import subprocess
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

import psutil
import pytest

import idiomspark
from tests.helpers import ROOT, rows, run_of
from tests.processes import (
    JOB,
    QUICK_JVM,
    SPARK_BIN,
    SUBMIT,
    environment,
    free_ports,
    is_open,
    python_without_the_package,
    receipts,
    running,
    wait_for,
)

pytestmark = [pytest.mark.spark, pytest.mark.slow]
SETTINGS = {
    "spark.driver.host": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.executor.extraJavaOptions": QUICK_JVM,
    "spark.cores.max": 2,
    "spark.scheduler.minRegisteredResourcesRatio": 1,
}
TEXTS = ["The boss hit the roof.", "A ball hit the roof of the ship."]
LARGE_SCRIPT = f"""
import json, sys, idiomspark
from pyspark.sql import SparkSession

spark, options = SparkSession.builder.getOrCreate(), json.loads(sys.argv[1])
idiomspark.classify_corpus(input=sys.argv[2], output=sys.argv[3], **options)
texts = spark.createDataFrame([[text] for text in {TEXTS}], "text string").coalesce(1)
idiomspark.classify_dataframe(texts, **options).write.parquet(sys.argv[4])
"""


class Cluster(NamedTuple):
    master: str
    workers: list[subprocess.Popen]
    env: dict[str, str]

    @contextmanager
    def submitted(self, arguments, folder, settings=None, **variables):
        """The block runs beside the job, which must then end well."""
        properties = [f"--conf={k}={v}" for k, v in (SETTINGS | (settings or {})).items()]
        command = [SUBMIT, "--master", self.master, *properties, *arguments]
        with running(command, folder / "log", env=self.env | variables, cwd=folder) as job:
            yield job
            assert job.wait(600) == 0, (folder / "log").read_text()

    def executor(self):
        # By name too: a subshell of spark-class may linger as the worker's first child.
        children = psutil.Process(self.workers[0].pid).children()
        [executor] = [child for child in children if child.name() == "java"]
        return executor


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    python = python_without_the_package(folder)
    env = environment(
        PYSPARK_PYTHON=python,
        SPARK_DAEMON_JAVA_OPTS=f"{QUICK_JVM} -Dspark.master.rest.enabled=false",
        SPARK_SCALA_VERSION="2.13",
        HF_HUB_OFFLINE=1,
        HF_HUB_CACHE=folder / "empty",
    )
    probe = subprocess.run([python, "-c", "import idiomspark"], env=env, capture_output=True)
    assert b"No module named 'idiomspark'" in probe.stderr
    [port] = free_ports(1)
    master = f"spark://127.0.0.1:{port}"
    with ExitStack() as stack:

        def start(role, host, *more):
            command = [SPARK_BIN / "spark-class", f"org.apache.spark.deploy.{role}", "--host", host]
            command += ["--webui-port", 0, *more]
            log = folder / f"{role}-{host}.log"
            return stack.enter_context(running(command, log, env=env, cwd=folder))

        start("master.Master", "127.0.0.1", "--port", port)
        wait_for(lambda: is_open(port), "the master")
        # Two names for this machine, since Spark speculates only on another host.
        workers = [
            start("worker.Worker", host, "-c", 1, "-m", "1g", "-d", folder / host, master)
            for host in ("127.0.0.1", "localhost")
        ]
        yield Cluster(master, workers, env)


def assert_same_output(output, expected):
    for table in ("occurrences", "documents"):
        assert rows(output, table) == rows(expected, table)


def test_a_lost_executor_changes_no_row(cluster, many_tasks, tmp_path):
    options, expected = many_tasks
    with cluster.submitted([JOB, *options, "--output", "out"], tmp_path) as job:
        wait_for(lambda: receipts(tmp_path) or job.poll() is not None, "a finished task")
        cluster.executor().kill()
    assert "Lost executor" in (tmp_path / "log").read_text()
    assert_same_output(tmp_path / "out", expected)


def test_a_stalled_task_is_overtaken_by_its_speculative_copy(cluster, many_tasks, tmp_path):
    options, expected = many_tasks
    settings = {"spark.speculation": "true", "spark.log.level": "INFO"}
    (tmp_path / "lake").mkdir()
    with cluster.submitted([JOB, *options, "--output", "lake/out"], tmp_path, settings) as job:
        wait_for(lambda: receipts(tmp_path / "lake") or job.poll() is not None, "a finished task")
        daemons = cluster.executor().children()
        stalled = [worker for daemon in daemons for worker in daemon.children()]
        for worker in stalled:
            worker.suspend()
        wait_for(lambda: (tmp_path / "lake/out").exists() or job.poll() is not None, "the output")
        for worker in filter(psutil.Process.is_running, stalled):
            worker.resume()
    assert "as speculatable" in (tmp_path / "log").read_text()
    assert_same_output(tmp_path / "lake/out", expected)
    assert os.listdir(tmp_path / "lake") == ["out"]


def test_the_base_model_of_large_is_sent_to_the_executors(cluster, large, tmp_path):
    (tmp_path / "script.py").write_text(LARGE_SCRIPT)
    (tmp_path / "texts.jsonl").write_text("\n".join(json.dumps({"text": t}) for t in TEXTS))
    options = large.options | {"idioms": ["hit the roof"]}
    paths = [tmp_path / name for name in ("texts.jsonl", "out", "frame")]
    arguments = ["script.py", json.dumps(options), *paths]
    with cluster.submitted(arguments, tmp_path, PYTHONPATH=str(ROOT), **large.variables):
        pass
    here = idiomspark.classify(TEXTS, **options | {"encoder": large.folder})
    expected = {row["context"]: row["score"] for row in here}
    assert len(set(expected.values())) == 2 and {row["method"] for row in here} == {"large"}
    for found in (rows(tmp_path / "out"), rows(tmp_path, "frame")):
        assert {row["context"]: row["score"] for row in found} == pytest.approx(expected, abs=1e-4)
    assert "torch" in run_of(tmp_path / "out")["versions"]
