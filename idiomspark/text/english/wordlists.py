"""Words that say little about a definition's meaning, and words that turn it round."""

from collections.abc import Sequence

from idiomspark.text.english.wordclasses import CLOSED_CLASS

_LIGHT = frozenset(
    "extremely completely totally utterly entirely absolutely highly greatly indeed especially "
    "usually generally person people thing things become becomes became becoming idiom idiomatic "
    "idiomatically expression phrase means meaning mean used said say says describe describes "
    "described etc s".split()
)
NEGATIONS = frozenset(
    "not no never without nothing nobody none neither nor cannot unable unwilling hardly barely "
    "scarcely lack lacks lacking refuse refuses refusing avoid avoids avoiding".split()
)
# Each is one end of a scale, a slash, and the other end.
SCALES = (
    "good well excellent better best improve improvement / bad badly worse worst worsen terrible",
    "happy happiness pleased glad cheerful joy delighted / sad sadness depressed miserable gloomy",
    "easy simple effortless ease / difficult hard difficulty complicated",
    "fast quick rapid speed swift hurry / slow",
    "big large huge enormous / small tiny",
    "many much lot plenty abundant more most / few little scarce less least fewer",
    "long lengthy / short brief",
    "high tall / low",
    "heavy / light",
    "fat overweight / thin skinny",
    "hot warm / cold",
    "wet / dry",
    "loud noisy / quiet silent",
    "clean / dirty",
    "full / empty hungry",
    "near close nearby / far distant remote",
    "old elderly / young new modern",
    "early / late",
    "before / after",
    "past / future",
    "first start begin beginning / last end finish stop final",
    "continue persist / stop quit abandon",
    "always often frequently common usual ordinary / rarely seldom rare occasionally",
    "permanent forever / temporary",
    "sudden / gradual",
    "arrive enter stay remain / leave depart",
    "rise increase raise grow / fall decrease reduce decline",
    "forward advance / backward backwards retreat",
    "inside indoors / outside outdoors",
    "above / below",
    "top / bottom",
    "open / shut",
    "present / absent",
    "together unite / apart alone separate",
    "rich wealthy wealth / poor poverty",
    "expensive costly dear / cheap",
    "profit gain / loss debt",
    "buy / sell",
    "lend / borrow",
    "save / spend waste",
    "give / receive",
    "generous / stingy miserly selfish",
    "valuable precious / worthless",
    "important significant major / trivial minor",
    "succeed success successful / fail failure",
    "win winner victory / lose loser",
    "keep gain regain / lose",
    "strong strength strengthen powerful / weak weakness weaken",
    "healthy health / ill illness sick unwell",
    "alive live survive / dead die death",
    "awake wake / asleep sleep",
    "energetic lively / tired exhausted",
    "drunk / sober",
    "busy active / idle lazy",
    "safe safety secure / danger dangerous risk risky",
    "brave courage courageous bold / afraid frightened scared fear coward cowardly timid",
    "calm relaxed relax patient / angry anger furious nervous anxious worried tense panic",
    "optimistic hope / pessimistic despair",
    "interesting exciting interested / boring dull bored",
    "proud arrogant / humble modest ashamed",
    "clever intelligent smart wise sensible / stupid foolish silly fool",
    "sane / crazy mad",
    "beautiful attractive / ugly",
    "kind gentle lenient / cruel harsh severe strict",
    "polite / rude",
    "friend friendly ally / enemy hostile",
    "love enjoy / hate dislike",
    "praise admire / criticise criticize criticism blame",
    "reward / punish punishment",
    "help support encourage / hinder oppose obstruct",
    "agree agreement / argue argument quarrel",
    "peace / war fight",
    "attack / defend protect",
    "accept admit / reject deny",
    "allow permit / forbid prevent ban",
    "obey / defy rebel",
    "include / exclude",
    "hire / dismiss",
    "lead leader / follow follower",
    "create build repair / destroy ruin",
    "solve / cause",
    "remember / forget",
    "notice attention / ignore overlook",
    "reveal disclose expose / hide conceal keep",
    "public openly publicly / private secretly privately",
    "true truth correct right accurate / false wrong mistaken",
    "real genuine / fake",
    "innocent / guilty",
    "deliberate intentional / accidental",
    "certain sure / doubt doubtful",
    "clear obvious / vague obscure confusing",
    "exact precise / approximate roughly",
    "same similar alike identical equal / different opposite",
    "whole fully / partly partial",
    "man male husband boy / woman female wife girl",
    "day morning / night evening",
)


def is_light(word: str) -> bool:
    return word in _LIGHT or word in CLOSED_CLASS


def is_negated(words: Sequence[str]) -> bool:
    return not NEGATIONS.isdisjoint(words)
