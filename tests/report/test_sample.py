import csv

import pytest

from idiomspark.labels.files import read_labels
from idiomspark.lexicon.entries import Entry, Lexicon
from idiomspark.report.excerpts import excerpt
from idiomspark.report.sheets import is_at_risk
from tests.report.outputs import call, sheet, use, write_output

# The matcher cannot find this idiom in the texts, so only the offsets can place it.
UNMATCHED = "cloud nine"
AWKWARD = [
    "=1+1 said she, and {hit the roof}.",
    '- "No; never," he said.\nDad {hit the roof}, twice.\n@ @ ‘Why?’',
    "'{Tis the season} for café\ttables\x1b.",
    "  Indented\r and {hit\nthe roof}  ",
    "{24/7}",
]


def test_seeded(tmp_path, records):
    write_output(tmp_path, [use(f"Clerk {n} {{hit the roof}}.") for n in range(200)])
    drawn = records("sample", tmp_path, "--size", 20, "--seed", 1)
    assert len({row["occurrence_id"] for row in drawn}) == 20
    assert records("sample", tmp_path, "--size", 30, "--seed", 1)[:20] == drawn
    assert records("sample", tmp_path, "--size", 20, "--seed", 2) != drawn
    assert 60 < sum(int(row["text"].split()[1]) for row in drawn) / 20 < 140


def test_least_certain_first(output, records):
    options = ("sample", output, "--order", "uncertain", "--predictions")
    assert [row["score"] for row in records(*options, "--size", 3)] == [0.48, 0.55, 0.7]
    assert [row["score"] for row in records(*options, "--per-idiom", 1)] == [0.48, 0.55]


def test_the_sheet_is_blind_and_readable(output, printed):
    [row] = sheet(printed("sample", output, "--genre", "fiction", "--idiom", "hit the roof"))
    assert row["label"] == ""
    assert not {"predicted", "score"} & set(row)
    assert row["use"] == "First. ¶ Her boss [[hit the roof]] daily. ¶ Last."
    assert row["text"] == "First.\nHer boss hit the roof daily.\nLast."


def test_earlier_sheets_are_left_out(tmp_path, output, records, refused):
    first = tmp_path / "first.csv"
    assert call("sample", output, "--size", 4, "--output", first) == 0
    assert records("sample", output, "--exclude", first) == records("sample", output)[4:]
    first.write_text("idiom,label\n")
    assert "occurrence_id" in refused("sample", output, "--exclude", first)


@pytest.mark.parametrize(
    ("encoding", "delimiter", "newline"),
    [("utf-8-sig", ",", "\n"), ("cp1252", ";", "\r\n"), ("utf-16", "\t", "\n")],
)
def test_offsets_survive_a_spreadsheet(tmp_path, printed, encoding, delimiter, newline):
    uses = [use(text, UNMATCHED, 0.5 + n / 100) for n, text in enumerate(AWKWARD)]
    rows = sheet(printed("sample", write_output(tmp_path / "o", uses), "--order", "uncertain"))
    assert not any(is_at_risk(cell) for row in rows for cell in row.values())
    with (tmp_path / "filled.csv").open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        for row, label in zip(rows, "ILILI", strict=True):
            saved = {k: v.removeprefix("'").strip().replace("\n", newline) for k, v in row.items()}
            writer.writerow(saved | {"label": label})
    labels = read_labels([tmp_path / "filled.csv"], Lexicon([Entry(UNMATCHED)]))
    spans = [found.text[found.start : found.end] for found, _ in labels.examples]
    assert spans == [row["match_text"] for row in uses]
    assert [example.idiomatic for example in labels.examples] == [True, False, True, False, True]
    assert labels.examples[1].use.text.count("\n") == 2


def test_excerpts_end_at_a_sentence_or_a_word():
    left = "Far away. When the bill for the long dinner came, Dad "
    right = " and stayed there for the rest of the night. Far away."
    assert excerpt(left, "x", right) == (left[10:], "x", right[:-10])
    left, _, right = excerpt("elephant " * 40, "x", " elephant" * 40)
    assert set(left.split()) == set(right.split()) == {"elephant", "…"}
