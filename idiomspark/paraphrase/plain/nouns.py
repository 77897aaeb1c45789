"""Noun idioms: the plain phrase takes the idiom's number, determiner and adjectives."""

from dataclasses import dataclass

from idiomspark.paraphrase.plain.alignment import ARTICLE, OWNER, Reading
from idiomspark.paraphrase.plain.filling import fill_slots
from idiomspark.paraphrase.plain.noun_phrases import head_noun, in_plural, modify_noun_phrase
from idiomspark.paraphrase.plain.words import ARTICLES, Fit, Unfit, class_of, reach_back
from idiomspark.text.english import syntax
from idiomspark.text.english import wordclasses as classes
from idiomspark.text.english.inflecting import is_plural

_OPEN_NOUN_PHRASE = classes.ARTICLES + classes.POSSESSIVE
_INSIDE_NOUN_PHRASE = _OPEN_NOUN_PHRASE + classes.ADJECTIVE


@dataclass(slots=True)
class NounDraft:
    text: str
    refused_before: frozenset[str]  # words that show another number than the plain phrase has
    refused_after: frozenset[str]
    refused_classes: str  # of the next word, which the idiom would be describing
    has_determiner: bool
    is_mass: bool

    def fit(self, before: str, previous: str, following: str) -> Fit | None:
        if previous in self.refused_before or following in self.refused_after:
            return None
        if class_of(following) in self.refused_classes:
            return None
        if self.has_determiner and class_of(previous) in _INSIDE_NOUN_PHRASE:
            return None
        if self.is_mass and previous in ("a", "an") and class_of(following) not in classes.NOUNS:
            return Fit(self.text, reach_back(before, previous))
        return Fit(self.text)


def noun_draft(
    plain: list[str], reading: Reading, idiom: tuple[str, ...], match: str, is_stated: bool
) -> NounDraft:
    if reading.modifiers and "of" in idiom:  # which of its nouns do they describe?
        raise Unfit
    first = reading.word_for(0) or ""
    if first != reading.wording[0] and first.endswith(("ing", "ed")):
        raise Unfit  # "stepping in the right direction"
    words = _with_determiner(fill_slots(plain, reading, idiom), reading, idiom)
    head = head_noun(reading.wording)
    was_plural = is_plural(reading.word_for(head) or reading.wording[head])
    if was_plural != is_plural(idiom[head_noun(idiom)]) and not is_stated:
        if was_plural:
            words = in_plural(words)
        elif is_plural(words[head_noun(words)]):
            raise Unfit
    words = modify_noun_phrase(words, reading)
    noun = words[head_noun(words)]
    many = is_plural(noun)
    refused_before = syntax.SINGULAR_DETERMINERS if many else syntax.PLURAL_DETERMINERS
    refused_before = refused_before if many != was_plural and not is_stated else frozenset()
    # "a decisive decisive moment", "a most drastic measure"
    refused_before |= {words[0], "a", "an"} if words[0] in ("most", "best") else {words[0]}
    refused_before |= {"very", "pretty", "fairly"}  # "pretty bad news"
    refused_after = syntax.SINGULAR_VERBS if many else syntax.PLURAL_VERBS
    refused_classes = classes.NOUNS if many or len(words) > 1 else ""
    if "-" in match:
        refused_classes += classes.ADJECTIVES + classes.GERUND * (len(words) > 1)
    if is_stated or words[-1] == "of":
        refused_classes = ""
    return NounDraft(
        " ".join(words),
        refused_before,
        refused_after if many != was_plural else frozenset(),
        refused_classes,
        has_determiner=class_of(words[0]) in _OPEN_NOUN_PHRASE,
        is_mass=noun in syntax.MASS_NOUNS,
    )


def _with_determiner(words: list[str], reading: Reading, idiom: tuple[str, ...]) -> list[str]:
    """The phrase opens with a determiner only if the match does."""
    opening, has_article = reading.words[0], words[0] in ARTICLES
    if reading.wording[0] == OWNER and reading.owner and reading.owner not in words:
        return [reading.owner, *words[has_article:]]
    if class_of(opening) not in classes.DETERMINERS:
        return words[has_article:] if idiom[0] == ARTICLE else words
    if opening in ARTICLES and idiom[0] != ARTICLE and not has_article:
        return [opening, *words]
    return words
