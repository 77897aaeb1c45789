"""`doc_start` and `doc_end` slice the user's own text to the match."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from idiomspark.corpus import text_document
from idiomspark.corpus.formats import text as plain
from idiomspark.lexicon.entries import Entry, Lexicon
from idiomspark.matching.matcher import Matcher
from idiomspark.matching.occurrences import scan
from tests.corpus.samples import parquet, read

WRITTEN = [
    "spilled the beans",
    "spilled \t the\xa0beans",
    "spil\xadled&nbsp;the <b>beans",
    "&#115;pilled the bean&#x73;",
    "spil- led[3] <x y=1>the</x> beans",
    "spil-\r\n  led the beans",
]
FILLERS = [
    *(
        "and so on",
        "café",
        "😀👩‍🎨",
        "Привет",
        "ﬁne",
        "a &amp; b",
        "&amp;#39;",
        "x @-@ y",
        "\ud83d",
    ),
    *("\n", "\r\n", "\r", "\n\n\n", " \r\n \r\n ", "\t", "\0\x1f\x7f", "\ufeff", "\x1b[0m", "   "),
    *("<p>", "<br/>", "<!-- no -->", "[a](http://example.org)", "bul-\nlet", "so\xadft"),
    *("![a](b.png)", "[[a|b]]", "[b]a[/b]", "ſea", "bul\u200blet"),
]


@pytest.fixture(scope="module")
def matcher():
    return Matcher(Lexicon([Entry("spill the beans")]))


def planted(parts):
    """The text, and where each use was put."""
    text, spans = "", []
    for part in parts:
        if part in WRITTEN:
            text += " So he "
            spans.append((len(text), len(text) + len(part)))
            text += f"{part}. "
        else:
            text += part
    return text, spans


def spans_in(documents, matcher):
    return [occurrence.source_span for occurrence in scan(documents, matcher).occurrences]


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(WRITTEN + FILLERS)), st.sampled_from([None, "wrapped"]))
def test_a_use_is_traced_to_where_it_was_put(matcher, parts, lines):
    text, spans = planted(parts)
    assert spans_in([text_document(text, "x", lines)], matcher) == spans


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_long_file_however_it_is_saved_and_split(write, matcher, monkeypatch, encoding):
    monkeypatch.setattr(plain, "PIECE_BYTES", 20_001)
    monkeypatch.setattr(plain, "SEARCH_BYTES", 1000)
    usable = [part for part in FILLERS if part.encode(encoding, "ignore").decode(encoding) == part]
    parts = random.Random(0).choices(WRITTEN + usable + ["word " * 30] * 5, k=3000)
    text, spans = planted(["A start. ", *parts])
    documents, _ = read(write("a.txt", text.encode(encoding)), split_bytes=1, format="text")
    assert len(documents) > 4 and spans_in(documents, matcher) == spans


def test_fields_have_offsets_and_marked_up_formats_have_none(write, matcher):
    text, spans = planted(["\ufeff😀\r\n\r\n", WRITTEN[2]])
    paths = [
        write("a.jsonl", json.dumps({"text": text})),
        write("b.parquet", parquet({"text": [text]})),
        write("c.csv", f'id,text\n1,"{text}"\n'),
        write("d.txt", "@@1 He spilled the beans .\n"),
    ]
    assert spans_in(read(*paths)[0], matcher) == [*spans * 3, None]
