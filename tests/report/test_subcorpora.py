"""Fields, patterns, named groups and several outputs at once."""

import pytest

from tests.helpers import ROOT
from tests.report.outputs import USES, picked, use, write_output

RELEASED = ROOT / "tests/release/stored/output"


@pytest.mark.parametrize(
    ("terms", "uses", "words"),
    [
        (["genre=s *"], 38, 20_000),
        (["genre!=S*", "country=GB"], 5, 8000),
        (["country=IE", "country=none"], 23, 37_000),
        (["metadata.words=9k"], 10, 9000),
        (["document=t1|a1"], 17, 21_000),
        (["year=1992-2001", "source=*.xml"], 37, 31_000),
        (["variation=passive"], 1, 60_000),
        (["sense=2", "decade=1990"], 19, 20_000),
        (["sentiment=negative"], 4, 60_000),
        (["idiom=b*"], 19, 60_000),
    ],
)
def test_where(registers, records, terms, uses, words):
    options = [word for term in terms for word in ("--where", term)]
    rows = records("stats", registers, "--by", "total", *options)
    assert picked(rows, "uses", "words") == [(uses, words)]


def test_a_slip_is_refused_and_not_counted_as_zero(registers, refused):
    assert "did you mean 'country'" in refused("stats", registers, "--by", "county")
    assert "it has 'GB', 'IE', 'none'" in refused("stats", registers, "--where", "country=UK")
    assert "no variation 'pasive'" in refused("stats", registers, "--where", "variation=pasive")


def test_values_and_keys_stay_text(tmp_path, records):
    odd = 'it\'s "x"); -- (a+b)|\\'
    documents = [("d1", "a.txt", odd, None, 10, {odd: odd}), ("d2", "a.txt", "its", None, 5)]
    write_output(tmp_path, [use("{x}", genre=odd, metadata={odd: odd})], documents)
    rows = records("stats", tmp_path, "--where", f"genre={odd}", "--by", odd)
    assert picked(rows, odd, "uses", "words") == [(odd, 1, 10)]


def test_groups_on_the_command_line(registers, records):
    groups = ("--group", "talk:genre=S*", "--group", "news:genre=W newsp*")
    rows = records("stats", registers, *groups, "--by", "group")
    assert picked(rows, "group", "words") == [("talk", 20_000), ("news", 28_000), (None, 12_000)]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_groups_in_a_file(tmp_path, registers, records, warned, delimiter):
    file = tmp_path / "registers.csv"
    table = "Genre,Register\nS *,speech\nS\xa0conv,chat\nW newsp*,news\nW poetry,verse\n"
    file.write_text(table.replace(",", delimiter), "utf-8-sig")
    call = ("stats", registers, "--groups", file, "--by", "register", "--sort", "name")
    expected = [("chat", 15_000), ("news", 28_000), ("speech", 5000), (None, 12_000)]
    assert picked(records(*call), "register", "words") == expected
    assert "no register to the genre 'W ac:medicine'" in warned(*call)


def test_faulty_groups(tmp_path, registers, refused):
    causes = {
        "genre,register\nS conv,chat\ns conv,talk\n": "line 3",
        "S conv,chat\n": "add a header row",
        "idiom,topic\nhit the roof,anger\n": "belongs to single uses",
    }
    for table, cause in causes.items():
        (tmp_path / "groups.csv").write_text(table)
        assert cause in refused("stats", registers, "--groups", tmp_path / "groups.csv")


def test_several_outputs(tmp_path, records, warned):
    first, second = write_output(tmp_path / "a/out"), write_output(tmp_path / "b/out", USES[:1])
    rows = records("stats", first, second, first, "--by", "output")
    assert picked(rows, "output", "uses", "words") == [("a/out", 6, 10_000), ("b/out", 1, 10_000)]
    assert "5 document(s) are in more than one output" in warned("stats", first, second)
    assert len(records("kwic", first, second, "--limit", 7)) == 7


@pytest.mark.parametrize(
    "options",
    [
        ["stats", "--unique"],
        ["kwic"],
        ["sample"],
        ["report", "--output", "-"],
        ["profile", "--idiom", "hit the roof"],
        ["compare", "--focus", "year=2002"],
    ],
    ids=lambda options: options[0],
)
def test_a_released_output_is_read_alone_and_beside_a_new_one(registers, printed, options):
    command, *rest = options
    for folders in ([RELEASED], [RELEASED, registers]):
        assert "hit the roof" in printed(command, *folders, *rest)


def test_a_released_output_has_no_senses(registers, refused, warned):
    assert "--reclassify" in refused("stats", RELEASED, "--by", "sense")
    assert "without `sense`" in warned("stats", RELEASED, registers, "--by", "sense")
