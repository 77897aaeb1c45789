import re
import sys

import pytest
from wcwidth import wcswidth

from idiomspark.report.sheets import is_at_risk
from tests.report.outputs import (
    ANGER,
    REGISTER_DOCUMENTS,
    RISE,
    call,
    sheet,
    use,
    use_in,
    write_output,
)


def test_lines_align_by_display_width(tmp_path, printed, monkeypatch):
    monkeypatch.setenv("COLUMNS", "70")
    lefts = [
        "",
        "plain " * 30,
        "東京の屋根 " * 30,
        "e\u0301e\u0301 " * 30,
        "👩‍👩‍👧 🙂 " * 30,
        "a\tb\nc ",
    ]
    uses = [use(f"{left}{{hit the roof}} {left}", doc_id=left[:20] or "x") for left in lefts]
    lines = printed("kwic", write_output(tmp_path, uses)).splitlines()
    assert len(lines) == len(lefts)
    assert len({wcswidth(line.partition("hit the roof")[0]) for line in lines}) == 1
    assert 65 < max(map(wcswidth, lines)) <= 70


def test_sorting_goes_outwards_from_the_match(output, records):
    def sides(order):
        return [row[order] for row in records("kwic", output, "--sort", order)]

    nearest = [left.split()[-1] for left in sides("left")]
    assert nearest == ["aunt", "ball", "boss", "cook", "Dad", "Who"]
    nearest = [re.findall(r"\w+", right)[0] for right in sides("right")]
    assert nearest == ["about", "and", "by", "Carl", "daily", "Eve"]


@pytest.mark.parametrize("order", ["idiom", "corpus", "left", "match", "score", "random", "none"])
def test_a_limit_keeps_the_first_lines(output, records, order):
    lines = records("kwic", output, "--sort", order)
    assert records("kwic", output, "--sort", order, "--limit", 4) == lines[:4]


def test_offsets_are_code_points(tmp_path, records):
    write_output(tmp_path, [use("🙂e\u0301 {hit the roof} 語x")])
    [row] = records("kwic", tmp_path, "--width", 3)
    assert (row["left"], row["match"], row["right"]) == ("e\u0301 ", "hit the roof", " 語x")


def test_colour_only_on_a_terminal(output, printed, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    plain = printed("kwic", output)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    coloured = printed("kwic", output)
    assert coloured != plain == re.sub(r"\x1b\[[\d;]+m", "", coloured)
    monkeypatch.setenv("NO_COLOR", "1")
    assert printed("kwic", output) == plain


@pytest.mark.parametrize("kind", ["text", "csv", "tsv", "jsonl"])
def test_no_control_character_gets_through(tmp_path, printed, kind):
    bad = "\x1b[2J\x9b1m\x07\x08\x7f\u202e"
    row = use(f"{bad} {{hit {bad}}} {bad}", bad, doc_id=bad, genre=bad, source=bad)
    write_output(tmp_path, [row], [(bad, bad, bad, 1990, 9)])
    for command in (["kwic"], ["stats", "--by", "idiom", "genre"]):
        text = printed(command[0], tmp_path, *command[1:], "--format", kind)
        assert "[2J" in text
        assert not set(text) & set("\x1b\x9b\x07\x08\x7f\u202e")


@pytest.mark.parametrize(("ending", "delimiter"), [("csv", ","), ("tsv", "\t")])
def test_export(tmp_path, ending, delimiter):
    folder = write_output(tmp_path / "o", [use('=1+1, "é";\t{hit the roof} -2\nx', doc_id="007")])
    assert call("kwic", folder, "--output", tmp_path / f"k.{ending}") == 0
    [row] = sheet((tmp_path / f"k.{ending}").read_bytes().decode(), delimiter)
    assert (row["left"], row["right"]) == ('\'=1+1, "é"; ', "' -2 ¶ x")
    assert (row["doc_id"], row["year"], row["score"]) == ("'007", "1990", "0.9")


def test_what_a_spreadsheet_would_change():
    risky = "=A1|+1|- so|@ @| =1|＝1|007|1e5|12345678901234567|3-4|1.10|MAR1|1 May|24/7|TRUE|5%"
    assert all(map(is_at_risk, risky.split("|")))
    assert not any(map(is_at_risk, ["", "A6U", "4000161", "0", "may", "3 mice", "a=b", "'tis"]))


def test_senses_and_other_fields(tmp_path, capsys, records):
    uses = [
        use_in(0, "Gran {hit the roof}.", plain="Gran got very angry.", **ANGER),
        use_in(3, "Rents {hit the roof}.", **RISE),
    ]
    folder = write_output(tmp_path, uses, REGISTER_DOCUMENTS)
    assert call("kwic", folder, "--by", "country", "--show", "plain", "--width", 5) == 0
    lines, legend = capsys.readouterr()
    assert lines.splitlines() == [
        "country: GB",
        "t1  I 0.90 #1   Gran  hit the roof  .",
        "    plain: Gran got very angry.",
        "",
        "country: IE",
        "n1  I 0.90 #2  Rents  hit the roof  .",
    ]
    assert "hit the roof #2: to rise sharply" in legend
    [row] = records("kwic", folder, "--where", "sense=2", "--show", "country")
    assert row.items() >= (RISE | {"plain": None, "country": "IE"}).items()
