"""One letter for each word's class, so that a run of words can be judged by a regex.

Closed classes are listed here. Open ones come from the inflection table and are decided
without context, in favour of the reading that can stand inside a noun phrase. Stored models hold
the letters, so a word keeps the one it has.
"""

from functools import cache

from idiomspark.text.english import morphology

NOUN = "N"
PLURAL = "S"
ADJECTIVE = "J"
ADJECTIVE_OR_ADVERB = "A"
VERB = "V"  # and nothing else
PARTICIPLE = "E"
GERUND = "G"
INDEFINITE = "a"
DEFINITE = "t"
DEMONSTRATIVE = "d"
THAT = "T"
POSSESSIVE = "p"
HER = "h"
APOSTROPHE_S = "s"
QUANTIFIER = "q"
SUBJECT = "i"
OBJECT = "o"
PRONOUN = "y"
BE = "b"
AUXILIARY = "x"
GET = "g"
NEGATION = "n"
TO = "z"
OF = "f"
PREPOSITION = "r"
PARTICLE = "u"
AND = "c"
CONJUNCTION = "k"
RELATIVE = "w"
ADVERB = "R"
COMMA = "m"
HYPHEN = "D"
FILLER = "Q"
PUNCTUATION = "P"
BARRIER = "X"
UNKNOWN = NOUN

# A set of classes is a string of their letters.
NOUNS = NOUN + PLURAL
ADJECTIVES = ADJECTIVE + ADJECTIVE_OR_ADVERB
PARTICIPLES = PARTICIPLE + GERUND
OPEN_CLASSES = NOUNS + ADJECTIVES + PARTICIPLES + VERB
ARTICLES = INDEFINITE + DEFINITE
POSSESSIVES = POSSESSIVE + HER
DETERMINERS = ARTICLES + POSSESSIVES + DEMONSTRATIVE + QUANTIFIER
PREPOSITIONS = PREPOSITION + TO + OF
AUXILIARIES = BE + AUXILIARY
FUNCTION_VERBS = AUXILIARIES + GET
MARKS = COMMA + HYPHEN + PUNCTUATION + BARRIER

CLOSED = {
    INDEFINITE: "a an",
    DEFINITE: "the",
    DEMONSTRATIVE: "this these those",
    THAT: "that",
    POSSESSIVE: "my your his its our their whose thy yer",
    HER: "her",
    APOSTROPHE_S: "'s",
    QUANTIFIER: "some any no another every each much many more most few fewer several all both "
    "such other enough less own either neither one two three four five six seven eight nine "
    "ten",
    SUBJECT: "i he she we they there",
    OBJECT: "me him us them em myself yourself himself herself itself ourselves yourselves "
    "themselves oneself mine yours hers ours theirs",
    PRONOUN: "you it ya someone somebody something anyone anybody anything everyone everybody "
    "everything nobody nothing others",
    BE: "be am is are was were been being 're 'm ai",
    AUXILIARY: "have has had having 've 'd do does did will would wo 'll can could ca cannot "
    "may might must shall should sha ought",
    GET: "get gets got gotten getting",
    NEGATION: "not n't never",
    TO: "to",
    OF: "of",
    PREPOSITION: "about above across after against along among amongst around as at before "
    "behind below beneath beside between beyond by despite during except for from in inside "
    "into like near on onto outside per since than through throughout till toward towards "
    "under until upon via with within without",
    PARTICLE: "up down out off over away back",
    AND: "and or &",
    CONJUNCTION: "but nor if because although though unless whether while whilst when where why"
    " how what whereas whenever wherever whatever whichever whoever yes oh yeah",
    RELATIVE: "which who whom",
    ADVERB: "very so too quite rather just only even also now then still already always ever "
    "again almost soon often here yet well once sometimes perhaps maybe really somewhat today"
    " yesterday tomorrow tonight",
    COMMA: ",",
    HYPHEN: "-",
    FILLER: "\" ' er erm um uh",  # skipped wherever they stand
    PUNCTUATION: "( : ; / —",
    BARRIER: ". ! ? @",  # no match crosses these, nor the structural marks below
}
_STRUCTURAL = "\n\x1d\x1e\x1f"
CLOSED_CLASS = {word: letter for letter, words in CLOSED.items() for word in words.split()}
CLOSED_CLASS |= dict.fromkeys(_STRUCTURAL, BARRIER)
# The table also has these as nouns or adjectives, which they seldom are.
_MOSTLY_VERBS = (
    "go goes make makes take takes think thinks say give want keep look looks find comes saw "
    "felt fell broke try mean means let put needs"
)
# And these nouns it has as verbs alone.
_MISSING_NOUNS = "ace act advert bar dam dress log lounge nod pan pip remit skein stud template vet"


@cache
def word_classes() -> dict[str, str]:
    """The class of every word that is known. Later assignments override earlier ones."""
    rows, inflected = morphology.table()
    verbs = rows["verb"].values()
    adjectives = rows["adj"].keys() | inflected["adj"].keys()
    classes = dict.fromkeys([*rows["verb"], *inflected["verb"]], VERB)
    classes |= dict.fromkeys(rows["adv"], ADVERB)
    classes |= dict.fromkeys(adjectives, ADJECTIVE)
    participles = "/".join(c[1] + "/" + c[0] * (c[0].endswith("ed") or not c[1]) for c in verbs)
    classes |= dict.fromkeys(participles.split("/"), PARTICIPLE)
    classes |= dict.fromkeys(inflected["noun"], PLURAL)
    classes |= dict.fromkeys(rows["noun"].keys() - adjectives, NOUN)
    classes |= dict.fromkeys(rows["noun"].keys() & adjectives, ADJECTIVE)
    classes |= dict.fromkeys("/".join(cells[2] for cells in verbs).split("/"), GERUND)
    classes |= dict.fromkeys(rows["adv"].keys() & adjectives, ADJECTIVE_OR_ADVERB)
    classes |= dict.fromkeys(_MOSTLY_VERBS.split(), VERB)
    classes |= dict.fromkeys(_MISSING_NOUNS.split(), NOUN)
    classes |= {f"{noun}s": PLURAL for noun in _MISSING_NOUNS.split()}
    classes.pop("", None)
    return classes | CLOSED_CLASS


def word_class(word: str) -> str:
    return word_classes().get(word, UNKNOWN)


def is_content(word: str) -> bool:
    return word not in CLOSED_CLASS
