"""The words by which a rewrite tells what place an idiom has in its sentence."""

from idiomspark.text.english.morphology import Forms, table


def _words(text: str) -> Forms:
    return frozenset(text.split())


SUBJECTS = _words("i you he she it we they")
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
INTENSIFIERS = _words("extremely very utterly")
STRENGTHENERS = _words("very extremely completely utterly totally highly deeply")
DEGREE_WORDS = _words(
    "very too quite rather pretty more most less fairly extremely how bit completely totally "
    "absolutely utterly thoroughly"
)
# Inside an idiom these belong to the next word, and cannot go before its plain phrase.
UNMOVABLE_ADVERBS = DEGREE_WORDS | _words("so well ever")
# Adjectives whose adverb says the same of the action: "keep a close eye on", "watch closely".
MANNER_ADJECTIVES = _words(
    "close careful quick brief serious real full complete total slow sudden firm constant quiet "
    "sharp strong gentle clear proper direct immediate considerable significant great heavy severe "
    "steady rapid deep absolute utter substantial definite slight occasional usual regular"
)
# Words that only add force, and can be left out.
EMPHATIC_WORDS = _words("own whole old right")
# What a speaker says before a clause.
OPENERS = _words("oh ah well yeah yes no so but and or like mm er erm um okay ok now then cos")
# These tie what follows to the words before: "no way to tell", "good luck with that".
COMPLEMENT_OPENERS = _words("to of for with about on from at in as")
SAME_SHORTENED = _words("is 's are 're am 'm have 've will 'll not n't and & till until")
# Verbs that another wording may put before an idiom: "get out of line".
COMMON_VERBS = _words(
    "be get go come put take keep bring give make have set draw fall throw run hold stay leave pay "
    "fly slip hit reach search"
)
# The table has these as nouns too.
MOVING_VERBS = _words("run runs step steps move moves fall falls set sets hold holds work works go")
WITHOUT_PASSIVE = _words("be have get become lack")
PASSIVE_BE = _words("is are was were be been being")
AGREEING_VERBS = (("is", "are"), ("was", "were"), ("has", "have"))
SINGULAR_VERBS = _words("is was has does 's")
PLURAL_VERBS = _words("are were have do")
SINGULAR_DETERMINERS = _words("a an this another every each one")
PLURAL_DETERMINERS = _words("these those many few several two three four five both various")
# Longer ones before their beginnings.
DETERMINER_PHRASES = (
    "a bit of a",
    "a lot of",
    "much of a",
    "more of a",
    "such a",
    "quite a",
    "very little",
    "so much",
    "too much",
    "too many",
    "a few",
)
# A use's own adjective takes the place of these: "a big effect", not "a big great effect".
STRONG_ADJECTIVES = _words("great big huge large strong serious major")
MASS_NOUNS = _words(
    "advice approval attention chaos confusion courage criticism damage deception encouragement "
    "equipment evidence fairness flattery freedom fun gossip harm help ignorance information "
    "knowledge luck money news nonsense permission praise progress publicity reassurance "
    "recognition retaliation rubbish safety secrecy trouble wealth work bureaucracy"
)


def can_be_verb(word: str) -> bool:
    return word in table().rows["verb"]
