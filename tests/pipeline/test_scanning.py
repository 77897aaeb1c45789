import json
import random

import pytest

from idiomspark.corpus import read_documents, text_document
from idiomspark.matching.occurrences import occurrences_of, scan
from idiomspark.pipeline import scanning
from idiomspark.records import Document
from tests.helpers import matcher_for

WORDS = ["день", "long", "did n't", "well-off", "😀", "so.", "He hit the roof.", "hit the tin roof"]
BREAKS = ["\n", "\n \n", "\x1f", "\x1e", "\n\x1e\n", " \n\u00a0\n"]


@pytest.mark.parametrize("breaks_in_100", [0, 0.3, 10])
@pytest.mark.parametrize("has_ids", [False, True])
def test_a_long_record_gives_in_pieces_what_it_gives_whole(monkeypatch, breaks_in_100, has_ids):
    draw, matcher = random.Random(1), matcher_for("hit the roof")
    text = "".join(
        draw.choices(WORDS, [30, 30, 5, 5, 5, 9, 1, 1])[0]
        + (draw.choice(BREAKS) if draw.random() * 100 < breaks_in_100 else " ")
        for _ in range(40_000)
    ).encode()
    ids = [str(n) for n in range(text.count(b"\n") + text.count(b"\x1f") + 1)] if has_ids else None
    short = Document("short", "s", 0, b"We hit the roof.")
    marked_up = Document("long", "s", 1, text, sentence_ids=ids)
    documents = [
        short,
        marked_up if has_ids else text_document(text + b" &amp; \r\n hit the roof", "long"),
        short,
    ]
    monkeypatch.setattr(scanning, "_LONG_BYTES", 1000)
    monkeypatch.setattr(scanning, "_PIECE_BYTES", 30_011)

    words = []
    batches = scanning.find_hits(documents, matcher, lambda _, count: words.append(count))
    found = [occurrence for hits in batches for occurrence in occurrences_of(hits)]
    assert (found, words) == scan(documents, matcher) and len(found) > 400


@pytest.mark.parametrize("name", ["a.jsonl", "a.wlp", "a.vrt"])
def test_a_long_record_is_read_as_a_short_one_is(tmp_path, monkeypatch, name):
    """The readers' ways of saving memory begin at sizes that are lowered here."""
    wrapped = "It was a long day, \n and so we\nwent home.\n  Then it rained.\n \n\n" * 40
    contents = {
        "a.jsonl": "".join(
            json.dumps({"text": t}) + "\n" for t in (wrapped, wrapped.replace(" \n\n", ""))
        ),
        "a.wlp": "1001\tdays\tday\tnn2\n1001\tgo\tgo\tvv0\n" * 40,
        "a.vrt": '<text id="a">\n' + '<s id="1">\ndays\tNN\ngo\tVV\n</s>\n' * 40 + "</text>\n",
    }
    (tmp_path / name).write_text(contents[name])
    expected = list(read_documents([str(tmp_path)]))
    for limit in (
        "stretches._STRETCHES_AT_ONCE",
        "rows._LARGE_BYTES",
        "blocks._LONG_BYTES",
        "paragraphs._JOINED_AT_ONCE",
    ):
        monkeypatch.setattr(f"idiomspark.corpus.parsing.{limit}", 7)
    assert list(read_documents([str(tmp_path)])) == expected != []
