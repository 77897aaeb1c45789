"""Decides which words of a dictionary form are verbs, and which make up its noun phrases."""

from functools import cache

from idiomspark.text.english import morphology
from idiomspark.text.english import wordclasses as wc
from idiomspark.text.english.wordclasses import is_content, word_class

_BEFORE_A_VERB = wc.SUBJECT + wc.PRONOUN + wc.AUXILIARY + wc.NEGATION + wc.RELATIVE + wc.THAT
_FINITE = wc.PLURAL + wc.VERB + wc.PARTICIPLE  # "talks" has the class of a plural


class Word:
    """A word of a dictionary form, with what the dictionary puts before it."""

    __slots__ = (
        *("comma", "content", "determiner", "objects", "letter"),
        *("nominal", "owned_by_subject", "text", "verb"),
    )

    def __init__(
        self,
        text: str,
        determiner: str = "",  # the class of an article or a possessive
        owned_by_subject: bool = False,
        objects: int = 0,  # slots such as "someone"
        comma: bool = False,
    ) -> None:
        self.text, self.letter, self.content = text, word_class(text), is_content(text)
        self.determiner, self.owned_by_subject = determiner, owned_by_subject
        self.objects, self.comma = objects, comma
        self.verb = False
        self.nominal = False  # a noun, or a modifier of one

    @property
    def has_article(self) -> bool:
        return self.determiner in (wc.INDEFINITE, wc.DEFINITE)

    def respelled(self, text: str) -> "Word":
        """Another word in the same place and role."""
        word = Word(text, self.determiner, self.owned_by_subject, self.objects, self.comma)
        word.verb, word.nominal = self.verb, self.nominal
        return word


@cache
def is_verb(text: str) -> bool:
    if word_class(text) in wc.FUNCTION_VERBS:
        return True
    return is_content(text) and bool(morphology.lemmas(text, "verb"))


def is_base_verb(text: str) -> bool:
    return is_verb(text) and (text in morphology.table().rows["verb"] or text == "be")


def assign_roles(words: list[Word], never_a_verb: bool, may_be_a_verb: bool) -> None:
    """The flags say what the lexicon knows of the whole phrase; a bare list sets neither."""
    for index, word in enumerate(words):
        if index:
            word.verb = _continues_as_verb(words, index)
        elif len(words) == 1:
            word.verb = word.letter == wc.VERB or (may_be_a_verb and is_base_verb(word.text))
        elif may_be_a_verb and _is_an_unusual_verb(words):
            word.verb = True
        else:
            word.verb = _opens_as_verb(words) and not (never_a_verb and _is_compound(words))
        word.nominal = not word.verb and (word.content or bool(word.determiner))


def _is_an_unusual_verb(words: list[Word]) -> bool:
    """A noun or a particle at work as a verb: "wine and dine", "back someone into a corner"."""
    first, second = words[:2]
    is_paired = second.letter == wc.AND and len(words) == 3 and is_base_verb(words[2].text)
    can_be_one = first.letter in wc.NOUN + wc.PARTICLE and not first.determiner
    return can_be_one and (is_paired or bool(second.objects))


def _is_compound(words: list[Word]) -> bool:
    """ "Round table" and "hands down" open with no verb, but "slap on the back" can."""
    has_slot = any(word.determiner or word.objects for word in words[1:])
    return words[0].content and len(words) <= 3 and not has_slot


def _opens_as_verb(words: list[Word]) -> bool:
    first, second = words[:2]
    if first.determiner or second.text == "'s":
        return False
    if first.letter in wc.FUNCTION_VERBS:
        return True
    if not first.content:
        return False
    takes_object = bool(second.determiner or second.objects) or second.text == "it"
    if not is_verb(first.text):  # a verb too new for the table
        return takes_object and first.letter == wc.UNKNOWN and not second.comma
    if is_base_verb(first.text):
        return True
    return first.letter in wc.PARTICIPLES and len(words) > 2 and second.letter != wc.AND


def _continues_as_verb(words: list[Word], index: int) -> bool:
    word, previous = words[index], words[index - 1]
    if word.letter in wc.AUXILIARIES and not word.determiner:
        return not word.text.endswith("ing")
    if word.letter == wc.APOSTROPHE_S:
        return not previous.content or any(map(_opens_predicate, words[index + 1 : index + 2]))
    if word.determiner or word.letter == wc.GERUND or not is_verb(word.text):
        return False
    if index == 1 and previous.text in ("have", "do"):
        return word.letter in (wc.PARTICIPLE, wc.VERB)
    if word.objects and not previous.verb and word.letter == wc.PLURAL:
        return True  # "the ground someone walks on"
    if previous.letter == wc.AND:
        return words[0].verb and is_base_verb(word.text)
    if previous.letter in _BEFORE_A_VERB:
        is_subject = previous.text == "you" and index > 2  # "give as good as you get"
        return is_subject or not (words[0].verb and previous.letter == wc.PRONOUN)
    if previous.content and not any(earlier.verb for earlier in words[:index]):
        # Subject and verb agree; the two nouns of a compound, "body blow", do not.
        subject = previous.letter in wc.NOUNS or bool(previous.determiner)
        plural = previous.letter == wc.PLURAL
        if word.letter == wc.PLURAL and len(words) == index + 2 and _is_noun_or_verb(words[-1]):
            return False  # "alarm bells ring"
        return subject and (plural or (word.letter in _FINITE and not is_base_verb(word.text)))
    return False


def _is_noun_or_verb(word: Word) -> bool:
    return word.letter == wc.NOUN and not word.determiner and is_base_verb(word.text)


def _opens_predicate(word: Word) -> bool:
    return bool(word.determiner) or not word.content


def is_noun(words: list[Word], index: int) -> bool:
    """A word that may also be an adverb counts only before "on", as in "shed light on"."""
    word = words[index]
    if word.letter == wc.ADJECTIVE_OR_ADVERB and index + 1 < len(words):
        return words[index + 1].text == "on" and bool(morphology.lemmas(word.text, "noun"))
    return word.letter in wc.NOUNS or word.letter == wc.ADJECTIVE


def _is_complement(noun: Word, word: Word) -> bool:
    """ "leave no stone unturned", "wipe the slate clean"."""
    is_adverb = word.letter == wc.ADJECTIVE_OR_ADVERB and noun.letter in wc.NOUNS
    return is_adverb or word.text.endswith("ed")


def object_end(words: list[Word], start: int) -> int:
    """Where the noun phrase that begins at `start` ends; `start` if there is none."""
    end = start + (start + 2 < len(words) and words[start].text == "no")
    while end < len(words) and words[end].nominal and (end == start or not words[end].determiner):
        end += 1
    if end > start + 1 and _is_complement(words[end - 2], words[end - 1]):
        end -= 1
    if end > start and not words[start].determiner and not is_noun(words, end - 1):
        return start
    return end
