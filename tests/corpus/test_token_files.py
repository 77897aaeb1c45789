import pytest

from idiomspark.corpus.tables import loading
from tests.corpus.samples import (
    TEXTS,
    WRITERS,
    contents,
    database,
    kinds,
    linear,
    paragraphs,
    read,
    zipped,
)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("<h> A <p> p <.001 &amp; x < y # z <p>", ["A", "p <.001 & x < y # z"]),
        ("One . # Ranked # 1 here.# 2 more . # # <p>", ["One .", "Ranked # 1 here.", "2 more ."]),
        (
            "@!KIM : Hi . qwq @ ! OLA : No . @!KIM : Oh",
            ["@!KIM : Hi .", "@ ! OLA : No .", "@!KIM : Oh"],
        ),
        ("spilled @ @ @ ! the beans", ["spilled @ @ @ ! the beans"]),
    ],
)
def test_linear_marks(write, line, expected):
    assert contents(read(write("a.txt", f"@@1 {line}\n"))[0]) == {"1": expected}


def test_linear_removed_material_is_an_omission(write):
    [document], _ = read(write("a.txt", "@@1 a **27;85;TOOLONG b @qwx123 c"))
    assert document.text == b"a \x1e b \x1e c"


def test_linear_headers_marks_and_continued_texts(write):
    header = "\ufefftextID\ttext\r\n-----\t-----\r\n\r\n"
    data = f"{header}@@1 one\n\n##2\n\ntwo\nmore\n{header}@@3 three\n\ufeff@@4 four"
    expected = {"1": ["one"], "2": ["two", "more"], "3": ["three"], "4": ["four"]}
    assert contents(read(write("a.txt", data))[0]) == expected


def test_wlp_swallows_no_row(write):
    data = b'@@7\t\t\nbeans\t\0\t\0\n"\t\t"\ncaf\xe9\t\tnn1\nnull\tNA\tnull\nq!\tq!\tq!\n\x1a'
    [document], rejects = read(write("a.txt", data))
    assert (document.doc_id, document.text.decode(), rejects) == ("7", 'beans " café null q!', [])


def test_a_broken_wlp_row_costs_that_row(write):
    rows = ["7\ta\ta\tx", "7\tb\tb\tx", "broken", "7\tc\tc\tx", "8\td\td\tx", "q!\tq!\tq!"]
    documents, rejects = read(write("a.txt", "\n".join(rows)))
    assert (contents(documents), kinds(rejects)) == ({"7": ["a b c"], "8": ["d"]}, ["malformed"])


def test_database_with_its_lexicon_in_a_zip(write, tmp_path):
    table, lexicon = database(TEXTS)
    write("db/1990.txt", table)
    write("lexicon.zip", zipped({"lexicon.txt": lexicon.encode("latin-1")}))
    documents, rejects = read(tmp_path)
    assert (contents(documents), kinds(rejects)) == (TEXTS, ["auxiliary"])


def test_a_very_large_lexicon_gives_the_same_words(write, tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "COMMON_WORDS", 0)
    texts = {"1": [" ".join(f"word{n}" for n in range(3000))]}
    for name, data in zip("ab", database(texts), strict=True):
        write(name, data)
    assert contents(read(tmp_path)[0]) == texts


def test_a_text_in_several_forms_is_read_once(write, tmp_path):
    only_later = {"1003": ["Only in two forms ."]}
    table, lexicon = database(TEXTS | only_later)
    write("coca/db/1990.txt", table)
    write("coca/lexicon.txt", lexicon)
    write("coca/wlp/1990.txt", WRITERS["wlp4"](only_later | TEXTS))
    for doc_id, text in TEXTS.items():
        write(f"coca/text/{doc_id}.txt", linear({doc_id: text}))
    write("now/wlp.txt", WRITERS["wlp5"]({"1001": ["Another corpus has this id too ."]}))
    documents, rejects = read(tmp_path)
    expected = [("1001", "linear"), ("1002", "linear"), ("1003", "wlp"), ("1001", "wlp")]
    assert [(document.doc_id, document.format) for document in documents] == expected
    assert kinds(rejects) == ["auxiliary", *["duplicate"] * 5]


def test_database_without_a_lexicon_says_so(write):
    documents, [reject] = read(write("db.txt", database(TEXTS)[0]))
    assert not documents and "lexicon" in reject.reason


def test_database_keeps_case_and_blanks_unknown_words(write, tmp_path):
    write("db.txt", "5\t1\t1\n5\t2\t4294967297\n5\t3\t2\n")
    write("lex1.txt", "wID\twordCS\tword\tlemma\tPoS\n1\tOla\tola\t-\tx\n1\tNo\tno\t-\tx\n")
    write("lex2.txt", "wID\tword\tlemma\tPoS\n2\tleft\tleave\tx\n")
    [document], rejects = read(tmp_path)
    assert (document.text, kinds(rejects)[-1]) == (b"Ola @ left", "malformed")


@pytest.mark.parametrize(
    ("table", "facts"),
    [
        (b"11\t1990\tSPOK\t101\tRadio\tA \x8d title\r\n", ("SPOK", 1990)),
        (b"textID\t # words \tgenre\tyear\ttitle\n11\t 1,936 \tFIC\t1830\tA\n", ("FIC", 1830)),
        (b"textID\t#words\tdate\t\tcountry\n--\t--\n\n11\t397\t13-01-06\tUS\tA\n", (None, 2013)),
        (b"textID\tcountry|genre\t# words\n11\tAU B \t483\n", ("AU B", None)),
    ],
)
def test_sources_tables(write, tmp_path, table, facts):
    write("sources.txt", table)
    write("texts/a.txt", "@@11 one\n@@12 two\n")
    documents, rejects = read(tmp_path)
    assert [(d.genre, d.year) for d in documents] == [facts, (None, None)]
    assert kinds(rejects) == ["auxiliary"]


@pytest.mark.parametrize(
    "table",
    [
        'textID,year,genre,title\r\n7,1990,MAG,"Ice, again"\r\n',
        "Title;Genre;Year;TextID\nIce, again;MAG;1990;7\n",
        '"textID"\t"year"\t"genre"\t"title"\n"7"\t"1990"\t"MAG"\t"Ice, again"\n',
        'textID\tgenre\tyear\ttitle\n7\tMAG\t1990\t"Ice, again"\n',
        "textID\tyear\tgenre\ttitle\n7.0\t1990.0\tMAG\tIce, again\n",
    ],
)
def test_a_sources_table_that_a_spreadsheet_saved(write, table):
    [document], rejects = read(write("sources.csv", table), write("a.txt", "@@7 Ice ."))
    assert (document.genre, document.year, document.metadata["title"]) == (
        "MAG",
        1990,
        "Ice, again",
    )
    assert kinds(rejects) == ["auxiliary"]


def test_each_corpus_uses_its_own_sources(write, tmp_path):
    for folder, year in (("a", 1990), ("b", 2010)):
        write(f"{folder}/sources.txt", f"11\t{year}\tMAG\t1\tA\tB\n")
        write(f"{folder}/texts/t.txt", "@@11 one\n")
    assert [document.year for document in read(tmp_path)[0]] == [1990, 2010]


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        ("w_acad_1990.txt", ("ACAD", 1990)),
        ("fic_1817_1905.txt", ("FIC", 1817)),
        ("text_blog_07.txt", ("BLOG", None)),
        ("16-03-us.txt", (None, 2016)),
        ("1810.txt", (None, None)),
    ],
)
def test_file_names_stand_in_for_sources(write, name, facts):
    [document], _ = read(write(name, "@@11 one\n"))
    assert (document.genre, document.year) == facts


def test_vertical(write):
    data = (
        '<!-- #vrt positional-attributes: ref word -->\n<text file="A1" date="2001-05-01">\n'
        '<paragraph>\n<sentence id="s1">\n1\tBeans\n<g/>\n2\t!\n</sentence>\n<sentence>\n'
        '<font type="it">\n1\t<formul>\n</font>\n2\t&amp;\n</sentence>\n</paragraph>\n</text>\n'
    )
    [document], _ = read(write("a.vrt", data))
    assert (document.doc_id, document.year) == ("A1", 2001)
    assert (document.text, document.sentence_ids) == (b"Beans!\x1f<formul> &", ["s1", None])


def test_vertical_without_sentence_or_text_tags(write):
    [document], _ = read(write("a.vert", "<p>\nOne\n.\n</p>\n<p>\nTwo\n</p>\n"))
    assert (document.doc_id, document.text, document.sentence_ids) == ("a", b"One .\nTwo", None)


def conllu_row(number, form, misc="_"):
    return f"{number}\t{form}" + "\t_" * 7 + f"\t{misc}\n"


def test_conllu(write):
    data = (
        "# meta::genre = talk\n# sent_id = a\n# newpar\n# text = Don't!\n"
        + conllu_row("1-2", "Don't", "X=1|SpaceAfter=No")
        + conllu_row(1, "Do")
        + conllu_row(2, "n't")
        + conllu_row(2.1, "unsaid")
        + conllu_row(3, "!")
        + "\n"
        + conllu_row(1, "#")
        + "2\tcut\n"
        + conllu_row(3, "on")
        + "\n# sent_id = c\n# speaker = Kim\n"
        + conllu_row(1, "No")
    )
    [document], rejects = read(write("a.conllu", data))
    assert (document.text, document.sentence_ids) == (b"Don't!\x1f# \x1eon\nNo", ["a", None, "c"])
    assert (document.doc_id, document.genre, kinds(rejects)) == ("a", "talk", ["malformed"])
    assert len(paragraphs(document)) == 2
