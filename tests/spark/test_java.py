from types import SimpleNamespace

import pytest

from idiomspark.errors import IdiomsparkError
from idiomspark.spark.java import check_java


@pytest.fixture
def install_java(tmp_path, monkeypatch):
    def install(version):
        (tmp_path / "bin").mkdir(exist_ok=True)
        (tmp_path / "bin/java").write_text(f"#!/bin/sh\necho 'openjdk version \"{version}\"' >&2\n")
        (tmp_path / "bin/java").chmod(0o755)

    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    return install


@pytest.mark.parametrize(
    ("version", "cause"), [(None, "no Java"), ("1.8.0_292", "is Java 8"), ("11.0.2", "is Java 11")]
)
def test_a_missing_or_old_java_gets_a_remedy(install_java, version, cause):
    if version:
        install_java(version)
    with pytest.raises(IdiomsparkError, match=f"{cause}.*openjdk-17"):
        check_java()


def test_only_spark_4_0_is_refused_on_java_25(install_java, monkeypatch):
    def check(java, spark):
        install_java(java)
        found = [SimpleNamespace(version=spark)]
        monkeypatch.setattr("importlib.metadata.distributions", lambda name: found)
        check_java()

    check("21.0.4", "4.0.1")
    check("25", "4.3.0")
    with pytest.raises(IdiomsparkError, match=r"Java 25, on which Spark 4\.0 fails"):
        check("25", "4.0.1")
