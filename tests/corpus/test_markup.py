import random
from xml.etree import ElementTree

import pytest

from idiomspark.corpus.parsing import tags
from tests.corpus.samples import kinds, read

HEADER = (
    '<teiHeader><imprint><date value="1987">1987</date></imprint><creation date="{}"/>'
    '<classCode scheme="DLEE">W fict prose</classCode></teiHeader>'
)


def bnc(body, date="1990"):
    return f'<bncDoc xml:id="ZZ1">{HEADER.format(date)}\n<wtext>{body}</wtext></bncDoc>\n'


@pytest.mark.parametrize(
    ("body", "text", "ids"),
    [
        ('<s n="1"><!--<w>7</w--><w>Go</w></s>', "Go", ["1"]),
        ('<s n="1"><!-- </bncDoc> --><?pi a>b?><w>Go</w></s>', "Go", ["1"]),
        ("<s n='1'><hi><mw><w>a </w></mw></hi><corr sic='>'><w>b</w></corr></s>", "a b", ["1"]),
        ('<s n="150_1"><odd><w>did</w></odd><pb n="4"/><w>n\'t</w></s>', "didn't", ["150_1"]),
        ('<s n="1"><w>a</w><gap desc="name"/><w>b</w><unclear/></s>', "a\x1eb", ["1"]),
        ('<s n="1"><w>&amp;lt; &#233;&#10;<![CDATA[<b>]]> ></w></s>', "&lt; é <b> >", ["1"]),
        (
            '<u><s n="1"><unclear/></s></u><u><s n="9"><w>a</w></s><s><w>b</w></s></u>',
            "a\x1fb",
            ["9", None],
        ),
        (
            '<p><s n="1"><w>a</w></s><quote><p><s n="2"><w>b</w></s></p></quote>'
            '<s n="3"><w>c</w></s>\n<s n="4"><w>d</w></s></p>',
            "a\nb\nc\x1fd",
            ["1", "2", "3", "4"],
        ),
    ],
)
def test_bnc_body(write, body, text, ids):
    [document], rejects = read(write("x.xml", bnc(body)))
    assert (document.text.decode(), document.sentence_ids, rejects) == (text, ids, [])


@pytest.mark.parametrize(("date", "year"), [("1990", 1990), ("0000", 1987)])
def test_bnc_header(write, date, year):
    [document], _ = read(write("x.xml", '<?xml version="1.0"?>\n' + bnc("", date)))
    assert (document.doc_id, document.genre, document.year) == ("ZZ1", "W fict prose", year)


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (bnc("<s><w>Go</w></s>")[:-25], "truncated"),
        (bnc("<s><w>Go</s>"), "malformed"),
        (bnc("<s><w>a < b</w></s>"), "malformed"),
        ('<!DOCTYPE bncDoc [<!ENTITY a "aa">]>' + bnc("<s><w>&a;</w></s>"), "malformed"),
    ],
)
def test_damaged_bnc_is_rejected(write, data, kind):
    documents, rejects = read(write("x.xml", data))
    assert (documents, kinds(rejects)) == ([], [kind])


def test_deep_nesting_needs_no_stack(write):
    [document], _ = read(write("x.xml", bnc("<hi>" * 50_000 + "<w>Go</w>" + "</hi>" * 50_000)))
    assert document.text == b"Go"


@pytest.mark.parametrize("seed", range(10))
def test_bnc_agrees_with_an_xml_parser(write, monkeypatch, seed):
    rng = random.Random(seed)
    monkeypatch.setattr(tags, "_CHUNK_BYTES", rng.randint(1, 700))

    def tokens(depth):
        name = rng.choice(["w", "w", "c", "corr", "mw", "wx"] if depth else ["w"])
        inner = rng.choice(["é ", "a/b ", "&lt;w ", "", "c" * 70]) if len(name) == 1 else tokens(0)
        return f'<{name} hw="{"x" * rng.randrange(9)}">{inner}</{name}>'

    body = "".join(
        f'<s n="{n}"><w>x</w>{"".join(tokens(1) for _ in range(rng.randrange(9)))}</s>\n'
        for n in range(40)
    )
    [document], _ = read(write("x.xml", bnc(body)))
    expected = ElementTree.fromstring(bnc(body)).iter("s")
    assert list(zip(document.sentence_ids, document.text.decode().split("\x1f"), strict=True)) == [
        (sentence.get("n"), "".join(sentence.itertext()).strip()) for sentence in expected
    ]


def test_sgml(write):
    data = (
        "<bncDoc id=A00><header><creation date=1989></header><stext>\n<u who=PS1>\n"
        "<s n=001><c PUQ>&bquo;<w NP0>Ola <w VDD>did<w XX0>n't\n<w AV0>of course<c PUQ>&equo;\n"
        '<s n="2"><w NN1>caf&eacute; <unclear><w NN1>R&D <pause><w CRD>&frac17;\n'
        "<u who=PS2>\n<s n='3'><w ITJ>No\n</stext></bncDoc>"
    )
    [document], _ = read(write("A00", data))
    assert document.text.decode() == "‘Ola didn't of course’\x1fcafé \x1eR&D 1/7\nNo"
    assert (document.doc_id, document.year) == ("A00", 1989)
    assert document.sentence_ids == ["001", "2", "3"]


UNTAGGED = (
    '<text id="SZZ1"><header><rec_year>2015</rec_year><topics>not speech</topics></header><body>'
    '<u n="1" who="S1">so <anon type="name"/> <unclear>might</unclear> spill<pause/>it</u>\r\n'
    '<event/><u n="2" who="S2"><unclear/></u><u n="3" who="S1">no</u></body></text>'
)
TAGGED = (
    '<text id="SZZ1">\n<u n="1" who="S1">\n<w pos="RR">so</w>\n<w pos="NP1">--ANONnameF</w>\n'
    '<unclear>\n<w pos="VM">might</w>\n</unclear>\n<w pos="V">spill</w>\n<w pos="P">it</w>\n</u>\n'
    '<u n="2" who="S2">\n<w pos="FU">--UNCLEARWORD</w>\n</u>\n'
    '<u n="3" who="S1">\n<w pos="UH">no</w>\n</u>\n</text>\n'
)


@pytest.mark.parametrize("data", [UNTAGGED, TAGGED])
def test_bnc2014(write, tmp_path, data):
    write("spoken/a.xml", data)
    write("metadata/bnc2014spoken-textdata.tsv", "SZZ1\t0:12:20\t2015-03-02\t2015\t2015_Q1\r\n")
    [document], rejects = read(tmp_path)
    assert document.text == b"so\x1emight spill it\nno"
    assert (document.doc_id, document.year, document.sentence_ids) == ("SZZ1", 2015, ["1", "3"])
    assert kinds(rejects) == ["auxiliary"]


def test_a_bnc2014_conversation_is_read_once(write, tmp_path):
    kept, copy = write("untagged/SZZ1.xml", UNTAGGED), write("tagged/SZZ1-tgd.xml", TAGGED)
    [document], [reject] = read(tmp_path)
    assert (document.source, reject.source) == (str(kept), str(copy))
    assert kinds([reject]) == ["duplicate"]
