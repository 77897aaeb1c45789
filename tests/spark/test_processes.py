"""The main job under a real spark-submit: killed, interrupted and zipped."""

import os
import shutil
import signal
import sys
import zipfile

import psutil
import pytest

from idiomspark.cli import main
from tests.helpers import ROOT, rows, run_of, snapshot
from tests.processes import (
    JOB,
    SUBMIT,
    environment,
    python_without_the_package,
    receipts,
    running,
    wait_for,
)

pytestmark = [pytest.mark.spark, pytest.mark.slow]


def test_a_killed_run_leaves_the_earlier_output_and_resumes(many_tasks, tmp_path):
    options, expected = many_tasks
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


def test_a_killed_worker_is_retried_and_ctrl_c_gets_two_lines(many_tasks, tmp_path):
    options, expected = many_tasks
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
