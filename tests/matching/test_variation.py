"""Uses that stray from the dictionary's wording, and sequences that only look like uses."""

import pytest

from idiomspark.lexicon.entries import Entry, Lexicon, Sense
from idiomspark.matching.locate import locate
from idiomspark.matching.matcher import Matcher
from idiomspark.matching.occurrences import scan
from idiomspark.records import Document
from tests.helpers import matched, occurrences


def rated(idiom, part_of_speech="verb", literal="rare", *alternatives):
    senses = (Sense("a meaning", part_of_speech=part_of_speech),)
    return Entry(idiom, alternatives=alternatives, senses=senses, literal=literal)


def found_in(text, *entries):
    lexicon = Lexicon(Entry(entry) if isinstance(entry, str) else entry for entry in entries)
    return scan([Document("d", "s", 0, text.encode())], Matcher(lexicon)).occurrences


@pytest.mark.parametrize(
    ("entry", "text", "variation"),
    [
        ("the dust settles", "[The dust has well and truly settled].", "inflected,auxiliary"),
        ("the die is cast", "[The die was all but cast].", "inflected,modified"),
        ("the penny drops", "[The penny has, I fear, dropped].", "inflected,modified"),
        ("the chickens roost", "[The chickens have at last roosted].", "inflected,modified"),
        ("give someone a wide berth", "We [give it a very wide berth].", "modified,object"),
        ("on the wagon", "He is [on the bloody wagon].", "modified"),
        ("spill the beans", "go on [spill er the mm beans]", "punctuation"),
        ("do the honours", "will you [do the the honours]", "punctuation"),
        ("climb on the bandwagon", "They [climb on to the bandwagon].", "spelling"),
        ("play into someone's hands", "You [play in to their hands].", "possessive"),
        ("let someone off the hook", "Don't [let him off of the hook].", "modified,object"),
        ("under someone's nose", "It lay [under the noses] of the police.", "inflected,possessive"),
        ("in your face", "an [in - your - face] style", "possessive,hyphenated,punctuation"),
        ("have a clue", "They [have not got a clue].", "auxiliary"),
        ("rise through the ranks", "Few [rise up through the ranks].", "modified"),
        ("wipe the slate clean", "[The slate was wiped clean].", "inflected,passive"),
        ("I beg your pardon", "Oh, [beg your pardon].", "possessive"),
        ("you reap what you sow", "[We reap what we sow].", "inflected"),
        ("get on someone's nerves", "They [get on me nerves].", "possessive"),
        ("pull strings", "Donors [yank on the strings].", "determiner,swapped"),
        ("only have eyes for", "He's [only got eyes for] Jo.", "inflected"),
        (
            "the straw that broke the camel's back",
            "[the straw which broke the camel's back]",
            "inflected",
        ),
        (
            "put all your eggs in one basket",
            "We [put all of our eggs in one basket].",
            "modified,possessive",
        ),
        ("you've made your bed", "She [has made her bed].", "possessive,contracted"),
        ("I'll eat my hat", "or [I will eat my hat]", "contracted"),
        ("stonewall", "They [stonewalled] us.", "inflected"),
        ("the penny drops", "Then [the nickel dropped].", "inflected,swapped"),
        ("pull the strings", "Donors [yank at the strings].", "swapped"),
        ("have your cake and eat it", "You [have your toast and eat it].", "possessive,swapped"),
        ("kill two birds with one stone", "We [kill two birds with one email].", "swapped"),
        (
            rated("jump on the bandwagon", "verb", "never", "bandwagon"),
            "Two [bandwagons] rolled by.",
            "inflected,alternative",
        ),
        (rated("do time"), "He [did hard time].", "inflected,modified"),
        (rated("take your time"), "She [took her time].", "inflected,possessive"),
        (rated("get the picture"), "I [get a clear picture].", "determiner,modified"),
        (rated("right you are", "clause"), "[Right you are], sir.", "canonical"),
        (rated("so-so", "adjective"), "It was [so-so].", "canonical"),
        (rated("wine and dine"), "They [wined and dined] us.", "inflected"),
        (rated("short-change"), "They [short-changed] us.", "inflected"),
        (rated("bean counter", "noun"), "Ask the [bean counters].", "inflected"),
        (rated("alarm bells ring", "clause"), "Then [alarm bells rang].", "inflected"),
        (rated("the brains behind", "noun"), "She is [the brains behind] the plan.", "canonical"),
        (
            rated("back someone into a corner"),
            "It [backed her into a corner].",
            "inflected,object",
        ),
        ("put someone to shame", "You [put the rest of us to shame].", "object"),
        ("make your voice heard", "They [make their voices heard].", "inflected,possessive"),
        ("chew someone up and spit them out", "[Chew me up and spit me out].", "inflected,object"),
        (
            "worship the ground someone walks on",
            "I [worship the ground she walked on].",
            "inflected,object",
        ),
        ("on paper", "[On paper] Leeds are stronger.", "canonical"),
    ],
)
def test_a_bent_use_is_found(entry, text, variation):
    before, rest = text.split("[")
    inside, after = rest.split("]")
    [found] = found_in(before + inside + after, entry)
    assert (found.use.start, matched(found), found.variation) == (len(before), inside, variation)


@pytest.mark.parametrize(
    ("entry", "text"),
    [
        ("round the clock", "We left around ten o'clock."),
        ("round the clock", "We left around ten o’clock."),
        ("out cold", "The day turned out cold."),
        ("on paper", "They still rely on paper."),
        ("at sea", "It lies at sea level."),
        ("go under", "The cat went under the bed."),
        ("go under", "The spy went under cover."),
        ("get even", "It got even colder."),
        ("under someone's nose", "It lay under the nose."),
        ("black sheep", "We sang about the Black Sheep and went home."),
        ("the go-ahead", "You can go ahead."),
        ("fuel the fire", "a big fuel station fire"),
        ("black sheep", "We saw a black lamb."),
        ("get the boot", "She got the slipper."),
        ("add fuel to the fire", "Add fuel to the tank."),
        ("something in the water", "We swam in the water."),
        (rated("do time"), "I do it every time."),
        (rated("take your time"), "It takes a long time."),
        (rated("do the rounds"), "We did a round."),
        (rated("open doors"), "She opened the door."),
        (rated("have a point"), "Leeds have 18 points."),
        (rated("not cut it"), "Now cut it."),
        (rated("to speak of", "adverb"), "She spoke of him."),
        (rated("round table", "noun"), "We sat round the table."),
        (rated("ups and downs", "noun"), "It goes up and down."),
        (rated("on the side", "adverb", "often"), "a name on the side of the boat"),
        (rated("right you are", "clause"), "right you are going home"),
        (rated("time was", "clause"), "What time is it? The time was right."),
        (rated("yeah, right", "clause"), "yeah right I see"),
        (rated("so-so", "adjective"), "I was so so tired."),
        (rated("on the table", "adjective", "mostly"), "It lay on the round table."),
        (rated("have it all", "verb", "often"), "We have it all planned."),
        (rated("have had it"), "I'd rather have it."),
        (rated("have a laugh"), "We'd laugh at that."),
        (rated("too bad", "adjective"), "It wasn't too bad."),
        (rated("mean well"), "yeah I mean well it depends"),
        (rated("know your onions"), "leeks and onions I don't know"),
        (rated("get-up-and-go", "noun"), "I got up and went."),
    ],
)
def test_a_chance_sequence_gives_no_row(entry, text):
    assert found_in(text, entry) == []


def test_a_swap_never_beats_a_real_entry():
    found = occurrences(
        "We kill two birds with one blow.", "kill two birds with one stone", "one blow"
    )
    assert [occurrence.use.idiom for occurrence in found] == ["one blow"]


def test_a_labelled_use_is_located_however_common_its_words():
    assert locate(["She opened the door."], [rated("open doors")], "labels") == [[(4, 19)]]


def test_a_complex_preposition_names_no_owner():
    assert not occurrences("She stayed calm in the face of danger.", "in your face")
    assert occurrences("The advert is right in their faces.", "in your face")
