"""Reads a dictionary form into its words, each with a role and the slots before it."""

import re
from dataclasses import dataclass
from itertools import pairwise, product

from idiomspark.text.english import morphology
from idiomspark.text.english.wordclasses import is_content, word_class

MAX_WORDS = 40
MAX_WORDINGS = 32
_SOMEONE = {"someone", "somebody", "something", "sb", "sth"}
_POSSESSIVE = {"your", "his", "her", "its", "their", "ones", "someones"}
_MARKS = {",", "-", "—", "'", '"', "(", ":", "/", ".", "!", "?", ";"}
# After these, "to" belongs to the idiom and is not a dictionary's infinitive marker.
_FIXED_INFINITIVE = re.compile(
    r"to (say the|be (honest|fair|sure|frank)|tell the truth|put it|coin a|beat the band|die for"
    r"|name (but|a few)|top it|cap it|err is)"
)


@dataclass
class Word:
    """`determiner`, `has_object` and `comma` tell what the dictionary puts before the word."""

    text: str
    determiner: str = ""  # a word class: "a", "t" or "p"
    has_object: bool = False
    comma: bool = False
    verb: bool = False
    nominal: bool = False  # a noun, or a modifier of one

    @property
    def letter(self) -> str:
        return word_class(self.text)

    @property
    def content(self) -> bool:
        return is_content(self.text)


def expand(form: str) -> list[str]:
    """Spells out "(as) good as gold" and "beat about/around the bush"."""
    choices = []
    for part in re.findall(r"\([^()]*\)|[^\s()]+", form.replace("_", " ")):
        optional = part.startswith("(")
        options = (part[1:-1] if optional else part).split("/")
        choices.append([*filter(None, options), *([""] if optional else [])] or [""])
    wordings = (" ".join(filter(None, words)) for words in product(*choices))
    return [wording for wording, _ in zip(wordings, range(MAX_WORDINGS), strict=False)]


def parse(tokens: list[str]) -> list[Word]:
    """Raises ValueError, with the cause, for a form that cannot be matched."""
    if "@" in tokens:
        raise ValueError("'@' marks blanked text, which no match may cross")
    if any(word_class(a) == "X" and b not in _MARKS for a, b in pairwise(tokens)):
        raise ValueError("it runs over a sentence end, which no match may cross")
    words = _attach_slots(_without_infinitive_marker(tokens))
    if len(words) == 1 and words[0].determiner in ("a", "t"):  # "the works" needs its article
        words = [Word("the" if words[0].determiner == "t" else "a"), Word(words[0].text)]
    if len(words) < 2 and not any(word.content for word in words):
        raise ValueError("it has no content word to look for")
    if len(words) > MAX_WORDS:
        raise ValueError(f"it has more than {MAX_WORDS} words besides articles")
    _assign_roles(words)
    return words


def _without_infinitive_marker(tokens: list[str]) -> list[str]:
    infinitive = len(tokens) > 2 and tokens[0] == "to" and _is_base_verb(tokens[1])
    return tokens[1:] if infinitive and not _FIXED_INFINITIVE.match(" ".join(tokens)) else tokens


def _attach_slots(tokens: list[str]) -> list[Word]:
    words: list[Word] = []
    pending = Word("")
    skip = False
    for index, token in enumerate(tokens):
        following = tokens[index + 1] if index + 1 < len(tokens) else ""
        last = all(later in _MARKS for later in tokens[index + 1 :])
        if skip:
            skip = False
        elif token in _MARKS:
            pending.comma |= token not in ("-", "'", '"')
        elif (token in _SOMEONE or token == "one") and following == "'s":
            pending.determiner, skip = "p", True
        elif token in _SOMEONE and (words or not is_content(following) or _is_verb(following)):
            pending.has_object = True
        elif token in _POSSESSIVE and not last and _can_be_owned(following):
            pending.determiner = "p"
        elif word_class(token) in "at" and not last and not pending.determiner:
            pending.determiner = word_class(token)
        else:
            pending.text = token
            words.append(pending)
            pending = Word("")
    return words


def _can_be_owned(text: str) -> bool:
    return text == "back" or word_class(text) not in "atrzfu"


def _is_verb(text: str) -> bool:
    return word_class(text) in "bxg" or (is_content(text) and bool(morphology.lemmas(text, "verb")))


def _is_base_verb(text: str) -> bool:
    return _is_verb(text) and (text in morphology.table().rows["verb"] or text == "be")


def _assign_roles(words: list[Word]) -> None:
    for index, word in enumerate(words):
        word.verb = _opens_as_verb(words) if index == 0 else _continues_as_verb(words, index)
        word.nominal = not word.verb and (word.content or bool(word.determiner))


def _opens_as_verb(words: list[Word]) -> bool:
    first, second = words[0], words[min(1, len(words) - 1)]
    if first.determiner or len(words) == 1 or second.text == "'s":
        return False
    if first.letter in "bxg":
        return True
    if not first.content:
        return False
    takes_object = bool(second.determiner) or second.has_object or second.text == "it"
    if not _is_verb(first.text):  # a verb too new for the table
        return takes_object and first.letter == "N" and not second.comma
    if _is_base_verb(first.text):
        return True
    return first.letter in "EG" and len(words) > 2 and second.letter != "c"


def _continues_as_verb(words: list[Word], index: int) -> bool:
    word, previous = words[index], words[index - 1]
    if word.letter in "bx" and not word.determiner:
        return not word.text.endswith("ing")
    if word.text == "'s":
        return not previous.content or (
            index + 1 < len(words) and _opens_predicate(words[index + 1])
        )
    if word.determiner or word.letter == "G" or not _is_verb(word.text):
        return False
    if index == 1 and previous.text in ("have", "do"):
        return word.letter in "EV"
    if previous.letter == "c":
        return words[0].verb and _is_base_verb(word.text)
    if previous.letter in "iyxnwT" or previous.text == "never":
        is_subject = previous.text == "you" and index > 2  # "give as good as you get"
        return is_subject or not (words[0].verb and previous.letter == "y")
    if previous.content and not any(earlier.verb for earlier in words[:index]):
        # Subject and verb agree; the two nouns of a compound, "body blow", do not.
        subject = previous.letter in "NS" or bool(previous.determiner)
        plural = previous.letter == "S"
        return subject and (plural or (word.letter in "SVE" and not _is_base_verb(word.text)))
    return False


def _opens_predicate(word: Word) -> bool:
    return bool(word.determiner) or not word.content


def is_noun(words: list[Word], index: int) -> bool:
    """A word that may also be an adverb counts only before "on", as in "shed light on"."""
    word, following = words[index], [later.text for later in words[index + 1 : index + 2]]
    if word.letter == "A" and following == ["on"]:
        return bool(morphology.lemmas(word.text, "noun"))
    return word.letter in "NSJ"


def object_end(words: list[Word], start: int) -> int:
    """Where the noun phrase that begins at `start` ends; `start` if there is none."""
    end = start + (start + 2 < len(words) and words[start].text == "no")
    while end < len(words) and words[end].nominal and (end == start or not words[end].determiner):
        end += 1
    if end > start + 1 and words[end - 1].text.endswith("ed"):
        end -= 1  # a complement: "leave no stone unturned"
    if end > start and not words[start].determiner and not is_noun(words, end - 1):
        return start
    return end
