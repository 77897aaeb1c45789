import pytest

from idiomspark.corpus import text_document
from idiomspark.text.tokens import split_words
from tests.corpus.samples import paragraphs, read, summary_of

WRAPPED = "It was a long day and\n{}, as they\nall said."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "cats &amp; dogs, Ola&#39;s, Kim&amp;#x27;s &nosuch;",
            "cats & dogs, Ola's, Kim's &nosuch;",
        ),
        ('<b>br</b>oke <a href="x" download>the</a> &lt;i&gt;ice', "broke the ice"),
        ("broke the<br>ice.<BR />Then<p>more</p>", "broke the ice.|Then|more"),
        ("a<!-- break the ice --> b<script>if (a<b) go()</script>", "a b"),
        ("a <b and c> d <nick> 1 < 2", "a <b and c> d <nick> 1 < 2"),
        ("the [ice](https://example.org/a_(b)) [he](sic)", "the ice [he](sic)"),
        ("bul\xadlet bul&shy;let bul\xad\nlet", "bullet bullet bullet"),
        ("ﬂash oﬀ &#xFB01;re", "flash off fire"),
        ("tongue @-@ in @-@ cheek 1 @,@ 000", "tongue-in-cheek 1,000"),
        (WRAPPED.format("a bul-\r\n let"), WRAPPED.format("a bullet").replace("\n", " ")),
        (WRAPPED.format("red-\nhanded"), WRAPPED.format("red-handed").replace("\n", " ")),
        (WRAPPED.format("over-the-\ntop"), WRAPPED.format("over-the-top").replace("\n", " ")),
        (WRAPPED.format("first-\nand"), WRAPPED.format("first- and").replace("\n", " ")),
        ('the <NAME type="a > b">ice</NAME>, <o:p>ice</o:p><x/>', "the ice, ice"),
        ("<span hidden>the</span> &lt;a href=&quot;x&quot;&gt;ice&lt;/a&gt;", "the ice"),
        ("<x>break</x><y>the</y><td>ice</td>", "break the|ice"),
        ("[b]the[/b] [url=http://a.b]ice[/url] x[i]", "the ice x[i]"),
        ("broke[12] [[the]] [[Ice (solid)|ice]]![a logo](a.png)", "broke the ice"),
        ("bul\u200blet ſea bul¬\nlet bul‐\nlet bul- let", "bullet sea bullet bullet bullet"),
        ("the\u200bice, some- thing, pre- and post", "the\u200bice, some- thing, pre- and post"),
        ("But I-\nWhat?", "But I-|What?"),
    ],
)
def test_markup_and_typography_give_the_words_that_a_reader_sees(text, expected):
    assert "|".join(paragraphs(text_document(text, "x"))) == expected


@pytest.mark.parametrize(
    "address",
    [
        "https://example.org/break-the-ice",
        "www.break-the-ice.com",
        "a.b.com/break_ice",
        "break-the-ice.org",
        "a.de/break-the-ice",
        "/tips/break-the-ice",
        "break.the.ice@example.org",
        "break-the-ice.html",
    ],
)
def test_a_web_address_is_one_word(address):
    assert split_words([f"See ({address}). And/or"]) == [
        ["see", "(", address, "(", ".", "and", "/", "or"]
    ]


def test_token_files_lose_their_ligatures_too(write):
    assert paragraphs(read(write("a.txt", "@@1 a ﬂash , a bul\xadlet"))[0][0]) == [
        "a flash , a bullet"
    ]


def test_lines_can_be_kept_apart_or_joined(write):
    chat, verse = write("a.txt", "ok i will call\nit a day later"), write("b.txt", "One.\nTwo.")
    assert summary_of(chat, verse)["unwrapped"] == 1
    assert [len(paragraphs(d)) for d in read(chat, verse)[0]] == [1, 2]
    assert [len(paragraphs(d)) for d in read(chat, verse, lines="paragraphs")[0]] == [2, 2]
    assert [len(paragraphs(d)) for d in read(chat, verse, lines="wrapped")[0]] == [1, 1]
    record = write("c.jsonl", '{"text": "i will call\\nit a day"}')
    assert len(paragraphs(read(record, lines="paragraphs")[0][0])) == 2
    assert "--lines" in summary_of(write("d", "@@1 a"), lines="wrapped")["warnings"][0]
