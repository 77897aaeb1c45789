import codecs

import pytest

from idiomspark.corpus import ReadOptions
from idiomspark.errors import UsageError
from idiomspark.storage.decoding import decode_text
from tests.corpus.samples import TEXTS, WRITERS, check, contents, kinds, read, summary_of

SAVED = {
    "utf-8": str.encode,
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-32": lambda text: text.encode("utf-32"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252") + b"\x1a",
    "carriage returns": lambda text: text.replace("\n", "\r").encode(),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_texts_however_it_is_saved(write, name, saved):
    documents, rejects = read(write("corpus", SAVED[saved](WRITERS[name](TEXTS))))
    assert (contents(documents), rejects) == (TEXTS, [])
    for document in documents:
        check(document)


@pytest.mark.parametrize("name", WRITERS)
def test_a_format_can_be_named_and_needs_no_last_line_end(write, name):
    path = write("corpus", WRITERS[name](TEXTS).rstrip("\n"))
    assert contents(read(path, format="wlp" if "wlp" in name else name)[0]) == TEXTS


@pytest.mark.parametrize("saved", SAVED)
def test_decode_text(saved):
    assert decode_text(SAVED[saved]("idiom\nit’s café\n")) == "idiom\nit’s café\n"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "cp850", "mac-roman"])
@pytest.mark.parametrize("name", WRITERS)
def test_an_encoding_can_be_named(write, name, encoding):
    documents, rejects = read(write("a", WRITERS[name](TEXTS).encode(encoding)), encoding=encoding)
    assert (contents(documents), rejects) == (TEXTS, [])


def test_an_encoding_that_needs_naming_says_so(write):
    assert "--encoding" in read(write("a", "Some text.".encode("utf-16-le")))[1][0].reason
    [warning] = summary_of(write("b", "Он сказал".encode("cp1251")))["warnings"]
    assert "--encoding" in warning
    assert summary_of(write("c", "Он сказал"))["warnings"] == []
    with pytest.raises(UsageError, match="no such encoding"):
        ReadOptions(encoding="base64")


def test_each_record_is_decoded_by_itself(write):
    documents, _ = read(write("a", "@@1 naïve\n".encode() + b"@@2 caf\xe9\n@@3 \xe9 \x8d\n"))
    assert [document.text.decode() for document in documents] == ["naïve", "café", "é \x8d"]


@pytest.mark.parametrize(
    ("name", "data", "kind"),
    [
        ("a.txt", b"", "empty"),
        ("a.txt", codecs.BOM_UTF8 + b" \r\n", "empty"),
        ("a.csv", b"id,text\n", "empty"),
        ("a.txt", b"textID\ttext\n-----\t-----\n\n", "empty"),
        ("a.txt", bytes(range(256)) * 4, "binary"),
        ("a.txt", bytes(500), "binary"),
        ("a.txt", b"%PDF-1.4 and so on", "not a corpus file"),
        ("a.xml", b"<?xml version='1.0'?><schema><a/></schema>", "not a corpus file"),
        ("a", b"<html><body>Spill the beans</body></html>", "not a corpus file"),
        ("a.csv", b"id,body\n1,Spill the beans\n", "not a corpus file"),
        ("_SUCCESS", b"", "auxiliary"),
    ],
)
def test_a_file_without_text_is_rejected_by_kind(write, name, data, kind):
    path = write(name, data)
    documents, rejects = read(path)
    assert (documents, kinds(rejects), rejects[0].source) == ([], [kind], str(path))


@pytest.mark.parametrize(
    "text",
    [
        "text, she wrote, is cheap\nand talk is cheaper",
        "<x> is a tag that opens this note.",
        "{Braces} open this note.",
        "## A heading\n\nSome words.",
        "PARIS. A dateline.",
        "\tAn indented paragraph of some length.\n\tAnd another one like it.",
    ],
)
def test_prose_that_resembles_a_format_is_plain_text(write, text):
    [document], rejects = read(write("note.txt", text))
    assert (document.text.split(), rejects) == (text.encode().split(), [])


def test_an_unknown_format_is_refused():
    with pytest.raises(UsageError, match="jsonl"):
        ReadOptions(format="json5")
