import pytest

from idiomspark.discovery.forms import dictionary_form
from tests.discovery.reading import uses_of

CASES = {
    "hedge your bets": ("hedge bet", "he hedged his bets|we hedge our bets|I hedged my own bets"),
    "twist someone's arm": ("twist arm", "I twisted his arm|we twisted Jo's arm|he twists my arm"),
    "give someone the boot": ("give boot", "we gave him the boot|I give you the boot"),
    "make a mess of": ("make mess", "we made a mess of it|I make a mess of this"),
    "take an age": ("take age", "it took an age|it takes an age"),
    "pay a heavy price": ("pay price", "we paid a heavy price|I pay a heavy price"),
    "come to grips with": ("come to grip", "we came to grips with it|I come to grips with her"),
    "lose your head": ("lose head", "we lost our heads|they lose their heads|I lose my head"),
    "mixed feelings": ("mix feeling", "I had mixed feelings|so, mixed feelings|no, mixed feelings"),
    "call the tune": ("call tune", "the tune was called|the tune is called"),
}


@pytest.mark.parametrize("expected", CASES)
def test_the_form_is_what_most_uses_share(expected):
    name, wordings = CASES[expected]
    texts = [f"{n}, {wording}." for n in range(3) for wording in wordings.split("|")]
    assert dictionary_form(name.split()[:-1], uses_of(name, *texts), True).text == expected


def test_a_phrase_without_a_verb_takes_in_the_words_before_it():
    uses = uses_of("in ointment", *(f"{n} is a fly in the ointment." for n in range(5)))
    form = dictionary_form(["in"], uses, False)
    assert (form.text, form.core) == ("fly in the ointment", "in the ointment")


def test_a_few_uses_add_no_word():
    uses = uses_of("hedge bet", "I hedged my bets early.", "We hedged our bets early.")
    assert dictionary_form(["hedge"], uses, True).text == "hedge your bets"
