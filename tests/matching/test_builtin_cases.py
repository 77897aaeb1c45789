"""What the whole built-in lexicon makes of a sentence, where entries compete for its words."""

import pytest

from tests.helpers import occurrences


@pytest.mark.parametrize(
    ("text", "idiom"),
    [
        ("They jumped on to the bandwagon.", "jump on the bandwagon"),
        ("They board one more rolling bandwagon.", "jump on the bandwagon"),
        ("That ship has well and truly sailed.", "that ship has sailed"),
        ("She gave him a very dirty look.", "dirty look"),
        ("It was done behind the backs of the voters.", "behind someone's back"),
        ("He put the incident out of his mind.", "put something out of your mind"),
        ("He's only got eyes for Jo.", "only have eyes for"),
        ("We work around the clock.", "around the clock"),
        ("We work round the clock.", "around the clock"),
        ("They swept it under the rug.", "sweep something under the carpet"),
    ],
)
def test_a_use_goes_to_its_own_entry(text, idiom):
    assert [found.use.idiom for found in occurrences(text)] == [idiom]


@pytest.mark.parametrize(
    ("text", "idiom"),
    [
        ("At last the dime dropped.", "the penny drops"),
        ("Donors tug on the strings.", "pull strings"),
        ("You can't have your pudding and eat it.", "have your cake and eat it too"),
    ],
)
def test_a_swapped_word_is_named(text, idiom):
    [found] = occurrences(text)
    assert found.use.idiom == idiom and "swapped" in found.variation


@pytest.mark.parametrize(
    "text",
    [
        "He arrived around two o'clock.",
        "Her smile turned out cold.",
        "The town lies at sea level.",
        "The agent went under cover.",
        "It was all stuff that happened years ago.",
        "The shops are shut.",
        "I can see no reason to stay.",
    ],
)
def test_a_chance_sequence_gives_no_row(text):
    assert occurrences(text) == []
