import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

from idiomspark.classifiers.folder import load_model
from idiomspark.classifiers.methods import ENCODER_METHODS, METHODS
from idiomspark.errors import IdiomsparkError, UsageError
from idiomspark.records import Use
from idiomspark.storage.builtin import data_path
from idiomspark.storage.manifests import checksum
from idiomspark.vectors.files import save_vectors
from idiomspark.vectors.table import Vectors
from tests.helpers import ROOT

VERSION_1 = ROOT / "tests/release/stored/model_with_decisions"


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(VERSION_1, tmp_path / "model"))


def edit(folder, **changes):
    manifest = json.loads((folder / "model.json").read_text())
    (folder / "model.json").write_text(json.dumps(manifest | changes))


@pytest.mark.parametrize("method", [method for method in METHODS if method not in ENCODER_METHODS])
def test_a_model_saved_in_format_1_decides_as_it_did(method):
    """The folder is never rebuilt: a change that fails here breaks users' saved models."""
    saved = json.loads((VERSION_1 / "decisions.json").read_text())
    decided = load_model(VERSION_1).decide([Use(*use) for use in saved["uses"]], method)
    np.testing.assert_allclose(decided.score, saved["scores"][method], atol=1e-3)


def test_a_newer_format_is_refused(folder):
    edit(folder, format_version=3)
    with pytest.raises(IdiomsparkError, match=r"model\.json: format version 3 is newer"):
        load_model(folder)


@pytest.mark.parametrize("name", ["model.json", "model.npz", "vectors.json", "vectors.npz"])
def test_a_cut_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:50])
    with pytest.raises(IdiomsparkError, match=f"{name}: damaged"):
        load_model(folder)


def test_other_vectors_are_refused(folder):
    save_vectors(Vectors.of(["roof"], np.ones((1, 3))), folder)
    with pytest.raises(IdiomsparkError, match="not those that the model was fitted with"):
        load_model(folder)


def test_nothing_is_unpickled(folder, monkeypatch):
    np.savez(folder / "model.npz", array=np.array([{}], object))
    edit(folder, checksum=checksum((folder / "model.npz").read_bytes()))
    monkeypatch.setattr(pickle, "load", lambda *_, **__: pytest.fail("unpickled"))
    with pytest.raises(IdiomsparkError, match="damaged"):
        load_model(folder)


def test_a_method_that_the_model_lacks_says_how_to_train_it():
    with pytest.raises(UsageError, match="idiomspark train --labels FILE --method gmm"):
        load_model().check_method("gmm")


def test_the_package_data_stays_small():
    assert sum(file.stat().st_size for file in data_path("").rglob("*") if file.is_file()) < 50e6
