import shutil

import pytest

from idiomspark.classifiers.folder import load_model
from idiomspark.errors import IdiomsparkError
from idiomspark.spark.pickling import pickled, unpickled


def test_a_named_folder_is_not_sent_and_its_absence_is_explained(large, tmp_path):
    folder = shutil.copytree(large.folder, tmp_path / "encoder")
    encoder, sent = load_model(large.options["model"]).encoder("large", str(folder)), []
    copy = unpickled(pickled(lambda: encoder, sent.append))()
    assert copy.locate() == folder and not sent
    shutil.rmtree(folder)
    with pytest.raises(IdiomsparkError, match="put it on every node"):
        copy.locate()
