"""A matcher for callers who may have only a sentence, and should not wait for the whole lexicon."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from idiomspark.lexicon.entries import Lexicon
from idiomspark.matching.compiling import Wording, compile_patterns, wordings_of
from idiomspark.matching.inflections import inflect
from idiomspark.matching.matcher import Matcher
from idiomspark.matching.matches import Matches
from idiomspark.matching.swaps import MOST_WORDS_WITHOUT_A_FREE_SWAP
from idiomspark.text.english import grammar, morphology
from idiomspark.text.english.morphology import degree_forms, noun_forms, verb_forms
from idiomspark.text.english.synonyms import near_synonyms
from idiomspark.text.english.wordclasses import CLOSED_CLASS
from idiomspark.text.tokens import Tokens, split_words

_SMALL_LEXICON = 500  # entries; so few are compiled at once
# Past either, compiling everything is the quicker way.
_SMALL_TEXT = 1500  # tokens
_SMALL_TEXTS = 10
_NEVER_REQUIRED = grammar.OBJECT_SLOTS | grammar.OWNER_SLOTS | CLOSED_CLASS.keys() | {"round"}


class OnDemandMatcher:
    """Finds what `Matcher` finds. For a small text it compiles only the wordings that could occur.

    Entries from a user's file are always compiled, so that a faulty one is named at once.
    """

    def __init__(self, lexicon: Lexicon) -> None:
        self.idioms = [entry.idiom for entry in lexicon]
        self._lexicon = lexicon
        self._small_texts = 0
        own = [entry for entry in lexicon if entry.line is not None]
        self._whole = Matcher(lexicon) if len(lexicon) - len(own) < _SMALL_LEXICON else None
        if self._whole is None:
            compile_patterns(Lexicon(own, lexicon.source), wordings_of(own))

    def find(self, data: bytes, tokens: Tokens) -> Matches:
        self._small_texts += 1
        if self._whole or len(tokens) > _SMALL_TEXT or self._small_texts > _SMALL_TEXTS:
            return self.whole().find(data, tokens)
        words = set(tokens.words())
        return Matcher(self._lexicon, self.wordings_for(words), words).find(data, tokens)

    def whole(self) -> Matcher:
        self._whole = self._whole or Matcher(self._lexicon)
        return self._whole

    def __getstate__(self) -> dict[str, Any]:
        """What goes to the executors is compiled once, here."""
        return {"idioms": self.idioms, "_whole": self.whole(), "_small_texts": 0}

    @cached_property
    def _wordings(self) -> list[tuple[Wording, list[str]]]:
        wordings = wordings_of(self._lexicon)
        return list(zip(wordings, split_words(w.text for w in wordings), strict=True))

    def wordings_for(self, words: Iterable[str]) -> list[Wording]:
        """At least those that a text with these words can hold, and never none."""
        stems = stems_of(words)
        distinct = {word for _, tokens in self._wordings for word in tokens}
        absent = {word for word in distinct if not may_occur(word, stems)}
        return [
            wording
            for number, (wording, tokens) in enumerate(self._wordings)
            if absent.isdisjoint(tokens)
            or _lacks_only_a_swapped_word(tokens, absent)
            or self._lexicon[wording.entry].line is not None
            or number == 0
        ]


def _lacks_only_a_swapped_word(tokens: Sequence[str], absent: set[str]) -> bool:
    return len(tokens) > MOST_WORDS_WITHOUT_A_FREE_SWAP and sum(t in absent for t in tokens) == 1


def stems_of(words: Iterable[str]) -> set[str]:
    """The first letters of every dictionary word that one of these can be a form of."""
    spellings = {spelling for word in words for spelling in morphology.spellings(word)}
    lemmas = spellings | {word.removesuffix("s") for word in spellings}
    lemmas |= {f"{word}g" for word in spellings if word.endswith("in")}
    parts = ("noun", "verb", "adj")
    lemmas |= {lemma for w in lemmas for part in parts for lemma in morphology.lemmas(w, part)}
    lemmas |= {lemma for lemma, plural in morphology.EXTRA_PLURALS.items() if plural in lemmas}
    nouns = {form for lemma in lemmas for form in noun_forms(lemma)}
    lemmas |= {other for word in nouns for other in near_synonyms(word, is_verb=False)} | {
        other for word in lemmas for other in near_synonyms(word, is_verb=True)
    }
    forms = {f for lemma in lemmas for f in inflect(lemma, verb_forms, noun_forms, degree_forms)}
    return {form[:length] for form in forms for length in (2, 3)}


def may_occur(word: str, stems: set[str]) -> bool:
    """Regular inflection changes at most the last letter, so three letters or two are kept."""
    stem = word[:3] if len(word) > 3 else word[:2]
    return stem in stems or word in _NEVER_REQUIRED or len(word) < 3 or not word.isascii()
