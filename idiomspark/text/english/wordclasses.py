"""One letter for each word's class, so that a run of words can be judged by a regex.

Closed classes are listed here. Open ones come from the inflection table and are decided
without context, in favour of the reading that can stand inside a noun phrase:

    N noun, or unknown    S plural noun    J adjective    A adjective or adverb    R adverb
    V verb and nothing else    E past participle    G -ing form
"""

from functools import cache

from idiomspark.text.english import morphology

CLOSED = {
    "a": "a an",
    "t": "the",
    "d": "this these those",
    "T": "that",
    "p": "my your his its our their whose thy yer",
    "h": "her",
    "s": "'s",
    "q": "some any no another every each much many more most few fewer several all both such "
    "other enough less own either neither one two three four five six seven eight nine ten",
    "i": "i he she we they there",
    "o": "me him us them em myself yourself himself herself itself ourselves yourselves "
    "themselves oneself mine yours hers ours theirs",
    "y": "you it ya someone somebody something anyone anybody anything everyone everybody "
    "everything nobody nothing others",
    "b": "be am is are was were been being 're 'm ai",
    "x": "have has had having 've 'd do does did will would wo 'll can could ca cannot may might "
    "must shall should sha ought",
    "g": "get gets got gotten getting",
    "n": "not n't never",
    "z": "to",
    "f": "of",
    "r": "about above across after against along among amongst around as at before behind below "
    "beneath beside between beyond by despite during except for from in inside into like near "
    "on onto outside per since than through throughout till toward towards under until upon "
    "via with within without",
    "u": "up down out off over away back",
    "c": "and or &",
    "k": "but nor if because although though unless whether while whilst when where why how "
    "what whereas whenever wherever whatever whichever whoever yes oh yeah",
    "w": "which who whom",
    "R": "very so too quite rather just only even also now then still already always ever "
    "again almost soon often here yet well once sometimes perhaps maybe really somewhat "
    "today yesterday tomorrow tonight",
    "m": ",",
    "D": "-",
    "Q": "\" ' er erm um uh",  # skipped wherever they stand
    "P": "( : ; / —",
    "X": ". ! ? @",  # no match crosses these, nor the structural marks below
}
_STRUCTURAL = "\n\x1d\x1e\x1f"
CLOSED_CLASS = {word: letter for letter, words in CLOSED.items() for word in words.split()}
CLOSED_CLASS |= dict.fromkeys(_STRUCTURAL, "X")
# The table also has these as nouns or adjectives, which they seldom are.
_MOSTLY_VERBS = (
    "go goes make makes take takes think thinks say give want keep look looks find comes saw "
    "felt fell broke try mean means let put needs"
)
# And these nouns it has as verbs alone.
_MISSING_NOUNS = "ace act advert bar dam dress log lounge nod pan pip remit skein stud template vet"
UNKNOWN = "N"


@cache
def word_classes() -> dict[str, str]:
    """The class of every word that is known. Later assignments override earlier ones."""
    rows, inflected = morphology.table()
    verbs = rows["verb"].values()
    adjectives = rows["adj"].keys() | inflected["adj"].keys()
    classes = dict.fromkeys([*rows["verb"], *inflected["verb"]], "V")
    classes |= dict.fromkeys(rows["adv"], "R")
    classes |= dict.fromkeys(adjectives, "J")
    participles = "/".join(c[1] + "/" + c[0] * (c[0].endswith("ed") or not c[1]) for c in verbs)
    classes |= dict.fromkeys(participles.split("/"), "E")
    classes |= dict.fromkeys(inflected["noun"], "S")
    classes |= dict.fromkeys(rows["noun"].keys() - adjectives, "N")
    classes |= dict.fromkeys(rows["noun"].keys() & adjectives, "J")
    classes |= dict.fromkeys("/".join(cells[2] for cells in verbs).split("/"), "G")
    classes |= dict.fromkeys(rows["adv"].keys() & adjectives, "A")
    classes |= dict.fromkeys(_MOSTLY_VERBS.split(), "V")
    classes |= dict.fromkeys(_MISSING_NOUNS.split(), "N")
    classes |= {f"{noun}s": "S" for noun in _MISSING_NOUNS.split()}
    classes.pop("", None)
    return classes | CLOSED_CLASS


def word_class(word: str) -> str:
    return word_classes().get(word, UNKNOWN)


def is_content(word: str) -> bool:
    return word not in CLOSED_CLASS
