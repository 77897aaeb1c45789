"""The main job under a real spark-submit: killed, zipped, and on a standalone cluster."""

import os
import shutil
import signal
import subprocess
import sys
import zipfile
from contextlib import ExitStack

import psutil
import pytest

from idiomspark.cli import main
from tests.helpers import FEW_IDIOMS, ROOT, rows, run_of, snapshot, write_corpus
from tests.processes import (
    QUICK_JVM,
    SPARK_BIN,
    environment,
    free_ports,
    is_open,
    python_without_the_package,
    running,
    wait_for,
)

pytestmark = pytest.mark.spark
SUBMIT, JOB = SPARK_BIN / "spark-submit", ROOT / "jobs/classify_corpus.py"


@pytest.fixture(scope="module")
def corpus(spark, tmp_path_factory):
    """The options of a run with many tasks, and its output when nothing goes wrong."""
    folder = tmp_path_factory.mktemp("corpus")
    write_corpus(folder / "texts", files=24, lines=100)
    options = ["--input", str(folder / "texts"), *FEW_IDIOMS]
    assert main(["classify", *options, "--output", str(folder / "out")]) == 0
    return [*options, "--task-bytes", "8000"], folder / "out"


def receipts(folder):
    return list(folder.glob(".out.partial/_work/*-0*.json"))


def test_a_killed_run_leaves_the_earlier_output_and_resumes(corpus, tmp_path):
    options, expected = corpus
    shutil.copytree(expected, output := tmp_path / "out")
    before, options = snapshot(output), [*options, "--output", str(output), "--overwrite"]
    command = [SUBMIT, "--master", "local[1]", JOB, *options]
    with running(command, tmp_path / "log", env=environment(PYTHONPATH=ROOT)) as job:
        wait_for(lambda: len(receipts(tmp_path)) >= 2 or job.poll(), "two finished tasks")
    assert snapshot(output) == before and not (tmp_path / ".out.partial/run.json").exists()
    done = receipts(tmp_path)[0].stem
    written = {p.name: p.stat().st_mtime_ns for p in tmp_path.glob(f".out.partial/o*/*{done}*")}

    assert main(["classify", *options, "--resume"]) == 0
    tasks = run_of(output)["tasks"]
    assert 2 <= tasks["resumed"] < tasks["all"]
    assert {p.name: p.stat().st_mtime_ns for p in output.glob(f"o*/*{done}*")} == written != {}
    assert rows(output) == rows(expected)


def test_a_killed_worker_is_retried_and_ctrl_c_gets_two_lines(corpus, tmp_path):
    options, expected = corpus
    options = [*options, "--output", str(tmp_path / "out")]
    command = [sys.executable, "-m", "idiomspark", "classify", "--master", "local[1]", *options]
    with running(command, tmp_path / "log", cwd=ROOT) as job:
        wait_for(lambda: receipts(tmp_path), "a finished task")
        family = psutil.Process(job.pid).children(recursive=True)
        [worker] = [p for p in family if "pyspark.daemon" in p.parent().cmdline()]
        worker.kill()
        done = len(receipts(tmp_path))
        wait_for(lambda: len(receipts(tmp_path)) > done + 1 or job.poll(), "two more tasks")
        assert job.poll() is None, (tmp_path / "log").read_text()
        os.killpg(job.pid, signal.SIGINT)
        code = job.wait()
    log = (tmp_path / "log").read_text()
    assert code == 130 and "Traceback" not in log and "\tat " not in log, log
    assert log.endswith("--resume\n"), log
    assert main(["classify", *options, "--resume"]) == 0
    assert rows(tmp_path / "out") == rows(expected)


def test_the_package_runs_from_a_py_files_zip_alone(tmp_path):
    with zipfile.ZipFile(tmp_path / "package.zip", "w") as archive:
        for file in (ROOT / "idiomspark").rglob("*"):
            if "__pycache__" not in file.parts:
                archive.write(file, file.relative_to(ROOT))
    (folder := tmp_path / "far/away").mkdir(parents=True)
    command = [SUBMIT, "--py-files", tmp_path / "package.zip", shutil.copy(JOB, folder)]
    env = environment(PYSPARK_PYTHON=python_without_the_package(tmp_path))
    with running([*command, "--output", "out"], tmp_path / "log", cwd=folder, env=env) as job:
        assert job.wait() == 0, (tmp_path / "log").read_text()
    assert run_of(folder / "out")["counts"]["occurrences"] > 60
    assert (tmp_path / "log").read_text().splitlines()[-1].split() == [
        "output",
        str(folder / "out"),
    ]


def test_a_cluster_that_loses_an_executor_gives_the_same_output(corpus, tmp_path):
    options, expected = corpus
    python = python_without_the_package(tmp_path)
    env = environment(
        PYSPARK_PYTHON=python,
        SPARK_DAEMON_JAVA_OPTS=f"{QUICK_JVM} -Dspark.master.rest.enabled=false",
        SPARK_SCALA_VERSION="2.13",
    )
    probe = subprocess.run([python, "-c", "import idiomspark"], env=env, capture_output=True)
    assert b"No module named 'idiomspark'" in probe.stderr
    [port] = free_ports(1)
    master, deploy = f"spark://127.0.0.1:{port}", "org.apache.spark.deploy"

    with ExitStack() as stack:

        def start(name, role, *more):
            command = [SPARK_BIN / "spark-class", f"{deploy}.{role}", "--host", "127.0.0.1"]
            command += ["--webui-port", 0, *more]
            return stack.enter_context(running(command, tmp_path / name, env=env, cwd=tmp_path))

        start("master.log", "master.Master", "--port", port)
        wait_for(lambda: is_open(port), "the master")
        workers = [
            start(
                f"{name}.log", "worker.Worker", "-c", 1, "-m", "1g", "-d", tmp_path / name, master
            )
            for name in ("one", "two")
        ]
        settings = {
            "spark.driver.host": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.executor.extraJavaOptions": QUICK_JVM,
            "spark.cores.max": 2,
            "spark.scheduler.minRegisteredResourcesRatio": 1,
        }
        command = [SUBMIT, "--master", master, *(f"--conf={k}={v}" for k, v in settings.items())]
        command += [JOB, *options, "--output", tmp_path / "out"]
        job = stack.enter_context(running(command, tmp_path / "job.log", env=env, cwd=tmp_path))
        wait_for(lambda: receipts(tmp_path) or job.poll() is not None, "a finished task")
        # By class too: a subshell of spark-class may linger as the worker's first child.
        search = ["pgrep", "-P", str(workers[0].pid), "-f", "CoarseGrainedExecutorBackend"]
        [executor] = subprocess.check_output(search).split()
        os.kill(int(executor), signal.SIGKILL)
        assert job.wait() == 0, (tmp_path / "job.log").read_text()

    assert "Lost executor" in (tmp_path / "job.log").read_text()
    for table in ("occurrences", "documents"):
        assert rows(tmp_path / "out", table) == rows(expected, table)
