import pytest

from idiomspark.cli import main
from idiomspark.errors import UsageError
from idiomspark.lexicon.entries import Sense
from idiomspark.lexicon.files import load_lexicon

CLEAN = [("café society", "fashionable people"), ("hook, line and sinker", "wholly")]
TABLE = 'idiom,definition\ncafé society,fashionable people\n"hook, line and sinker",wholly\n'


def entries(tmp_path, data):
    path = tmp_path / "mine.txt"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return [(entry.idiom, entry.definition) for entry in load_lexicon(path)]


@pytest.mark.parametrize(
    "data",
    [
        TABLE,
        TABLE.encode("utf-8-sig"),
        TABLE.encode("utf-16"),
        f"```csv\n{TABLE}```\n",
        TABLE.replace("\n", "\r\n").encode("cp1252"),
        TABLE.replace("\n", "\r"),
        "My idioms\n\n" + TABLE + ",\n\n",
        TABLE + "Café Society,fashionable people\n",
        "sep=;\n Definition ;IDIOM\nfashionable people;café\xa0society\n"
        "wholly;hook, line and sinker",
        "café society\tfashionable people\nhook, line and sinker\twholly\n",
        '// exported\n{"idiom": "café society", "definition": "fashionable people"}\n\n'
        '{"Idiom": "hook, line and sinker", "definition": "wholly"}',
        "=========\ncafé society\nfashionable people\n=========\nhook, line and sinker\nwholly\n",
    ],
)
def test_every_way_of_saving_gives_the_clean_entries(tmp_path, data):
    assert entries(tmp_path, data) == CLEAN


def test_an_encoding_can_be_named(tmp_path):
    (path := tmp_path / "mine.csv").write_text("idiom,definition\nno go,нельзя\n", "cp1251")
    assert [entry.definition for entry in load_lexicon(path, encoding="cp1251")] == ["нельзя"]


@pytest.mark.parametrize("header", ["", "idiom\n"])
def test_a_bare_list_keeps_its_commas(tmp_path, header):
    assert entries(tmp_path, header + "café society\nhook, line and sinker\n") == [
        (idiom, None) for idiom, _ in CLEAN
    ]


def test_a_repeated_entry_keeps_both_meanings(tmp_path):
    assert entries(tmp_path, "idiom,definition\nno go,a\nno go,b\n") == [("no go", "a; b")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "holds no idioms"),
        ("name\tdefinition\nred herring\ta distraction\n", "no column is named `idiom`"),
        ("name,gloss\nred herring,a distraction\n", "no column is named `idiom`"),
        ("idiom,definition\nhook, line and sinker,wholly\n", "line 2: more cells"),
        ('idiom,definition\nno go,"open\nred herring,x\n', "line 2: unclosed quote"),
        ("idiom,definition\n,orphan\n", "line 2: no `idiom`"),
        ('{"idiom": "no go"}\n{"idiom": \n', "line 2"),
        (b"PK\x03\x04...", "save the sheet as CSV"),
    ],
)
def test_a_bad_file_is_refused_by_name_and_cause(tmp_path, data, cause):
    with pytest.raises(UsageError, match=r"mine\.txt") as error:
        entries(tmp_path, data)
    assert cause in str(error.value)


@pytest.mark.parametrize(
    ("name", "idiom"),
    [
        ("blow whistle", "blow the whistle"),
        ("Blow_Whistle", "blow the whistle"),
        ("pull one's leg", "pull someone's leg"),
        ("keep tab", "keep tabs on"),
        ("find foot", "find your feet"),
        ("have word", "have a word"),
        ("behind bar", "behind bars"),
        ("to spill the beans", "spill the beans"),
        ("beat around the bush", "beat about the bush"),
    ],
)
def test_an_entry_is_found_by_its_usual_names(name, idiom):
    assert load_lexicon().find(name).idiom == idiom


def test_restricting():
    lexicon = load_lexicon()
    assert [e.idiom for e in lexicon.restrict(["hit_roof", "red herring"], "vnc")] == [
        "hit the roof"
    ]
    with pytest.raises(UsageError, match="'hit the rof'"):
        lexicon.restrict(["hit the rof"])


def saved(tmp_path, text, name="mine.csv"):
    (path := tmp_path / name).write_text(text, "utf-8")
    return path


def test_each_row_is_a_sense_and_a_repeated_definition_is_one(tmp_path):
    text = (
        "idiom,definition,plain,part_of_speech,sentiment,literal\n"
        "hit the roof,to get angry,get angry,verb,negative,sometimes\n"
        "hit the roof,to rise sharply,soar,Verb,neutral,\n"
        "hit the roof,To get angry,,,,\n"
    )
    [entry] = load_lexicon(saved(tmp_path, text))
    assert entry.literal == "sometimes"
    assert entry.senses == (
        Sense("to get angry", "get angry", "verb", "negative"),
        Sense("to rise sharply", "soar", "verb", "neutral"),
    )


def test_a_decomposed_accent_names_the_same_entry(tmp_path):
    [entry] = load_lexicon(saved(tmp_path, "be\u0302te noire\nb\u00eate noire\n", "mine.txt"))
    assert entry.idiom == "b\u00eate noire"


def test_semicolons_part_senses_but_not_inside_brackets(tmp_path):
    text = "idiom\tdefinition\tkind\talternatives\nno go\tfutile (of plans; dated); banned\t\t\n"
    [entry] = load_lexicon(saved(tmp_path, text))
    assert [sense.definition for sense in entry.senses] == ["futile (of plans; dated)", "banned"]
    assert entry.definition == "futile (of plans; dated); banned"


def test_added_files_bring_new_entries_and_lie_over_known_ones(tmp_path):
    first = saved(tmp_path, "idiom,definition\nround the clock,in shifts\n", "a.csv")
    second = saved(tmp_path, "idiom,definition\nfeed the heron,to waste money\n", "b.csv")
    builtin, lexicon = load_lexicon(), load_lexicon(added=[first, second])
    entry = lexicon.find("round the clock")
    assert len(lexicon) == len(builtin) + 1 and lexicon.has("feed the heron")
    assert entry.idiom == "around the clock"
    assert entry.senses == (Sense("in shifts"), *builtin.find(entry.idiom).senses)


def test_a_second_lexicon_is_refused_and_added_ones_are_all_read(tmp_path, capsys):
    first = str(saved(tmp_path, "feed the heron\tto waste money\n", "a.txt"))
    second = str(saved(tmp_path, "feed the otter\tto save money\n", "b.txt"))
    assert main(["lookup", "feed the heron", "--lexicon", first, "--lexicon", second]) == 2
    assert "--add-lexicon" in capsys.readouterr().err
    assert main(["lookup", "feed the heron", "--add-lexicon", first, "--add-lexicon", second]) == 0
    assert "to waste money" in capsys.readouterr().out
