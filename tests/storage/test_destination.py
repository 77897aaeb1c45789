import os

import pytest

from idiomspark.errors import IdiomsparkError, UsageError
from idiomspark.storage.destination import Destination
from idiomspark.storage.runfile import read_run
from idiomspark.storage.stores import LocalStore
from tests.helpers import snapshot


@pytest.fixture
def destination(tmp_path):
    destination = Destination(LocalStore(tmp_path / "out"))
    with destination.draft("job") as draft:
        (draft.folder / "table").write_text("first")
    return destination


def test_an_existing_output_needs_overwrite(destination):
    with pytest.raises(UsageError, match="--overwrite"):
        destination.check(overwrite=False)
    destination.check(overwrite=True)
    with destination.draft("job") as draft:
        (draft.folder / "other").write_text("second")
    assert sorted(destination.store.names()) == ["other", "run.json"]
    assert os.listdir(destination.store.path.parent) == ["out"]


@pytest.mark.parametrize("name", ["thesis.docx", "run.json"])
def test_a_folder_of_someone_elses_is_never_replaced(tmp_path, name):
    (tmp_path / name).write_text('{"format": "another tool"}')
    with pytest.raises(UsageError, match="not written by idiomspark"):
        Destination(LocalStore(tmp_path)).check(overwrite=True)


def test_files_added_to_an_output_are_not_lost(destination):
    (destination.store.path / "labels.csv").write_text("a day's work")
    with pytest.raises(UsageError, match=r"labels\.csv"):
        destination.check(overwrite=True)


def test_an_output_that_holds_the_input_is_refused(destination, tmp_path):
    (tmp_path / "link").symlink_to(destination.store.path)
    for path in ("out", "out/table", "out/*", "link/table"):
        with pytest.raises(UsageError, match="holds the input"):
            destination.check(True, [str(tmp_path / path)])
    destination.check(True, [str(tmp_path / "outside")])


def test_a_failure_leaves_the_earlier_output(destination, tmp_path):
    before = snapshot(tmp_path)
    with pytest.raises(ZeroDivisionError), destination.draft("job") as draft:
        (draft.folder / "table").write_text("half")
        raise ZeroDivisionError
    assert snapshot(tmp_path) == before


def test_a_kill_between_the_two_renames_is_undone(destination, tmp_path):
    before = snapshot(tmp_path)
    os.rename(tmp_path / "out", tmp_path / ".out.replaced")
    destination.check(overwrite=True)
    assert snapshot(tmp_path) == before


def test_two_runs_cannot_share_an_output(destination):
    with destination.locked(), pytest.raises(UsageError, match="another run"), destination.locked():
        pass


def test_files_that_a_task_wrote_elsewhere_stop_the_publishing(destination):
    with destination.locked(), pytest.raises(IdiomsparkError, match="all nodes share"):
        destination.publish("job", {}, ["occurrences/part-0.parquet"])


def test_a_newer_format_is_refused(destination):
    run = destination.store.path / "run.json"
    run.write_text(run.read_text().replace('"format_version": 1', '"format_version": 2'))
    with pytest.raises(IdiomsparkError, match="upgrade"):
        read_run(destination.store, "job")
