"""Formats that hide their text among tags, times or headers, and what only looks like text."""

import gzip

import pytest

from tests.corpus.samples import (
    ANNOTATED,
    check,
    contents,
    kinds,
    paragraphs,
    read,
    summary_of,
    wet,
)

WORDS = "Ola broke the ice . Nobody at the café laughed .".replace(" .", "").split()


def words(documents):
    text = b" ".join(document.text for document in documents).decode()
    return text.replace(".", " ").split()


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("name", ANNOTATED)
def test_only_the_words_are_read(write, name, line_end):
    path = write("corpus", ANNOTATED[name].replace("\n", line_end))
    documents, rejects = read(path)
    assert (words(documents), rejects) == (WORDS, [])
    assert {document.format for document in documents} == {name.split()[0]}
    assert read(path, format=name.split()[0], split_bytes=30)[0] == documents
    for document in documents:
        check(document)


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        ("( (S (NP (NNP Ola)) (VP (VBD left)\n (ADVP (RB early))) (. .)))\n", "parse trees"),
        ("@UTF8\n@Begin\n*CHI:\tmore juice .\n%mor:\tqn|more n|juice .\n@End\n", "CHAT"),
        ("0.00 1.10\tOLA:\t... I left\n1.10 2.00\t\t.. early.\n", "timed"),
        ("0:00:01.000,0:00:02.000\nI left\n\n0:00:02.000,0:00:03.000\nearly.\n", "timed"),
        ("<$A>\n<ICE-ZZ:S1A-001#1:1:A>\nI left <,> early\n", "ICE"),
        ("A title\n" + "<name t=1>Ola</name> left for <place t=2>Oslo</place> now\n" * 4, "tags"),
        ("".join(f"{n}|Ola|Oslo|She left early\n" for n in range(5)), "4 columns"),
        ("# A remark\n# Another\n" + "a|Ola|Oslo|She left early\n" * 5, "4 columns"),
        ('"Ola"\t"ola"\t"x"\n"left"\t"leave"\t"y"\n' * 3, "3 columns"),
        ("1001.0\tOla\tola\tx\n1001.0\tleft\tleave\ty\n" * 3, "4 columns"),
        ("".join(f"word{n} {n}\n" for n in range(30)), "parted by spaces"),
        ("Ola#NNP broke#VBD the#DT ice#NN .#.\n", "tagged"),
        ("NNP_Ola VBD_broke DT_the NN_ice ._.\n", "tagged"),
        ("Ola_NNP/ola broke_VBD/break the_DT/the ice_NN/ice\n", "tagged"),
        ("[NP Ola ] [VP broke ] [NP the ice ] .\n", "parsed"),
        ("0:01\nI left\n0:04\nearly\n", "timed"),
        ("1000\t1900\tI left\n1900\t2500\tvery early\n2500\t2900\tthat day\n", "timed"),
        ("id\tbody\n1\tI left early.\n2\tSo did we all.\n", "--text-field"),
    ],
)
def test_what_only_looks_like_plain_text_is_named(write, data, kind):
    path = write("a.txt", data)
    documents, [reject] = read(path)
    assert not documents and kind in reject.reason and "--format text" in reject.reason
    assert len(read(path, format="text")[0]) == 1


@pytest.mark.parametrize(
    "data",
    [
        "09:00\tola\tI broke the ice.\n09:01\tkim\tNobody even laughed.\n09:02\tola\tOh\n",
        "[09:00] <ola> hi\n[09:01] <kim> hi\n" * 5,
        "Ola said I left\nKim said I left\nWe said I left\nThe USA won a lot\n",
        "docs/a.md\ndocs/b.md\nsrc/c.py\nsrc/d.py\nsrc/e.py\n",
        "It is one and/or the other (A or B), at 1/2 or 3/4 of 12/06/2001.\n",
        "A tagger marks a noun as NN and an article as DT, whatever else the sentence may hold, "
        "and it marks a verb in the past tense as VBD.\n",
        "One, two, three, four,\nFive, six, seven, eight,\nNine, ten, eleven, twelve,\n",
    ],
)
def test_chat_and_odd_prose_are_plain_text(write, data):
    [document], rejects = read(write("a.txt", data))
    assert (document.format, document.text.split(), rejects) == ("text", data.encode().split(), [])


TOKENS = [
    list(zip(sentence.split(), tags.split(), strict=True))
    for sentence, tags in (
        ("Ola broke the ice .", "NNP VBD DT NN ."),
        ("Nobody at the café laughed .", "NN IN DT NN VBD ."),
    )
]


@pytest.mark.parametrize(
    "row",
    [
        "{n}\t{word}",
        "{n}\t{word}\t{tag}",
        "{n}\t{word}\t{word}\t{tag}",
        "{s}\t{n}\t{word}\t{tag}",
        "{tag}\t{word}",
        "{tag} {word}",
        "{word} {small}",
    ],
)
def test_the_column_of_words_is_told_by_what_it_holds(write, row):
    data = "\n".join(
        "".join(
            row.format(s=s, n=n, word=word, tag=tag, small=tag.lower()) + "\n"
            for n, (word, tag) in enumerate(tokens, 1)
        )
        for s, tokens in enumerate(TOKENS, 1)
    )
    documents, rejects = read(write("a.txt", data))
    assert (len(documents), words(documents), rejects) == (1, WORDS, [])


@pytest.mark.parametrize("reference", ["7\t", "SA01:7 ", "A01 7 ^ "])
def test_the_references_of_tagged_lines_are_no_words(write, reference):
    lines = (reference + " ".join(map("_".join, tokens)) for tokens in TOKENS)
    assert words(read(write("a.txt", "\n".join(lines)))[0]) == WORDS


@pytest.mark.parametrize(
    "data",
    [
        "4\teng\tOla broke the ice.\n9\teng\tNobody at the café laughed.\n",
        "<b>Ola</b> broke the ice.\nNobody at the café laughed.\n",
        "<tei:TEI xmlns:tei='x'><tei:text><tei:p>Ola bro-<tei:lb/>ke the ice.</tei:p>"
        "<tei:p>Nobody at the café laughed.</tei:p></tei:text></tei:TEI >",
    ],
    ids=["Tatoeba", "text that starts with a tag", "TEI with a prefix"],
)
def test_other_shapes_of_a_format(write, data):
    assert words(read(write("a.txt", data))[0]) == WORDS


def test_a_field_of_tagged_text_is_reported(write):
    path = write("a.csv", "text,plain\nOla/np broke/vbd the/at ice/nn,Ola broke the ice\n")
    assert "part-of-speech" in summary_of(path)["warnings"][0]
    assert not summary_of(path, text_field="plain")["warnings"]


def test_captions_that_roll_by_several_lines(write):
    lines = ["Ola broke", "the ice Nobody", "at the café", "laughed"]
    cues = (f"00:0{n}.000 --> 00:0{n}.990\n" + "\n".join(lines[:n][-3:]) for n in range(1, 5))
    assert words(read(write("a.vtt", "\n\n".join(["WEBVTT", *cues])))[0]) == WORDS


def test_a_table_of_ten_columns_is_not_conllu(write):
    rows = [f"{n}\t4\t2\t7\tTax\t2001\tA\tleft\ten\tOla broke the ice." for n in (1, 2, 3)]
    path = write("a.tsv", "\n".join(["a\tb\tc\td\te\tf\tg\th\ti\tspeech", *rows]))
    assert "--text-field" in read(path)[1][0].reason
    assert len(read(path, text_field="speech")[0]) == 3


def test_wet_pages_with_a_damaged_one(write):
    pages = [wet(f"Page {n}\nof café", f"https://example.org/{n}") for n in range(4)]
    pages[1] = pages[1].replace(b"Page 1", b"P")
    data = b"".join(map(gzip.compress, [wet("software: none", "", "warcinfo"), *pages]))
    documents, rejects = read(write("a.warc.wet.gz", data))
    assert [paragraphs(d) for d in documents] == [[f"Page {n}", "of café"] for n in (0, 2, 3)]
    assert documents[0].metadata == {"url": "https://example.org/0", "date": "2021-03-04T05:06:07Z"}
    assert (documents[0].year, kinds(rejects)) == (2021, ["truncated"])
    assert "WET" in read(write("b.warc", wet("<html>", "x", "response")))[1][0].reason


def test_a_cut_wiki_article_costs_that_article(write):
    documents, rejects = read(write("wiki_00", ANNOTATED["wiki"][:-12]))
    assert (contents(documents), kinds(rejects)) == ({"7": ["Ola broke the ice."]}, ["truncated"])
    assert documents[0].metadata["title"] == "Q & A"


def test_subtitles_part_speakers_and_pauses_but_keep_real_repeats(write):
    cues = [(1, "- break\n- the ice"), (2, "no"), (3, "no"), (9, "later")]
    data = "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{text}\n\n" for n, text in cues)
    assert paragraphs(read(write("a.srt", data))[0][0]) == ["- break", "- the ice no no", "later"]


def test_tei(write):
    header = (
        "<teiHeader><fileDesc><titleStmt><title>A title</title></titleStmt><publicationStmt>"
        "<date>2020</date></publicationStmt><sourceDesc><date when='1851-02'/></sourceDesc>"
        "</fileDesc></teiHeader>"
    )
    bodies = [
        "<p>Ola bro-<lb break='no'/>ke<note>A note</note> <choice><sic>teh</sic>\n<corr>the</corr>"
        "</choice><fw>12</fw> ice&mdash;<gap/>ﬁne</p>",
        "<p><s xml:id='s1'><w>It</w><rs><w>left</w></rs><pc>.</pc></s><s n='2'>No</s></p>",
        "<p>Not <hi>closed</p>",
    ]
    texts = (
        f"<TEI xml:id='t{n}'>{header}<text type='letter'><body>{body}</body></text></TEI>"
        for n, body in enumerate(bodies)
    )
    path = write("a.xml", f"<teiCorpus xmlns='x'>{header}{''.join(texts)}</teiCorpus>")
    (first, second), rejects = read(path)
    assert first.text.decode() == "Ola broke the ice—\x1efine\nA note"
    assert first.metadata == {"id": "t0", "type": "letter", "title": "A title", "date": "1851-02"}
    assert (first.year, second.text, second.sentence_ids) == (1851, b"It left .\x1fNo", ["s1", "2"])
    assert kinds(rejects) == ["malformed"]


def test_tei_expands_nothing_that_it_declares(write, tmp_path):
    secret = write("other", "hidden")
    data = f'<!DOCTYPE TEI [<!ENTITY x SYSTEM "{secret}">]><TEI><text><p>a &x;</p></text></TEI>'
    assert read(write("a.xml", data))[0][0].text == b"a &x;"
