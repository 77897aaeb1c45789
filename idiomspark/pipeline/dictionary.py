"""The lexicon as a dictionary: an idiom's entry by its name, and idioms by their meaning."""

import warnings
from functools import cached_property, lru_cache
from itertools import chain
from typing import TypedDict

from idiomspark.encoder.hub import has_extra
from idiomspark.errors import IdiomsparkError, UsageError
from idiomspark.lexicon.entries import Entry, Lexicon
from idiomspark.lexicon.files import load_lexicon
from idiomspark.paraphrase.encoding import SentenceEncoder
from idiomspark.paraphrase.search import Found, SenseIndex
from idiomspark.paraphrase.table import ParaphraseTable
from idiomspark.pipeline.glossary import Glossary, Paraphrase
from idiomspark.text.english.wordclasses import is_content
from idiomspark.text.tokens import split_words
from idiomspark.vectors.files import load_vectors

SUGGEST_METHODS = ("fast", "best")
_MOST_NAMESAKES = 3


class SenseRecord(TypedDict):
    sense: int
    definition: str
    plain: str | None
    part_of_speech: str | None
    sentiment: str | None
    paraphrases: list[Paraphrase]


class EntryRecord(TypedDict):
    """`definition` and `paraphrases` are those of all the senses together."""

    idiom: str
    definition: str | None
    alternatives: list[str]
    paraphrases: list[Paraphrase]
    senses: list[SenseRecord]


class Suggestion(TypedDict):
    idiom: str
    sense: int | None
    meaning: str | None
    score: float


class Dictionary:
    def __init__(self, lexicon: Lexicon, table: ParaphraseTable) -> None:
        self.lexicon = lexicon
        self._glossary = Glossary.of(lexicon, table, load_lexicon())

    def named(self, name: str) -> list[Entry]:
        """The entry of that name, else the few whose only content words are the name's."""
        if entry := self.lexicon.find(name):
            return [entry]
        asked, *names = split_words([name, *(entry.idiom for entry in self.lexicon)])
        content = list(filter(is_content, asked))
        namesakes = [
            entry
            for entry, words in zip(self.lexicon, names, strict=True)
            if set(asked) <= set(words) and content == list(filter(is_content, words))
        ]
        return namesakes if len(asked) > 1 and len(namesakes) <= _MOST_NAMESAKES else []

    def record(self, idiom: str) -> EntryRecord:
        entry = self._glossary.entries[idiom]
        lists = self._glossary.paraphrases(self._glossary.rows(entry)).to_pylist()
        senses = [
            SenseRecord(
                sense=number,
                definition=sense.definition,
                plain=sense.plain_words or None,
                part_of_speech=sense.part_of_speech,
                sentiment=sense.sentiment,
                paraphrases=lists[number - 1],
            )
            for number, sense in enumerate(entry.senses, 1)
        ]
        together: dict[str, Paraphrase] = {}
        for other in sorted(chain(*lists), key=lambda other: -other["score"]):
            together.setdefault(other["idiom"], other)
        return EntryRecord(
            idiom=idiom,
            definition=entry.definition,
            alternatives=list(entry.alternatives),
            paraphrases=list(together.values()),
            senses=senses,
        )

    def suggest(
        self, text: str, top: int, method: str | None = None, encoder: str | None = None
    ) -> list[Suggestion]:
        if method not in (None, *SUGGEST_METHODS):
            raise UsageError(f"{method} is not a way to suggest; choose fast or best")
        wanted = method == "best" or (not method and (encoder or has_extra("encoder")))
        opened = _encoder(encoder, required=bool(method or encoder)) if wanted else None
        found = self._index.search(text, top, opened)
        return list(map(_suggestion, found))

    @cached_property
    def _index(self) -> SenseIndex:
        return SenseIndex(Lexicon(self._glossary.entries.values()), load_vectors())


def _suggestion(found: Found) -> Suggestion:
    entry, number, score = found
    meaning = entry.senses[number - 1].definition if number else None
    return Suggestion(idiom=entry.idiom, sense=number, meaning=meaning, score=score)


@lru_cache(maxsize=2)
def _encoder(name: str | None, required: bool) -> SentenceEncoder | None:
    """A search that did not ask for it does without one that cannot be had, as when offline."""
    try:
        return SentenceEncoder(name)
    except IdiomsparkError as error:
        if required:
            raise
        warnings.warn(f"{error}. Word vectors were used alone", stacklevel=4)
        return None
