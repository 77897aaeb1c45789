from math import log2

import pytest

from idiomspark.report.changes import changes
from tests.report.outputs import ANGER, REGISTER_DOCUMENTS, RISE, picked, use_in, write_output

USES = [
    use_in(0, "The landlord {hit the roof} over rent.", **ANGER),
    use_in(1, "Rent is due. My landlord {Hit the roof}.", **ANGER),
    use_in(3, "Then rent {hit the proverbial roof}.", variation="modified", **RISE),
    use_in(3, "A landlord {hit the rafters}.", variation="swapped", **ANGER),
    use_in(4, "Hail fell, and the {roof was hit}.", score=0.1, variation="inflected,passive"),
    use_in(4, "More hail {hit the roof}.", score=0.2),
    use_in(5, "The landlord's agent paid the rent to {break the ice}.", "break the ice"),
    use_in(5, "Cheap rent will {bear fruit}.", "bear fruit"),
]


@pytest.fixture(scope="module")
def roof(tmp_path_factory):
    return write_output(tmp_path_factory.mktemp("roof"), USES, REGISTER_DOCUMENTS)


def sections(rows, *columns):
    names = dict.fromkeys(row["section"] for row in rows)
    return {n: picked([r for r in rows if r["section"] == n], "item", *columns) for n in names}


def test_sections(roof, records):
    found = sections(records("profile", roof, "--idiom", "hit the roof"), "idiomatic", "literal")
    assert found["total"] == [("hit the roof", 4, 2)]
    assert found["senses"] == [("to become very angry", 3, 0), ("to rise sharply", 1, 0)]
    assert found["forms"][0] == ("hit the roof", 2, 1)
    assert found["variation"][:3] == [("canonical", 2, 1), ("passive", 0, 1), ("modified", 1, 0)]
    assert found["modifiers"] == [("proverbial", 1, 0)]
    assert found["swaps"] == [("rafters for roof", 1, 0)]
    assert found["genre"][0] == ("W newsp: sports", 2, 0)
    assert found["year"] == [(1991, 1, 0), (1992, 1, 0), (2001, 2, 0), (2002, 0, 2)]


def test_collocates_stay_within_the_sentence(roof, records):
    found = sections(records("profile", roof, "--idiom", "hit the roof"), "uses", "log_dice")
    # Of 4 idiomatic uses, "landlord" is near 3 and no other. "Rent" is near 2, and 2 others.
    assert found["idiomatic collocates"] == [
        ("landlord", 3, pytest.approx(14 + log2(2 * 3 / (4 + 3)))),
        ("rent", 2, pytest.approx(14 + log2(2 * 2 / (4 + 4)))),
    ]
    assert found["literal collocates"] == [("hail", 2, 14)]


def test_one_screen(roof, printed, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    lines = printed("profile", roof, "--idiom", "hit roof").splitlines()
    assert lines[0] == "hit the roof: to become very angry"
    assert len(lines) <= 30 and max(map(len, lines)) <= 100


def test_without_text_or_without_a_use(tmp_path, roof, records):
    write_output(tmp_path, USES, REGISTER_DOCUMENTS, text=False)
    found = sections(records("profile", tmp_path, "--idiom", "hit the roof"))
    assert list(found) == ["total", "senses", "variation", "genre", "year"]
    assert {row["uses"] for row in records("profile", roof, "--idiom", "kick the bucket")} == {0}


@pytest.mark.parametrize(
    ("form", "idiom", "inserted", "swapped"),
    [
        ("spilt Ann's political peas", "spill the beans", ["political"], [("beans", "peas")]),
        ("ship has well and truly sailed", "that ship has sailed", ["well and truly"], []),
        ("pulled the old man's leg", "pull someone's leg", [], []),
        ("gave the plan a go", "give it a go", [], []),
        ("beans were spilled", "spill the beans", [], []),
    ],
)
def test_changes(form, idiom, inserted, swapped):
    assert changes(form, [idiom]) == (inserted, swapped)


def test_a_modifier_counts_though_the_entry_lists_it():
    wordings = ["keep an eye on", "keep a close eye on", "always keep an eye on"]
    assert changes("kept a very close eye on", wordings).inserted == ["very close"]
    assert changes("always keep an eye on", wordings).inserted == []


def test_the_spread_goes_by_your_groups(roof, records):
    rows = records("profile", roof, "--idiom", "hit the roof", "--group", "talk:genre=S*")
    assert sections(rows, "uses")["group"] == [(None, 4), ("talk", 2)]
