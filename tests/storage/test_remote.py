"""Which client a URI gets. The clients are stand-ins, so nothing is contacted."""

from types import SimpleNamespace

import pytest
from pyarrow import fs

from idiomspark.errors import UsageError
from idiomspark.storage import remote
from idiomspark.storage.filesystems import StorageOptions, open_binary, resolve

DEFAULT = StorageOptions()


@pytest.fixture(autouse=True)
def settings_for_clients(monkeypatch):
    monkeypatch.setattr(remote, "_connect", lambda client, **settings: settings)


def test_s3_takes_its_endpoint_and_keys(monkeypatch):
    for name, value in {"ACCESS_KEY_ID": "k", "SECRET_ACCESS_KEY": "s", "REGION": "r"}.items():
        monkeypatch.setenv(f"AWS_{name}", value)
    place = resolve("s3a://bucket/a b#?/", StorageOptions("http://s3.invalid:9"))
    assert (place.path, place.name_of("bucket/c")) == ("bucket/a b#?", "s3a://bucket/c")
    expected = {"region": "r", "scheme": "http", "endpoint_override": "s3.invalid:9"}
    assert place.system.items() >= {**expected, "access_key": "k", "secret_key": "s"}.items()


def test_a_buckets_region_is_looked_up_only_if_nothing_gives_it(monkeypatch):
    asked = []
    monkeypatch.setattr(fs, "resolve_s3_region", lambda name: asked.append(name) or "eu-north-1")
    for options, region in [
        (StorageOptions(s3_region="sa-east-1"), "sa-east-1"),
        (StorageOptions("http://s3.invalid"), "us-east-1"),
        (DEFAULT, "eu-north-1"),
        (DEFAULT, "eu-north-1"),
    ]:
        assert resolve("s3://northern/texts", options).system["region"] == region
    assert asked == ["northern"]


@pytest.mark.parametrize(
    "root",
    [
        "abfss://box@acme.dfs.core.windows.net",
        "abfs://acme.blob.core.windows.net/box",
        "abfs://box",
    ],
)
def test_each_way_of_naming_an_azure_container(root, monkeypatch):
    monkeypatch.setenv("AZURE_STORAGE_CONNECTION_STRING", "AccountName=acme;AccountKey=a2V5==;")
    place = resolve(f"{root}/texts", DEFAULT)
    assert (place.path, place.name_of("box/texts/a")) == ("box/texts", f"{root}/texts/a")
    assert (place.system["account_name"], place.system["account_key"]) == ("acme", "a2V5==")
    assert "account_key" not in resolve("abfs://box@other.dfs.core.windows.net", DEFAULT).system


def test_hdfs_without_its_library_says_what_is_needed(monkeypatch):
    def fail(uri):
        raise OSError("Unable to load libjvm")

    monkeypatch.setattr(remote, "_from_uri", fail)
    with pytest.raises(UsageError, match=r"libhdfs.*JAVA_HOME.*CLASSPATH"):
        resolve("hdfs://namenode/texts", DEFAULT)


@pytest.mark.parametrize(
    ("uri", "cause"), [("nosuch://a/b", "unknown scheme"), ("s3:///b", "no bucket")]
)
def test_a_wrong_uri(uri, cause):
    with pytest.raises(UsageError, match=cause):
        resolve(uri, DEFAULT)


@pytest.mark.parametrize(
    ("message", "lasting"),
    [("AWS Error ACCESS_DENIED during GetObject", True), ("AWS Error SLOW_DOWN", False)],
)
def test_a_refused_read_is_told_from_a_passing_error(monkeypatch, message, lasting):
    def fail(_):
        raise OSError(message)

    file = SimpleNamespace(readinto=fail, close=list, size=int, tell=int, seek=int)
    client = SimpleNamespace(type_name="s3", open_input_file=lambda _: file)
    monkeypatch.setattr(remote, "_s3", lambda *_: remote.ArrowSystem(client))
    with (
        pytest.raises(OSError, match=message) as raised,
        open_binary("s3://b/a", DEFAULT) as opened,
    ):
        opened.read(1)
    assert isinstance(raised.value, PermissionError) == lasting
