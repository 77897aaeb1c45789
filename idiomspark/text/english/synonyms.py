"""Words that speakers put in each other's place when they bend an idiom."""

from functools import cache

_NOUNS = """
    penny dime nickel cent, pound dollar buck quid, inch millimetre centimetre, mile kilometre,
    bucket pail, cake pudding pie, biscuit cookie, cup mug, pot pan saucepan, knife dagger blade,
    gun pistol rifle, axe hatchet, hammer sledgehammer mallet, spanner wrench, spade shovel,
    rope noose, string thread, leash tether, ship boat vessel, wagon cart, rail track,
    carpet rug mat, roof ceiling rafter, closet cupboard wardrobe, door gate, fence hedge,
    hat cap bonnet, shoe boot slipper, trousers pants breeches, coat cloak jacket, pocket wallet,
    purse wallet, stone rock pebble boulder, hill mountain, sea ocean, river stream creek,
    wood forest, storm tempest hurricane, fire flame blaze, fog mist haze, mud mire muck,
    hole pit, grave tomb, coffin casket, dog hound puppy, cat kitten, horse pony nag, pig hog,
    rabbit bunny hare, hen chicken, sheep lamb, snake serpent viper, rat rodent, bee wasp hornet,
    frog toad, monkey ape gorilla, stomach belly tummy gut, arse ass butt bum backside,
    tooth fang, claw talon, nose snout, mouth gob, head skull, devil demon, fool idiot,
    trumpet horn bugle, fiddle violin, flag banner, candle torch, dice die, tune melody
"""
_VERBS = """
    pull tug yank, throw toss fling hurl chuck, push shove nudge, jump leap hop,
    climb clamber scramble, hit smack whack, break shatter smash, cut slice chop slash,
    grab seize snatch grasp clutch, bite chew gnaw, eat swallow devour, burn scorch singe,
    shut slam, tear rip, stab prick, shake rattle, fall tumble topple, slip slide, sweep brush,
    pour heap, dig burrow, beat flog thrash, bang thump, shout scream yell, cry weep sob,
    walk tread tiptoe, crawl creep, steal pinch nick, hang dangle, twist wrench, stir whip,
    kill slay slaughter, ring clang, spill leak, sink drown, wave brandish, scratch scrape
"""


@cache
def _table(groups: str) -> dict[str, tuple[str, ...]]:
    table: dict[str, tuple[str, ...]] = {}
    for group in map(str.split, groups.split(",")):
        for word in group:
            table[word] = (*table.get(word, ()), *(other for other in group if other != word))
    return table


def near_synonyms(lemma: str, is_verb: bool) -> tuple[str, ...]:
    return _table(_VERBS if is_verb else _NOUNS).get(lemma, ())
