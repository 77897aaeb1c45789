import pytest

from tests.report.outputs import REGISTER_DOCUMENTS, picked, use_in, write_output

BLURB = "Our columnists {make waves} every week."


@pytest.fixture(scope="module")
def blurbs(tmp_path_factory):
    marked = [
        *((document, BLURB) for document in (0, 1, 1, 2, 3, 4)),
        (5, "OUR columnists {make waves}  every week !"),
        (5, "The new coach will {make waves}."),
    ]
    uses = [use_in(document, text, "make waves") for document, text in marked]
    return write_output(tmp_path_factory.mktemp("blurbs"), uses, REGISTER_DOCUMENTS)


def test_a_sentence_counts_once_and_the_earliest_stays(blurbs, records):
    assert picked(records("stats", blurbs, "--unique"), "uses", "words") == [(2, 60_000)]
    assert picked(records("kwic", blurbs, "--unique"), "doc_id") == [("a1",), ("t1",)]


def test_it_counts_once_in_each_subcorpus(blurbs, records):
    rows = records("stats", blurbs, "--unique", "--by", "decade")
    assert picked(rows, "decade", "uses") == [(1990, 1), (2000, 2)]
    rows = records("compare", blurbs, "--unique", "--focus", "decade=1990")
    assert picked(rows, "focus_uses", "reference_uses") == [(1, 2)]


@pytest.mark.parametrize(
    "options",
    [["stats"], ["profile", "--idiom", "make waves"], ["report", "--output", "-"]],
    ids=lambda options: options[0],
)
def test_repeats_are_warned_of(blurbs, warned, options):
    command, *rest = options
    assert 'much of "make waves" (5 of 8)' in warned(command, blurbs, *rest)
    assert "repeated" not in warned(command, blurbs, "--unique", *rest)


def test_a_comparison_names_the_side(blurbs, warned):
    assert "(4 of 7) in the focus" in warned("compare", blurbs, "--focus", "document!=t1")


def test_what_is_no_repeat(tmp_path, records, warned):
    said = [
        use_in(
            0, f"Cup {number} broke. Oh, {{never mind}}.", "never mind", sentence="Oh, never mind."
        )
        for number in range(6)
    ]
    twice = [
        use_in(0, "If you {hit the roof}, I hit the roof."),
        use_in(0, "If you hit the roof, I {hit the roof}."),
    ]
    write_output(tmp_path, said + twice, REGISTER_DOCUMENTS)
    assert picked(records("stats", tmp_path, "--unique"), "uses") == [(6,), (2,)]
    assert warned("stats", tmp_path) == ""


def test_a_copy_with_blanked_words(tmp_path, records):
    texts = [
        "Each week our fearless columnists {make waves} all along the northern coast.",
        "Each week our fearless columnists {make waves} all @ @ @ @",
        "Each @ @ @ @ {make waves} all along the northern coast.",
        "Each @ @ @ columnists {make waves} all along @ @ @",  # too little is left to tell
        "Each week our fearless columnists {make waves} in town.",
    ]
    write_output(tmp_path, [use_in(n, text) for n, text in enumerate(texts)], REGISTER_DOCUMENTS)
    assert picked(records("kwic", tmp_path, "--unique"), "doc_id") == [("n1",), ("n2",), ("t1",)]
