"""The words by which a rewrite tells what place an idiom has in its sentence."""

from idiomspark.text.english.morphology import Forms


def _words(text: str) -> Forms:
    return frozenset(text.split())


NEGATIONS = _words("not n't never")
DO = _words("do does did")
HAVE = _words("have has had having 've")
MODALS = _words("will would wo 'll can could ca cannot may might must shall should sha")
# What is left of a modal when "n't" is taken off.
FULL_MODALS = {"wo": "will", "ca": "can", "sha": "shall"}
CLITICS = _words("'s 've 'd 'm 're 'll")
# A bare infinitive follows these, directly or after an object.
BEFORE_INFINITIVE = _words(
    "to gonna wanna gotta please better let lets make makes made making help helps helped helping"
)
QUESTION_WORDS = _words("what why how when where who which")
LINKING_VERBS = _words(
    "be am is are was were been being 's 're 'm ai seem seems seemed seeming remain remains "
    "remained remaining stay stays stayed staying feel feels felt feeling look looks looked "
    "looking sound sounds sounded appear appears appeared become becomes became becoming prove "
    "proves proved keep keeps kept keeping leave leaves left leaving considered found"
)
GET = _words("get gets got getting gotten")
# These stand before the word that they strengthen: "extremely bored", not "bored extremely".
INTENSIFIERS = _words("extremely very utterly thoroughly")
DEGREE_WORDS = _words("very so too quite rather pretty more most less fairly extremely how bit")
# Adjectives whose adverb says the same of the action: "keep a close eye on", "watch closely".
MANNER_ADJECTIVES = _words(
    "close careful quick brief serious real full complete total slow sudden firm constant quiet "
    "sharp strong gentle clear proper direct immediate considerable significant great heavy severe "
    "steady rapid deep absolute utter substantial definite slight occasional usual regular"
)
# Words that only add force, and can be left out.
EMPHATIC_WORDS = _words("own very whole old good little right")
# What a speaker says before a clause.
OPENERS = _words("oh ah well yeah yes no so but and or like mm er erm um okay ok now then cos")
# Prepositions that usually belong to the word before them.
BOUND_PREPOSITIONS = _words("of")
