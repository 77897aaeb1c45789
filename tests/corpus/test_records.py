import csv
import datetime
import io
import json
import random

import pyarrow as pa
import pytest

from idiomspark.storage import limits
from tests.corpus.samples import contents, kinds, parquet, read


def test_one_bad_json_line_costs_that_line(write):
    lines = [
        b'{"id": 1, "text": "one"}',
        b'{"id": 2, "text": "tw',
        b"[1, 2]",
        b'{"id": 3, "body": "three"}',
        b'{"id": 4, "text": null}',
        b'{"id": 5, "text": 5}',
        b'{"text": ' + b"[" * 5000,
        b"",
        b'{"id": "\\ud83d", "text": "caf\xe9 \\ud83d \\u0000x", "year": NaN}',
        b'{"id": 7, "text": "sev',
    ]
    documents, rejects = read(write("a.jsonl", b"\n".join(lines)))
    assert contents(documents) == {"1": ["one"], "?": ["café ? x"]}
    assert kinds(rejects) == [*["malformed"] * 3, "empty", "malformed", "too large", "truncated"]
    assert rejects[0].position == f"byte {len(lines[0]) + 1}"
    assert "--text-field" in rejects[2].reason


def test_json_fields_can_be_named_and_nested(write):
    record = {"body": ["One.", "Two."], "key": 12.0, "meta": {"date": "1999-05-01", "kind": "news"}}
    fields = {"id_field": "key", "year_field": "meta.date", "genre_field": "meta.kind"}
    [document], _ = read(write("a.jsonl", json.dumps(record)), text_field="body", **fields)
    assert contents([document]) == {"12": ["One.", "Two."]}
    assert (document.genre, document.year) == ("news", 1999)


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_array(write, indent):
    data = json.dumps([{"text": "one"}, {"text": "two"}], indent=indent)
    documents, rejects = read(write("a.json", data))
    assert ([d.text for d in documents], rejects) == ([b"one", b"two"], [])
    assert len({document.doc_id for document in documents}) == 2
    assert kinds(read(write("cut.json", data[:-1]))[1]) == ["truncated"]


@pytest.mark.parametrize(
    "data",
    [
        'id,text\n1,"Fine, ""Ola"" said"\n\n,\n2,two,,\n',
        'sep=;\nMy texts;\n ID ;Text\n1;"Fine, ""Ola"" said"\n2;two',
        'text\tid\nFine, "Ola" said\t1\ntwo\t2\n',
        '"id", "text"\n"1", "Fine, ""Ola"" said"\n"2", "two"\n',
    ],
)
def test_csv_dialects(write, data):
    documents, rejects = read(write("a.csv", data))
    assert (contents(documents), rejects) == ({"1": ['Fine, "Ola" said'], "2": ["two"]}, [])


def test_csv_rows_end_in_cr_and_lines_within_cells_in_lf(write):
    documents, _ = read(write("a.csv", 'id,text\r1,"One.\n\nTwo."\r'))
    assert contents(documents) == {"1": ["One.", "Two."]}


def test_tsv_without_quoting_and_a_single_column(write):
    assert contents(read(write("a.tsv", 'id\ttext\n1\t"No," she said\n'))[0]) == {
        "1": ['"No," she said']
    }
    expected = {"b:1": ["one, two"], "b:2": ["three, four"]}
    assert contents(read(write("b.csv", 'text\none, two\n"three, four"\n'))[0]) == expected


def test_two_stray_quotes_do_not_swallow_the_rows_between_them(write):
    documents, _ = read(write("a.tsv", 'id\ttext\n1\t"Well\n2\ttwo\n3\tno."\n4\t"A.\nB"\n'))
    assert contents(documents) == {"1": ['"Well'], "2": ["two"], "3": ['no."'], "4": ["A.", "B"]}


@pytest.mark.parametrize("delimiter", ",\t")
def test_csv_agrees_with_the_standard_library_across_blocks(write, monkeypatch, delimiter):
    monkeypatch.setattr(limits, "MIB", 5000)
    rng, out = random.Random(0), io.StringIO()
    cells = ("".join(rng.choices('ab é,"\n', k=rng.choice([3, 40, 9000]))) for _ in range(60))
    rows = [[str(n), f"x{cell}"] for n, cell in enumerate(cells)]
    csv.writer(out, delimiter=delimiter).writerows([["id", "text"], *rows])
    documents, rejects = read(write("a.csv", out.getvalue()), split_bytes=20_000)
    assert ([[d.doc_id, d.origin.data.decode()] for d in documents], rejects) == (rows, [])


def test_one_bad_csv_row_costs_that_row(write):
    data = 'id,text\n1,"open\n2,"two"\n3,a,b\n4\n5,five\n6,"cut'
    documents, rejects = read(write("a.csv", data))
    assert contents(documents) == {"2": ["two"], "5": ["five"]}
    assert [reject.position for reject in rejects] == ["row 1", "row 3", "row 4", "row 6"]
    assert kinds(rejects) == ["malformed", "malformed", "malformed", "truncated"]


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string(), pa.binary(), "dictionary"])
def test_parquet(write, kind):
    texts = ["One.\n\nTwo.", None, "Three."]
    text = pa.array(texts).dictionary_encode() if kind == "dictionary" else pa.array(texts, kind)
    columns = {"text": text, "id": [7, 8, None], "year": [datetime.date(1999, 1, 2)] * 3}
    documents, rejects = read(write("a.parquet", parquet(columns)))
    assert contents(documents) == {"7": ["One.", "Two."], "a:3": ["Three."]}
    assert (documents[0].year, rejects[0].position, kinds(rejects)) == (1999, "row 2", ["empty"])


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (parquet({"text": ["one"]})[:-30], "truncated"),
        (parquet({"body": ["one"]}), "not a corpus file"),
        (parquet({"text": [1]}), "not a corpus file"),
        (parquet({"text": pa.array([], pa.string())}), "empty"),
    ],
    ids=["cut", "no column", "numbers", "no rows"],
)
def test_unusable_parquet(write, data, kind):
    assert kinds(read(write("a.parquet", data))[1]) == [kind]


@pytest.mark.parametrize("group_rows", [7, 1000])
def test_parquet_is_split_between_and_within_row_groups(write, group_rows):
    texts = [f"Text number {n}." for n in range(200)]
    path = write("a.parquet", parquet({"text": texts}, row_group_size=group_rows))
    assert read(path, split_bytes=100) == read(path)
    assert [document.text.decode() for document in read(path)[0]] == texts
