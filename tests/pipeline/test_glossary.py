"""Which paraphrases a sense gets, from tables of this lexicon, of another, and of format 1."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import idiomspark
from idiomspark.errors import IdiomsparkError
from idiomspark.lexicon.entries import Entry, Lexicon
from idiomspark.paraphrase.build import PART
from idiomspark.paraphrase.table import JOB, SCHEMA, load_paraphrases
from idiomspark.pipeline.glossary import Glossary
from idiomspark.storage import runfile

ANGER, RISE = "to become extremely angry", "to rise to a very high level"
ROWS = [
    ("hit the roof", "see red", 0.9, 1, 1, 1, ANGER),
    ("hit the roof", "blow up", 0.8, 2, 1, 2, ANGER),
    ("hit the roof", "shoot up", 0.7, 1, 2, 1, RISE),
    ("zorp out", "flarn off", 0.6, 1, 1, 1, "to leave"),
]


def write_table(folder, rows):
    (folder / PART).parent.mkdir()
    schema = pa.schema(list(SCHEMA)[: len(rows[0])]) if rows else SCHEMA
    records = [dict(zip(schema.names, row, strict=True)) for row in rows]
    pq.write_table(pa.Table.from_pylist(records, schema), folder / PART)
    (folder / runfile.NAME).write_bytes(runfile.render_run(JOB, {}, [PART]))
    return folder


def joined(folder, rows, entry):
    glossary = Glossary.of(
        Lexicon([entry]), load_paraphrases(write_table(folder, rows)), Lexicon([])
    )
    lists = glossary.paraphrases(glossary.rows(entry)).to_pylist()
    return [[other["idiom"] for other in found] for found in lists]


@pytest.mark.parametrize(
    ("idiom", "definition", "expected"),
    [
        ("hit the roof", f"{ANGER}; {RISE}", [["see red", "blow up"], ["shoot up"]]),
        ("hit the roof", f"{RISE}; to jump; {ANGER}", [["shoot up"], [], ["see red", "blow up"]]),
        ("Hit the Roof", "of prices, rise; get angry", [["shoot up"], ["see red", "blow up"]]),
        ("hit the roof", "to rage; to soar", [["see red", "blow up"], []]),
        ("zorp out", None, [["flarn off"]]),
        ("cold turkey", "abruptly", [[]]),
    ],
)
def test_senses_are_matched_by_definition(tmp_path, idiom, definition, expected):
    assert joined(tmp_path, ROWS, Entry(idiom, definition)) == expected


def test_a_table_without_senses_serves_every_sense(tmp_path):
    rows = [row[:4] for row in ROWS[:2]]
    assert joined(tmp_path, rows, Entry("hit the roof", "a; b")) == [["see red", "blow up"]] * 2


def test_an_entrys_wordings_share_their_lists_and_are_not_in_them(tmp_path):
    rows = [
        ("hit the ceiling", "hit the roof", 1.0, 1),
        ("hit the ceiling", "blow up", 0.9, 2),
        ("hit the ceiling", "see red", 0.5, 3),
        ("hit the roof", "hit the ceiling", 1.0, 1),
        ("hit the roof", "see red", 0.8, 2),
    ]
    entry = Entry("hit the roof", ANGER, alternatives=("hit the ceiling",))
    assert joined(tmp_path, rows, entry) == [["blow up", "see red"]]


def test_an_empty_table_gives_empty_lists(tmp_path):
    assert joined(tmp_path, [], Entry("hit the roof", ANGER)) == [[]]


def test_a_table_in_another_order_is_refused(tmp_path):
    with pytest.raises(IdiomsparkError, match="sorted"):
        joined(tmp_path, [ROWS[0], ROWS[3], ROWS[1]], Entry("hit the roof", ANGER))


def test_a_row_gets_the_paraphrases_of_its_sense(tmp_path):
    (tmp_path / "mine.txt").write_text("zorp out")
    texts = [
        "Mother hit the roof over the bill.",
        "Sales have hit the roof.",
        "The ball hit the roof of the shed.",
        "We zorp out.",
    ]
    found = idiomspark.classify(
        texts,
        add_lexicon=tmp_path / "mine.txt",
        idioms=["hit the roof", "zorp out"],
        paraphrases=write_table(tmp_path, ROWS),
    )
    assert [(row["sense"], [p["idiom"] for p in row["paraphrases"]]) for row in found] == [
        (1, ["see red", "blow up"]),
        (2, ["shoot up"]),
        (None, []),
        (None, ["flarn off"]),
    ]
