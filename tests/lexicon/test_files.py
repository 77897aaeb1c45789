import pytest

from idiomspark.errors import UsageError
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
