import json

import pytest

from tests.report.outputs import REGISTER_DOCUMENTS, REGISTER_USES, call, write_output


@pytest.fixture(scope="session")
def output(tmp_path_factory):
    return write_output(tmp_path_factory.mktemp("output"))


@pytest.fixture(scope="session")
def registers(tmp_path_factory):
    return write_output(tmp_path_factory.mktemp("registers"), REGISTER_USES, REGISTER_DOCUMENTS)


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))


@pytest.fixture
def warned(capsys):
    def run(*arguments):
        assert call(*arguments) == 0
        return capsys.readouterr().err

    return run


@pytest.fixture
def printed(capsys):
    def run(*arguments):
        assert call(*arguments) == 0
        return capsys.readouterr().out

    return run


@pytest.fixture
def records(printed):
    return lambda *call: list(map(json.loads, printed(*call, "--format", "jsonl").splitlines()))


@pytest.fixture
def refused(capsys):
    def run(*arguments, code=2):
        assert call(*arguments) == code
        return capsys.readouterr().err

    return run
