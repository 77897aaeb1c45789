"""What the whole built-in lexicon makes of a sentence, where entries compete for its words."""

import pytest

from tests.helpers import occurrences


@pytest.mark.parametrize(
    ("text", "idiom"),
    [
        ("They jumped on to the bandwagon.", "jump on the bandwagon"),
        ("They board one more rolling bandwagon.", "jump on the bandwagon"),
        ("She gave him a very dirty look.", "dirty look"),
        ("It was done behind the backs of the voters.", "behind someone's back"),
        ("He put the incident out of his mind.", "put something out of your mind"),
        ("He's only got eyes for Jo.", "only have eyes for"),
        ("We work around the clock.", "around the clock"),
        ("We work round the clock.", "around the clock"),
        ("He made a small fortune.", "make a fortune"),
        ("They swept it under the rug.", "sweep something under the carpet"),
    ],
)
def test_a_use_goes_to_its_own_entry(text, idiom):
    assert [found.use.idiom for found in occurrences(text)] == [idiom]


def test_an_idiom_inside_another_is_found_too():
    found = occurrences("That ship has well and truly sailed.")
    assert [each.use.idiom for each in found] == ["that ship has sailed", "well and truly"]


@pytest.mark.parametrize(
    ("text", "idiom"),
    [
        ("At last the dime dropped.", "the penny drops"),
        ("Donors tug on the strings.", "pull strings"),
        ("They want to have their pudding and eat it.", "you can't have your cake and eat it"),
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
        "The site carries breaking news.",
        "It touches the whole of all people's lives.",
        "She knocked on Ann's door.",
        "Lots of love mum and dad.",
    ],
)
def test_a_chance_sequence_gives_no_row(text):
    assert occurrences(text) == []
