import itertools
import os
import shutil
import threading

import pytest

from idiomspark.errors import IdiomsparkError, UsageError
from idiomspark.storage import locking, publishing
from idiomspark.storage.destination import Destination
from idiomspark.storage.runfile import VERSION, read_run
from idiomspark.storage.stores import Store, open_store
from tests.buckets import serve_as_s3
from tests.helpers import snapshot


def destination_at(location, overwrite=False, extend=False):
    destination = Destination(open_store(location))
    destination.check(overwrite, extend=extend)
    return destination


def publish(destination, **files):
    with destination.draft("job") as draft:
        for name, text in files.items():
            (draft.folder / name).write_text(text)


def contents(folder):
    return {
        path.name: text.decode()
        for path, text in snapshot(folder).items()
        if path.name != "run.json"
    }


@pytest.fixture(params=["exchanged", "renamed", "remote"])
def out(request, tmp_path, monkeypatch):
    """An output in `tmp_path`, under each way of publishing."""
    serve_as_s3(tmp_path.parent, monkeypatch)
    monkeypatch.setattr(locking, "_RENEWAL_SECONDS", 0.2)
    if request.param == "renamed":
        monkeypatch.setattr(publishing, "_exchange", lambda *_: False)
    location = f"s3://{tmp_path.name}/out" if request.param == "remote" else tmp_path / "out"
    publish(destination_at(location), table="first")
    return location


def test_an_existing_output_needs_overwrite(out, tmp_path):
    with pytest.raises(UsageError, match="--overwrite"):
        destination_at(out)
    publish(destination_at(out, overwrite=True), other="second")
    assert contents(tmp_path) == {"other": "second"} and os.listdir(tmp_path) == ["out"]


@pytest.mark.parametrize("name", ["thesis.docx", "run.json"])
@pytest.mark.parametrize("target", ["", "thesis.docx"])
def test_what_is_someone_elses_is_never_replaced(tmp_path, name, target):
    (tmp_path / (target or name)).write_text('{"format": "another tool"}')
    with pytest.raises(UsageError, match="not written by idiomspark"):
        destination_at(tmp_path / target, overwrite=True)


def test_files_added_before_a_run_stop_it(out, tmp_path):
    (tmp_path / "out/labels.csv").write_text("a day's work")
    with pytest.raises(UsageError, match=r"labels\.csv"):
        destination_at(out, overwrite=True)


def test_files_added_during_a_run_are_kept(out, tmp_path):
    with destination_at(out, overwrite=True).draft("job") as draft:
        (draft.folder / "notes").write_text("the job's")
        (tmp_path / "out/notes").write_text("mine")
        (tmp_path / "out/deep").mkdir()
        (tmp_path / "out/deep/labels").write_text("a day's work")
    assert contents(tmp_path) == {
        "notes": "the job's",
        "notes.saved": "mine",
        "labels": "a day's work",
    }


def test_an_output_that_holds_the_input_is_refused(tmp_path):
    publish(destination := destination_at(tmp_path / "out"), table="first")
    (tmp_path / "link").symlink_to(tmp_path / "out")
    for path in ("out", "out/table", "out/*", "link/table"):
        with pytest.raises(UsageError, match="holds the input"):
            destination.check(True, [str(tmp_path / path)])
    destination.check(True, [str(tmp_path / "outside")])


def test_a_failure_leaves_the_earlier_output(out, tmp_path):
    before = snapshot(tmp_path)
    with pytest.raises(ZeroDivisionError), destination_at(out, True).draft("job") as draft:
        (draft.folder / "table").write_text("half")
        raise ZeroDivisionError
    assert snapshot(tmp_path) == before


def test_two_runs_cannot_share_an_output(out):
    first, second = destination_at(out, True), destination_at(out, True)
    with first.locked(), pytest.raises(UsageError, match="another run"), second.locked():
        pass


def test_a_run_that_began_before_another_ended_is_refused(out, tmp_path):
    late = destination_at(f"{out}2")
    publish(destination_at(f"{out}2"), table="of the early run")
    with pytest.raises(UsageError, match="exists"):
        publish(late, table="of the late run")
    assert contents(tmp_path / "out2") == {"table": "of the early run"}


def test_a_dead_runs_lease_is_taken_over_and_it_cannot_publish(tmp_path, monkeypatch):
    serve_as_s3(tmp_path.parent, monkeypatch)
    monkeypatch.setattr(locking, "_RENEWAL_SECONDS", 0.01)
    monkeypatch.setattr(locking.Lock, "_renew", lambda _: None)
    out = f"s3://{tmp_path.name}/out"
    with pytest.raises(IdiomsparkError, match="another run"), destination_at(out).draft("job"):
        publish(destination_at(out), table="of the second run")
    assert contents(tmp_path) == {"table": "of the second run"}


class Killed(BaseException):
    pass


@pytest.mark.parametrize("appending", [False, True])
def test_a_kill_at_any_step_leaves_the_output_as_before_or_after(
    out, tmp_path, monkeypatch, appending, request
):
    shutil.copytree(tmp_path / "out", original := tmp_path.parent / f"{tmp_path.name}-original")
    states = [["table"], ["a/1", "b/2", *(["table"] if appending else [])]]
    steps, turn = [0], threading.Lock()

    def mortal(real):
        def call(*arguments, **options):
            with turn:
                steps[0] -= 1
                if steps[0] < 0:
                    raise Killed
            return real(*arguments, **options)

        return call

    for steps[0] in itertools.count():
        shutil.rmtree(tmp_path)
        shutil.copytree(original, tmp_path / "out")
        with (destination := destination_at(out, overwrite=True)).locked():
            for name in ("a/1", "b/2"):
                destination.staging.write(name, b"new")
            (tmp_path / "out/mine").write_text("a day's work")
            with monkeypatch.context() as patch:
                for name in ("write", "move", "remove", "clear"):
                    patch.setattr(Store, name, mortal(getattr(Store, name)))
                patch.setattr(os, "rename", mortal(os.rename))
                try:
                    destination.publish("job", {}, ["a/1", "b/2"], ["table"] * appending)
                    break
                except Killed:
                    pass
        if "renamed" not in request.node.name:  # where there is a moment without the folder
            files = read_run(destination.store, "job")["files"]
            assert files in states and set(files) <= set(destination.store.names())
        with (destination := destination_at(out, extend=True)).locked():
            files = destination.earlier["files"]
            assert files in states
            assert set(destination.store.names()) == {"run.json", "mine", *files}
    assert read_run(destination.store, "job")["files"] == states[1]


def test_files_that_a_task_wrote_elsewhere_stop_the_publishing(tmp_path):
    destination = destination_at(tmp_path / "out")
    with destination.locked(), pytest.raises(IdiomsparkError, match="all nodes share"):
        destination.publish("job", {}, ["occurrences/part-0.parquet"])


def test_a_newer_format_is_refused(tmp_path):
    publish(destination_at(tmp_path / "out"))
    run = tmp_path / "out/run.json"
    run.write_text(run.read_text().replace(f'_version": {VERSION}', '_version": 99'))
    with pytest.raises(IdiomsparkError, match="upgrade"):
        read_run(open_store(tmp_path / "out"), "job")
