"""`lookup` and `suggest`, as commands and as functions."""

import json

import pytest

import idiomspark
from idiomspark.cli import main
from idiomspark.errors import UsageError
from tests.helpers import needs_encoder


@pytest.fixture
def lexicon(tmp_path):
    rows = "zorp out,to leave; to fall asleep", "flarn off,to grow rich"
    (tmp_path / "mine.csv").write_text("\n".join(["idiom,definition", *rows]))
    return str(tmp_path / "mine.csv")


def output_of(capsys, *argv):
    assert main(argv) == 0
    return capsys.readouterr().out


def test_lookup_shows_each_sense(capsys):
    assert output_of(capsys, "lookup", "cloud nine").startswith("on cloud nine\n  meaning: ")
    shown = output_of(capsys, "lookup", "hit the roof")
    assert shown.index("paraphrases: ") < shown.index("meaning 2: ") < shown.index("rise sharply")


def test_lookup_searches_by_meaning_where_no_idiom_is_so_named(capsys):
    assert output_of(capsys, "lookup", "very tired").startswith("dog tired ")
    found = json.loads(output_of(capsys, "lookup", "--json", "extremely happy"))
    assert "over the moon" in [entry["idiom"] for entry in found]
    assert main(["lookup", "qqqq"]) == 1


def test_the_function_lookup_gives_a_record_of_the_callers_own():
    anger, rise = idiomspark.lookup("Hits the roof")["senses"]
    assert (anger["sentiment"], rise["plain"]) == ("negative", "rise sharply")
    assert "go ballistic" not in [other["idiom"] for other in rise["paraphrases"]]
    anger["paraphrases"].clear()
    assert idiomspark.lookup("hit the roof")["senses"][0]["paraphrases"]
    assert idiomspark.lookup("very tired") is None
    assert idiomspark.lookup("") is None


@pytest.mark.parametrize("method", ["fast", pytest.param("best", marks=needs_encoder)])
def test_suggest_names_the_sense(capsys, lexicon, method):
    [found] = idiomspark.suggest("He was sleeping.", 1, lexicon=lexicon, method=method)
    assert (found["idiom"], found["sense"], found["meaning"]) == ("zorp out", 2, "to fall asleep")
    options = "--json", "--top", "1", "--lexicon", lexicon, "--method", method
    assert json.loads(output_of(capsys, "suggest", "He was sleeping.", *options)) == [found]


def test_suggest_needs_no_encoder(monkeypatch, lexicon):
    monkeypatch.setattr("idiomspark.pipeline.dictionary.has_extra", lambda _: False)
    expected = idiomspark.suggest("wealthy", lexicon=lexicon, method="fast")
    assert idiomspark.suggest("wealthy", lexicon=lexicon) == expected != []


def test_wrong_calls(lexicon):
    with pytest.raises(TypeError, match="not list"):
        idiomspark.suggest(["rich"], lexicon=lexicon)
    with pytest.raises(UsageError, match="1 or more"):
        idiomspark.suggest("rich", 0)
    with pytest.raises(UsageError, match="fast or best"):
        idiomspark.suggest("rich", lexicon=lexicon, method="large")
    assert main(["suggest", "?", "--lexicon", lexicon, "--method", "fast"]) == 1
