import pyarrow.parquet as pq
import pytest

from idiomspark.lexicon.entries import Entry, Lexicon, Sense
from idiomspark.paraphrase.build import PART, write_table
from idiomspark.paraphrase.similarity import MethodContext, Settings


def table_of(folder, *entries, threshold=0.5):
    settings = Settings(threshold=threshold)
    write_table(folder, Lexicon(entries), "cos_sim", settings, 10, MethodContext())
    return pq.read_table(folder / PART).to_pylist()


def test_each_sense_has_its_own_list(tmp_path):
    rows = table_of(
        tmp_path,
        Entry("hit the roof", "get angry; rise sharply"),
        Entry("see red", "get angry"),
        Entry("take off", "leave; rise sharply"),
    )
    assert [tuple(row.values()) for row in rows] == [
        ("hit the roof", "see red", 1, 1, 1, 1, "get angry"),
        ("hit the roof", "take off", 1, 1, 2, 2, "rise sharply"),
        ("see red", "hit the roof", 1, 1, 1, 1, "get angry"),
        ("take off", "hit the roof", 1, 1, 2, 2, "rise sharply"),
    ]


def test_a_list_names_an_idiom_once(tmp_path):
    entries = Entry("see red", "get angry"), Entry("blow up", "get very angry; get angry")
    assert [row["paraphrase_sense"] for row in table_of(tmp_path, *entries)] == [1, 2]


@pytest.mark.parametrize(
    "entries",
    [
        [Entry("blow up", "get angry; get very angry")],
        [Entry("lose your head", "panic"), Entry("lose one's head", "panic")],
        [Entry("hit the roof", "rage", alternatives=("go spare",)), Entry("go spare", "rage")],
        [Entry("on top", "in a strong position"), Entry("cornered", "in a weak position")],
        [Entry("big deal", "very important"), Entry("small beer", "not very important")],
        [
            Entry("high spirits", senses=(Sense("a lively mood", sentiment="positive"),)),
            Entry("the jitters", senses=(Sense("a nervous mood", sentiment="negative"),)),
        ],
    ],
)
def test_wordings_and_opposites_are_never_paired(tmp_path, entries):
    assert table_of(tmp_path, *entries, threshold=-1) == []


def test_a_phrase_that_cannot_stand_in_the_same_place_ranks_last(tmp_path):
    rows = table_of(
        tmp_path,
        Entry("at sea", senses=(Sense("wholly confused", part_of_speech="adjective"),)),
        Entry("lose the plot", senses=(Sense("wholly confused", part_of_speech="verb"),)),
        Entry("in a fog", senses=(Sense("wholly confused now", part_of_speech="adjective"),)),
    )
    assert [row["paraphrase"] for row in rows[:2]] == ["in a fog", "lose the plot"]
