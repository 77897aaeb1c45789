import bz2
import gzip
import lzma
import random
import zipfile

import pytest

from idiomspark.corpus import ReadOptions, plan_inputs
from idiomspark.storage import compression, limits
from tests.corpus.samples import (
    TEXTS,
    contents,
    kinds,
    linear,
    parquet,
    read,
    tarred,
    zipped,
    zstd,
)

PACKERS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "zstd": zstd,
    "zip": lambda data: zipped({"a.txt": data}),
    "stored zip": lambda data: zipped({"a.txt": data}, zipfile.ZIP_STORED),
    "bzip2 zip": lambda data: zipped({"a.txt": data}, zipfile.ZIP_BZIP2),
    "lzma zip": lambda data: zipped({"a.txt": data}, zipfile.ZIP_LZMA),
    "tar": lambda data: tarred({"a.txt": data}),
    "tar.gz": lambda data: gzip.compress(tarred({"a.txt": data})),
    "tar of zips": lambda data: tarred({"a.zip": zipped({"a.txt": data})}),
    "tar.xz of zips": lambda data: lzma.compress(tarred({"a.zip": zipped({"a.txt": data})})),
    "zip of zips": lambda data: zipped({"a.zip": zipped({"a.txt.gz": gzip.compress(data)})}),
}
_RANDOM = random.Random(0)
MANY = {str(n): [_RANDOM.randbytes(150).hex(" ", 3)] for n in range(1000, 1500)}


@pytest.mark.parametrize("packer", PACKERS)
def test_packed_texts_are_read_once(write, packer):
    path = write("corpus", PACKERS[packer](linear(MANY).encode()))
    documents, rejects = read(path)
    assert (contents(documents), len(documents), rejects) == (MANY, len(MANY), [])
    assert read(path, split_bytes=9000) == (documents, [])


@pytest.mark.parametrize("packer", PACKERS)
def test_a_file_cut_in_half_is_never_a_quiet_success(write, packer):
    data = PACKERS[packer](linear(MANY).encode())
    path = write("corpus", data[: len(data) // 2])
    documents, rejects = read(path)
    assert set(kinds(rejects)) == {"truncated"}
    assert contents(documents).items() < MANY.items()
    assert read(path, split_bytes=9000) == (documents, rejects)


@pytest.mark.parametrize("packer", ["gzip", "bzip2", "xz", "zip", "stored zip", "tar.gz"])
def test_a_changed_byte_is_noticed(write, packer):
    data = bytearray(PACKERS[packer](linear(MANY).encode()))
    data[len(data) // 2] ^= 1
    assert "malformed" in kinds(read(write("corpus", bytes(data)))[1])


@pytest.mark.parametrize("packer", ["gzip", "bzip2", "xz", "zstd"])
def test_joined_streams(write, packer):
    data = b"".join(PACKERS[packer](linear({i: text}).encode()) for i, text in TEXTS.items())
    assert contents(read(write("corpus", data))[0]) == TEXTS


@pytest.mark.parametrize("pack", [zipped, tarred, lambda files: gzip.compress(tarred(files))])
def test_members_are_named_accounted_for_and_spread(write, pack):
    members = {f"texts/{n} [a].txt": f"Text {n}.".encode() for n in range(8)}
    members |= {"empty.txt": b"", "a.parquet": parquet({"text": ["Row."]})}
    path = write("corpus", pack(members))
    documents, rejects = read(path, split_bytes=1)
    assert sorted(item.source for item in documents + rejects) == sorted(
        f"{path}!/{name}" for name in members
    )
    assert (len(documents), kinds(rejects)) == (9, ["empty"])
    assert len(plan_inputs([str(path)], ReadOptions(), split_bytes=1).splits) >= 1 + (
        pack is zipped
    )


def test_joined_tars(write):
    documents, rejects = read(write("a.tar", tarred({"a": b"One."}) + tarred({"b": b"Two."})))
    assert (contents(documents), rejects) == ({"a": ["One."], "b": ["Two."]}, [])


def test_zstd_with_a_long_window(write):
    options = {compression.zstd.CompressionParameter.window_log: 31}
    packer = compression.zstd.ZstdCompressor(options=options)
    assert read(write("a.zst", packer.compress(b"One.") + packer.flush()))[0][0].text == b"One."


def test_a_tar_cut_between_members(write):
    documents, rejects = read(write("a.tar", tarred({"a": b"One.", "b": b"Two."})[:1024]))
    assert (len(documents), kinds(rejects)) == (1, ["truncated"])


@pytest.mark.parametrize(
    ("members", "kind"), [({}, "empty"), ({"[Content_Types].xml": b"<a/>"}, "not a corpus file")]
)
def test_zips_that_hold_no_corpus(write, members, kind):
    assert kinds(read(write("a.zip", zipped(members)))[1]) == [kind]


def test_nesting_is_limited(write):
    data = b"Some text."
    for _ in range(limits.ARCHIVE_DEPTH):
        data = gzip.compress(data)
    assert len(read(write("a", data))[0]) == 1
    assert kinds(read(write("b", gzip.compress(data)))[1]) == ["too large"]


@pytest.mark.parametrize("packer", ["gzip", "bzip2", "zstd", "zip"])
def test_expansion_is_limited(write, monkeypatch, packer):
    monkeypatch.setattr(limits, "EXPANSION_FREE_BYTES", 100_000)
    documents, rejects = read(write("a", PACKERS[packer](b"a " * 2_000_000)))
    assert kinds(rejects) == ["too large"]
    assert sum(len(document.text) for document in documents) < 3_000_000
