"""Ids, years and metadata, and options that do nothing."""

import json
import uuid

import pyarrow as pa
import pytest

from idiomspark.corpus.parsing.fields import year_of
from tests.corpus.samples import arrow, contents, kinds, parquet, read, summary_of

RECORD = {"text": "One.", "url": "u", "meta": {"date": "1999-05-01", "tags": ["a"], "ok": True}}


@pytest.mark.parametrize(
    ("value", "year"),
    [
        *((value, 2019) for value in (2019.0, 20190315, "201903", "20190315120000", "15/03/2019")),
        *((value, 2023) for value in (1700000000, 1700000000.1234, "1700000000123", 17 * 10**17)),
        (1703011200, 2023),
        (999999999, 2001),
        ("0000-01-01", None),
        (123456, None),
    ],
)
def test_years(value, year):
    assert year_of(value) == year


@pytest.mark.parametrize("form", ["jsonl", "parquet", "arrow"])
def test_nested_fields_can_be_named_and_kept(write, form):
    columns = {name: [value] for name, value in RECORD.items()}
    data = {"jsonl": json.dumps(RECORD), "parquet": parquet(columns), "arrow": arrow(columns)}[form]
    options = {"year_field": "meta.date", "keep_field": ["URL", "meta.tags", "meta.ok"]}
    [document], _ = read(path := write("a", data), **options)
    assert document.metadata == {"URL": "u", "meta.tags": '["a"]', "meta.ok": "true"}
    assert (document.year, summary_of(path, **options)["warnings"]) == (1999, [])


def test_a_map_column_and_csv_columns(write):
    meta = pa.array([[("site", "s")]], pa.map_(pa.string(), pa.string()))
    paths = write("a", parquet({"text": ["a"], "m": meta})), write("b.csv", "text,m.site\na,s\n")
    assert [d.metadata for d in read(*paths, keep_field="m.site")[0]] == [{"m.site": "s"}] * 2


def test_an_option_that_does_nothing_says_so(write):
    path = write("a.csv", "text,year\nOne,last spring\nTwo,\nThree,2001\n")
    misspelt, kept, date = sorted(summary_of(path, genre_field="kind", keep_field="x")["warnings"])
    assert "--genre-field kind" in misspelt and "--keep-field x" in kept and "1 text(s)" in date


def test_json_keys_in_another_case_and_very_large_ids(write):
    lines = [json.dumps({"ID": 2**70 + n, "text": "a", "Year": 2001}) for n in (0, 1)]
    documents, _ = read(write("a.jsonl", "\n".join(lines)))
    assert [(d.doc_id, d.year) for d in documents] == [(str(2**70 + n), 2001) for n in (0, 1)]


def test_binary_ids_lists_of_paragraphs_and_the_year_zero(write):
    key = uuid.UUID(int=2**127 + 5)
    years = pa.array([-62167219200000, 10**12, None], pa.timestamp("ms"))
    columns = {"id": [key.bytes, b"\xff\0", b"abc"], "text": [["A.", "B."]] * 3, "year": years}
    documents, rejects = read(write("a.parquet", parquet(columns)))
    assert contents(documents) == {name: ["A.", "B."] for name in (str(key), "ff00", "abc")}
    assert ([d.year for d in documents], rejects) == ([None, 2001, None], [])


@pytest.mark.parametrize("writer", [pa.ipc.new_stream, pa.ipc.new_file])
def test_arrow_files_are_split_and_a_cut_shows(write, writer):
    texts = [f"Text number {n}." for n in range(200)]
    data = arrow({"text": texts}, writer)
    documents, rejects = read(path := write("data.arrow", data), split_bytes=100)
    assert ([d.text.decode() for d in documents], rejects) == (texts, [])
    assert read(path)[0] == documents
    assert kinds(read(write("cut.arrow", data[:-300]), split_bytes=100)[1]) == ["malformed"]


def test_hive_partitions(write, tmp_path):
    for folder in ("genre=news/year=2019/site=a%2Fb", "genre=__HIVE_DEFAULT_PARTITION__/year=2020"):
        write(f"{folder}/part.parquet", parquet({"text": ["a"]}))
    bare, full = read(tmp_path)[0]
    assert (full.genre, full.year, bare.genre, bare.year) == ("news", 2019, None, 2020)
    assert full.metadata == {"genre": "news", "year": "2019", "site": "a/b"}
    assert full.doc_id == "genre=news/year=2019/site=a%2Fb/part:1" != bare.doc_id


def test_headers_tables_and_attributes_become_metadata(write, tmp_path):
    header = '<title> A  book </title><catRef targets="WRI WRIDOM7 WRIMED1"/>'
    body = '<wtext type="NONAC"><s><w>A</w></s></wtext>'
    write("a.xml", f"<bncDoc><teiHeader>{header}</teiHeader>{body}</bncDoc>")
    write("b.txt", "@@11 one\n")
    write("c.vrt", '<doc id="1" who="A &amp; B">\nOne\tx\n</doc>\n')
    write("sources.txt", "11\t397\t13-01-06\tUS\tA site\thttp://example.org\tA title\n")
    bnc, now, vertical = (document.metadata for document in read(tmp_path)[0])
    assert bnc == {
        "title": "A book",
        "mode": "written",
        "text_class": "NONAC",
        "medium": "book",
        "domain": "arts",
    }
    assert (now["country"], now["website"], len(now)) == ("US", "A site", 6)
    assert vertical == {"id": "1", "who": "A & B"}
    assert [d.genre for d in read(tmp_path, genre_field="country")[0]] == ["NONAC", "US", None]
