import os

import nbformat
import pytest
from nbclient import NotebookClient

from tests.helpers import ROOT

NOTEBOOKS = ROOT / "notebooks"


@pytest.fixture
def executed(tmp_path, monkeypatch):
    """Runs a notebook in a kernel of its own; returns its text and its number of plots."""
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    for name in ("IDIOMSPARK_OUTPUT", "MPLBACKEND"):
        monkeypatch.delenv(name, raising=False)

    def run(name, **options):
        notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", 4)
        resources = {"metadata": {"path": str(tmp_path)}}
        NotebookClient(notebook, timeout=600, resources=resources, **options).execute()
        shown = [output for cell in notebook.cells for output in cell.get("outputs", ())]
        text = "".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in shown)
        return text, sum("image/png" in output.get("data", ()) for output in shown)

    return run


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_notebooks_are_stored_without_outputs(path):
    assert not any(cell.get("outputs") for cell in nbformat.read(path, 4).cells)


def test_methods(executed):
    text, plots = executed("methods")
    assert "threshold" in text
    assert plots == 4


@pytest.mark.spark
def test_querying_the_sample_corpus(executed):
    text, plots = executed("querying")
    assert "idiomspark: done" in text and "|idiom" in text
    assert plots == 3


def test_querying_a_given_output(executed, output, monkeypatch):
    monkeypatch.setenv("IDIOMSPARK_OUTPUT", str(output))
    text, _ = executed("querying", skip_cells_with_tag="spark")
    assert "A zealous aunt" in text


def test_study(executed, registers, tmp_path, monkeypatch):
    monkeypatch.setenv("IDIOMSPARK_OUTPUT", str(registers))
    text, plots = executed("study")
    assert "Focus: register=news, 28,000 words" in text
    assert "13 use(s), 13 idiomatic" in text
    assert plots == 2
    assert {"key.tex", "profile.pdf", "report.html"} < set(os.listdir(tmp_path / "study"))


@pytest.mark.spark
def test_study_of_the_sample_corpus(executed):
    text, plots = executed("study")
    assert "Focus: register=news, 626 words" in text
    assert plots == 2
