"""Rewrites with invented entries. The match stands between brackets."""

import pytest

from idiomspark.lexicon.entries import Entry, Sense
from idiomspark.lexicon.files import load_lexicon
from idiomspark.paraphrase.plain.phrase import parse_phrase
from idiomspark.paraphrase.plain.rewriter import Rewriter
from tests.helpers import marked_use


def entry(wordings, plain, part):
    idiom, *others = wordings.split("|")
    return Entry(idiom, alternatives=tuple(others), senses=(Sense("a meaning", plain, part),))


def rewritten(entry, marked):
    use = marked_use(marked)
    return Rewriter([entry]).rewrite(0, use.text, use.start, use.end)


LEG = entry("pull someone's leg", "tease someone", "verb")
ROOF = entry("hit the roof", "rise sharply", "verb")
BEANS = entry("spill the beans", "reveal the secret", "verb")
SHOTS = entry("call the shots", "be in charge", "verb")
HANDS = entry("have your hands full", "be very busy", "verb")
LIP = entry("bite your lip", "restrain yourself", "verb")
CLUE = entry("not have a clue|have no clue", "not know", "verb")
EYE = entry("keep an eye on", "watch", "verb")
GUESS = entry("keep someone guessing", "keep someone uncertain", "verb")
KICK = entry("kick-start", "stimulate", "verb")
SCORE = entry("settle a score|score to settle", "get revenge", "verb")
TRADE = entry("go out of business|out of business", "cease trading", "verb")
BRUNT = entry("bear the brunt", "suffer most [of>from]", "verb")
WITNESS = entry("bear witness|bear witness to", "testify", "verb")
WAIT = entry("can't wait", "be very eager", "verb")
FEATHERS = entry("ruffle someone's feathers|ruffle a few feathers", "annoy someone", "verb")
HERRING = entry("red herring", "distraction", "noun")
CHANCE = entry("golden opportunity", "excellent chance", "noun")
POINT = entry("turning point", "decisive moment", "noun")
SILENCE = entry("deafening silence|the silence is deafening", "lack of response", "noun")
LIGHT = entry("green light", "approval [the<]", "noun")
MOON = entry("over the moon", "very happy", "adjective")
SQUARE = entry("back to square one|square one", "back to the start", "adjective")
WAY = entry("under way", "in progress [get _: started] [_ NOUN: -]", "adjective")
CLOCK = entry("around the clock", "continuously", "adverb")
RADAR = entry("under the radar|fly under the radar", "unnoticed", "adverb")
HEART = entry("someone's heart sinks", "someone feels dismayed", "clause")
AXE = entry("the axe falls", "the cuts are made", "clause")
ENOUGH = entry("fair enough", "that is reasonable", "clause")


@pytest.mark.parametrize(
    ("entry", "marked", "plain"),
    [
        (LEG, "She [pulled my leg].", "She teased me."),
        (LEG, "He is [pulling the new clerk's leg].", "He is teasing the new clerk."),
        (ROOF, "Rents have [hit the roof].", "Rents have risen sharply."),
        (ROOF, "Rents [hit the roof] in May.", "Rents rose sharply in May."),
        (ROOF, "Rents may [hit the roof].", "Rents may rise sharply."),
        (BEANS, "[Spill the beans]!", "Reveal the secret!"),
        (BEANS, "WHO [SPILLED THE BEANS]?", "WHO REVEALED THE SECRET?"),
        (BEANS, "Then [the beans were spilled].", "Then the secret was revealed."),
        (BEANS, "He [spilled the political beans].", "He revealed the political secret."),
        (SHOTS, "I [call the shots].", "I am in charge."),
        (SHOTS, "They [called the shots].", "They were in charge."),
        (SHOTS, "She doesn't [call the shots].", "She isn't in charge."),
        (SHOTS, "Who is [calling the shots]?", "Who is in charge?"),
        (HANDS, "Cooks at the inn [had their hands full].", "Cooks at the inn were very busy."),
        (LIP, "She [bit her lip].", "She restrained herself."),
        (CLUE, "He [has no clue] why.", "He does not know why."),
        (EYE, "We [kept a close eye on] it.", "We closely watched it."),
        (KICK, "The loan [kick-started] trade.", "The loan stimulated trade."),
        (BRUNT, "Farms [bore the brunt] of it.", "Farms suffered most from it."),
        (WITNESS, "The ruins [bore witness to] it.", "The ruins testified to it."),
        (WAIT, "She [can't wait] to go.", "She is very eager to go."),
        (HERRING, "Two [red herrings] follow.", "Two distractions follow."),
        (CHANCE, "What a [golden opportunity]!", "What an excellent chance!"),
        (LIGHT, "We got the [green light].", "We got approval."),
        (MOON, "Ann was [over the moon].", "Ann was very happy."),
        (MOON, "Ann was absolutely [over the moon].", "Ann was absolutely happy."),
        (WAY, "Work is [under way].", "Work is in progress."),
        (WAY, "Work got [under way].", "Work got started."),
        (CLOCK, "He needs [around-the-clock] care.", "He needs continuous care."),
        (RADAR, "It [flew under the radar].", "It flew unnoticed."),
        (HEART, "[My heart sank].", "I felt dismayed."),
        (AXE, "Then [the axe fell].", "Then the cuts were made."),
        (ENOUGH, "Oh, [fair enough].", "Oh, that is reasonable."),
    ],
)
def test_the_plain_phrase_takes_the_idioms_form(entry, marked, plain):
    assert rewritten(entry, marked) == plain


@pytest.mark.parametrize(
    ("entry", "marked"),
    [
        (SHOTS, "Does she [call the shots]?"),
        (BEANS, "He [spilled the coalition beans]."),
        (WAIT, "[Can't wait] to go."),
        (FEATHERS, "It will [ruffle a few feathers]."),
        (BEANS, "It was one more [spill-the-beans] book."),
        (entry("step in the dark", "gamble", "noun"), "We are [stepping in the dark]."),
        (entry("in denial", "refusing to face facts", "adjective"), "He is [in blissful denial]."),
        (GUESS, "I will [keep guessing]."),
        (SCORE, "He has a [score to settle]."),
        (TRADE, "The mill is [out of business]."),
        (SQUARE, "We start from [square one]."),
        (SILENCE, "[The silence was deafening]."),
        (POINT, "It was a decisive [turning point]."),
        (HERRING, "We dined at the [Red Herring]."),
        (MOON, "It is an [over the moon]."),
        (WAY, "It is [under way] work."),
        (ENOUGH, "That is really [fair enough]."),
        (entry("red herring", None, None), "It is a [red herring]."),
        (entry("red herring", "distraction [?]", "noun"), "It is a [red herring]."),
    ],
)
def test_no_rewrite_is_better_than_a_broken_one(entry, marked):
    assert rewritten(entry, marked) is None


def test_an_entry_without_a_part_of_speech_is_inflected_too():
    assert rewritten(entry("boil the ocean", "attempt too much", None), "He [boils the ocean]") == (
        "He attempts too much"
    )


def test_a_remembered_plan_still_looks_at_its_neighbours():
    rewriter = Rewriter([HERRING, ROOF])
    uses = map(marked_use, ["It has [hit the roof]", "It [hit the roof]"])
    assert [rewriter.rewrite(1, use.text, use.start, use.end) for use in uses] == [
        "It has risen sharply",
        "It rose sharply",
    ]


def test_every_note_of_the_built_in_lexicon_can_be_read():
    phrases = [sense.plain for entry in load_lexicon() for sense in entry.senses if sense.plain]
    assert [plain for plain in phrases if parse_phrase(plain) is None] == []
