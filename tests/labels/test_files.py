import json

import pytest

from idiomspark.errors import UsageError
from idiomspark.evaluation.protocols import given_splits
from idiomspark.labels.files import read_labels
from idiomspark.lexicon.entries import Entry, Lexicon

LEXICON = Lexicon([Entry("blow the whistle"), Entry("hit the roof")])


def read(tmp_path, files, *splits, **options):
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    return read_labels([tmp_path / name for name in files], LEXICON, splits, **options)


def shown(labels):
    return [(u.idiom, u.text[u.start : u.end], label) for u, label in labels.examples]


def test_a_spreadsheet_with_any_name_for_an_idiom(tmp_path):
    text = (
        "My labels\r\nIdiom;Label;Sentence\r\nblow_whistle;I;Zoë blew the whistle on them.\r\n"
        "Blow Whistle;Literal ;The whistle was blown.\r\nhit roof;?;It hit the roof.\r\n"
        "hit roof;L;Nothing here.\r\n"
    )
    labels = read(tmp_path, {"a.csv": text})
    assert [row[::2] for row in shown(labels)] == [("blow the whistle", b) for b in (True, False)]
    assert shown(labels)[0][1] == "blew the whistle"
    assert [note.split(", ")[1][:6] for note in labels.skipped] == ["line 5", "line 6"]


def test_an_encoding_can_be_named(tmp_path):
    (path := tmp_path / "a.csv").write_text(
        "idiom,label,text\nhit roof,I,Ян hit the roof", "cp1251"
    )
    assert read_labels([path], LEXICON, encoding="cp1251").examples[0].use.text[:2] == "Ян"


def test_all_faulty_rows_are_named_at_once(tmp_path):
    text = "idiom,label,text,start,end\nhit roof,yes,It hit,0,2\nhit roof,I,It hit,3,99\n"
    with pytest.raises(UsageError, match=r"line 2: the label 'yes'.*\n.*line 3: 3 to 99"):
        read(tmp_path, {"a.csv": text})


def test_offsets_exported_as_missing_are_absent_and_a_bare_header_is_refused(tmp_path):
    header = "idiom,label,text,start,end\n"
    labels = read(tmp_path, {"a.csv": header + "hit roof,I,He hit the roof,NA,NaN"})
    assert shown(labels) == [("hit the roof", "hit the roof", True)]
    with pytest.raises(UsageError, match="no usable labelled row"):
        read(tmp_path, {"a.csv": header})


def magpie(label="i", confidence=1.0, split="training", offsets=((3, 6), (11, 15))):
    context = ["", "Hail hit the roof .", "He hit the roof .", "We hit the roof too .", "End ."]
    cells = {"label": label, "confidence": confidence, "split": split, "offsets": offsets}
    return json.dumps({"idiom": "hit the roof", "context": context, **cells}) + "\n"


def test_magpie_offsets_point_into_the_middle_sentence(tmp_path):
    lines = [magpie(), magpie("l", 0.6), magpie("f"), magpie("o"), magpie(split="test")]
    files = {"magpie.jsonl": "".join(lines)}
    labels = read(tmp_path, files, "train")
    assert [row[1:] for row in shown(labels)] == [("hit the roof", True), ("hit the roof", False)]
    use = labels.examples[0].use
    assert use.text[: use.start] == " Hail hit the roof . He "
    sure = read(tmp_path, files, "training", min_confidence=0.75)
    assert (len(sure.rows), len(sure.skipped)) == (1, 3)
    with pytest.raises(UsageError, match=r"line 1: .*`offsets`"):
        read(tmp_path, {"bad.jsonl": magpie(offsets=[3, 6])})


def test_the_vnc_files_give_each_sentence_once_and_a_run_for_each_split(tmp_path):
    header = "sentence,fileName,mwe,label,pattNum,isCanon\n"
    one = "She blew the whistle,{},blow_whistle,I,3,C\n"
    other = "Whistles that nobody we ever met would care to blow,{},blow_whistle,L,6,N\n"
    files = {
        "TEST-Train.csv": header + one.format(0) + other.format(1),
        "TEST-Test.csv": header + other.format(0) + one.format(1),
    }
    labels = read(tmp_path, files)
    assert [row.found for row in labels.rows] == [True, False]
    runs = given_splits(labels.rows, "split", ["train"], ["test"])
    assert runs == [(0, [0], [1], 0), (1, [1], [0], 0)]
    assert shown(read(tmp_path, files, "train")) == [("blow the whistle", "blew the whistle", True)]


def bnc(folder):
    def sentence(n, text):
        words = "".join(f'<w c5="NN1" hw="x" pos="SUBST">{word} </w>' for word in text.split())
        return f'<s n="{n}">{words}</s>\n'

    paragraphs = [
        sentence(1, "Far off"),
        sentence(2, "Café before"),
        sentence(4, "One blew the whistle") + sentence("4_1", "Two blew a whistle"),
        sentence(5, "After"),
        sentence(6, "Far again"),
    ]
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    (folder / "Z" / "ZZ").mkdir(parents=True)
    (folder / "Z" / "ZZ" / "ZZ1.xml").write_text(
        f'<bncDoc xml:id="ZZ1"><teiHeader></teiHeader><wtext type="NEWS">{body}</wtext></bncDoc>',
        "utf-8",
    )
    return str(folder)


def test_pointers_into_the_bnc_give_three_paragraphs(tmp_path):
    lines = ["L blow_whistle Z/ZZ/ZZ1 4_1", "I blow_whistle ZZ1 004", "Q blow_whistle Z/ZZ/ZZ1 4"]
    files = {"VNC-Tokens": "\n".join([*lines, "I hit_roof Z/ZZ/ZZ1 5", "I hit_roof Z/ZZ/ZZ2 1"])}
    labels = read(tmp_path, files, bnc=bnc(tmp_path / "bnc"))
    assert [row[1:] for row in shown(labels)] == [("blew a whistle", 0), ("blew the whistle", 1)]
    paragraphs = [" ".join(part.split()) for part in labels.examples[0].use.text.split("\n")]
    assert paragraphs == ["Café before", "One blew the whistle Two blew a whistle", "After"]
    causes = ["no sentence 5 with hit_roof", "no readable text ZZ2", "no label"]
    assert all(cause in note for cause, note in zip(causes, labels.skipped, strict=True))
    with pytest.raises(UsageError, match="--bnc DIR"):
        read(tmp_path, files)
