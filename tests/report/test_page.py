import json
import re

import pytest

from tests.report.browser import CHROMIUM, chromium
from tests.report.outputs import ANGER, DOCUMENT_ROWS, RISE, USES, call, use, write_output

MARKUP = "</script><!--<script>window.ran=1</script><img src=x onerror='ran=1'>\"&amp;"
REJECTS = [
    (MARKUP, "byte 7", f"truncated: {MARKUP}"),
    ("sources.txt", None, "auxiliary: a sources table"),
    ("copy.zip", None, "duplicate: of a.txt"),
]


def listed(html):
    data = re.search(r'type="application/json">(.*?)</script>', html)[1]
    return {row["idiom"]: row for row in json.loads(data)}


def test_figures_and_examples(output, printed):
    html = printed("report", output, "--output", "-", "--examples", 2)
    roof = listed(html)["hit the roof"]
    assert (roof["uses"], roof["documents"], roof["per_million"]) == (4, 3, 400)
    assert (roof["definition"], roof["paraphrases"]) == ("to become very angry", ["blow your top"])
    assert [example["score"] for example in roof["examples"]] == [0.95, 0.8, 0.1]
    assert "<td>news</td><td>4,000</td><td>3</td><td>750</td><td>66.7%</td>" in html
    assert "<td>2005</td><td>500</td><td>0</td>" in html
    assert "15.0% of the words have no genre" in html


def test_idioms_rank_by_their_idiomatic_uses(tmp_path, printed):
    write_output(tmp_path, [USES[4], USES[4], USES[0], *[USES[2]] * 3])
    html = printed("report", tmp_path, "--output", "-")
    assert re.findall(r'data-idiom="(.*?)"', html)[:2] == ["spill the beans", "hit the roof"]


def test_each_sense_has_its_paraphrases_and_an_example(tmp_path, printed):
    soar = {"paraphrases": [{"idiom": "go sky high", "score": 0.9}], "plain": "Rents soared."}
    uses = [
        USES[0] | ANGER,
        USES[1] | ANGER,
        use("Rents {hit the roof}.", score=0.6, **RISE, **soar),
    ]
    roof = listed(printed("report", write_output(tmp_path, uses), "--output", "-"))["hit the roof"]
    assert roof["senses"] == [
        ANGER | {"uses": 2, "paraphrases": ["blow your top"]},
        RISE | {"uses": 1, "paraphrases": ["go sky high"]},
    ]
    assert [(e["sense"], e["plain"]) for e in roof["examples"]] == [(1, None), (2, "Rents soared.")]


def test_many_genres_are_charted_in_groups(tmp_path, printed):
    genres = [f"W {kind}:{topic}" for kind in ("ac", "non ac") for topic in "abcdefg"]
    write_output(tmp_path, [use("{x}", genre=genres[0])], [(g, "s", g, None, 100) for g in genres])
    html = printed("report", tmp_path, "--output", "-")
    assert "<td>W ac</td><td>700</td><td>1</td>" in html and "<td>W non ac</td><td>700</td>" in html


def test_a_comparison(registers, printed):
    html = printed("report", registers, "--focus", "genre=S*", "--output", "-")
    typical = [re.findall(r'data-idiom="(.*?)"', part) for part in html.split("Typical of ")[1:]]
    assert typical == [["hit the roof", "spill the beans"], ["bear fruit"]]


def test_a_repeated_sentence_is_shown_once(tmp_path, printed):
    write_output(tmp_path, [USES[0], USES[0], USES[1]])
    examples = listed(printed("report", tmp_path, "--output", "-"))["hit the roof"]["examples"]
    assert [example["text"][1] for example in examples] == ["hit the roof", "hits the roof"]


def test_without_corpus_text(tmp_path, output, printed):
    for options in ([write_output(tmp_path, text=False)], [output, "--examples", 0]):
        html = printed("report", *options, "--output", "-")
        assert "Dad" not in html
        assert listed(html)["hit the roof"]["paraphrases"] == ["blow your top"]


def test_only_faults_are_warned_of(tmp_path, printed):
    html = printed("report", write_output(tmp_path, rejects=REJECTS[1:]), "--output", "-")
    assert "No faults" in html and "2 left out on purpose" in html
    html = printed("report", write_output(tmp_path, rejects=REJECTS), "--output", "-")
    assert "1 file or record could not be read" in html


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    marked = use(f"{MARKUP} {{{MARKUP}}} x", MARKUP, doc_id=MARKUP, definition=MARKUP)
    marked["paraphrases"] = [{"idiom": MARKUP, "score": 1.0}]
    fillers = [use("{x}", f"filler {number}") for number in range(40)]
    uses = [*USES, marked, marked, use("{x}", "blow your top"), *fillers]
    documents = [*DOCUMENT_ROWS, ("d5", MARKUP, MARKUP, 2006, 10)]
    write_output(folder / "o", uses, documents, REJECTS, settings={"input": [MARKUP]})
    assert call("report", folder / "o", "--output", folder / "r.html", "--title", MARKUP) == 0
    return folder / "r.html"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    with chromium(tmp_path_factory.mktemp("profile")) as page:
        yield page


@pytest.fixture
def page(browser, report):
    browser.open(report)
    yield browser
    assert browser.seen("Runtime.exceptionThrown") + browser.seen("Log.entryAdded") == []
    requests = browser.seen("Network.requestWillBeSent")
    assert {request["request"]["url"] for request in requests} == {report.as_uri()}


def test_search(page):
    assert page.search("BEANS  spill") == ["spill the beans"]
    assert page.texts("#list [open] mark") == ["spilled the beans", "spilt the beans"]
    assert page.search("angry") == ["hit the roof"]
    assert page.search("blow your top") == ["blow your top", "hit the roof"]
    assert page.search("(.*") == []
    assert page.texts("#found") == ["0 of 44 idioms"]


def test_paging_and_links(page):
    assert len(page.texts("#list .name")) == 30
    page.value("document.getElementById('more').click()")
    assert len(set(page.texts("#list .name"))) == 44
    page.value("document.querySelector('#top a').click()")
    assert page.texts("#list [open] .name") == ["hit the roof"]
    page.value("document.querySelector('#list .chip').click()")
    assert page.texts("#list [open] .name") == ["blow your top"]


def test_markup_stays_text(page):
    assert page.search("onerror") == [MARKUP]
    for selector in ("title", "h1", "#top a", "#genres li span", "mark", ".chip", "#rejects code"):
        assert MARKUP in page.texts(selector)
    assert page.value("[window.ran, document.images.length, document.scripts.length]") == [
        None,
        0,
        2,
    ]


def test_phone_and_dark(page, report):
    background = "getComputedStyle(document.body).backgroundColor"
    light = page.value(background)
    page.open(report, width=360, scheme="dark")
    page.value("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.value("document.documentElement.scrollWidth") == 360
    assert page.value(background) != light
