"""From a use and its sense to the change that puts it in plain words.

What depends on the sense and the matched words alone is worked out once, as a draft. Each use then
costs a look at its neighbours.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from idiomspark.lexicon.entries import Entry, Sense
from idiomspark.paraphrase.plain.alignment import Reading, align, parse_wording
from idiomspark.paraphrase.plain.filling import Unfit
from idiomspark.paraphrase.plain.phrase import preposition_changes, without_notes
from idiomspark.paraphrase.plain.phrases import clause_draft, modifier_draft, noun_draft
from idiomspark.paraphrase.plain.verbs import verb_draft
from idiomspark.paraphrase.plain.words import Fit, capitalised, first_token, last_token
from idiomspark.records import Use
from idiomspark.text.english.inflecting import indefinite_article

_SEEN_BEFORE, _SEEN_AFTER = 48, 24  # characters
_MOST_DRAFTS = 200_000


class _Draft(Protocol):
    def fit(self, before: str, after: str) -> Fit | None: ...


class _Plan(NamedTuple):
    draft: _Draft
    prepositions: dict[str, str]
    has_capital: bool
    is_upper: bool
    opens_with_name: bool  # so its capital does not show that a sentence begins


class Rewriter:
    """Senses are numbered from 0 through all the entries, in order."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._senses = [(entry, sense) for entry in entries for sense in entry.senses]
        self._plans: dict[tuple[int, str], _Plan | None] = {}

    def rewrite(self, sense: int, sentence: str, start: int, end: int) -> str | None:
        """`sentence` with the idiom at `start:end` in plain words; None if that would read ill."""
        key = sense, sentence[start:end]
        try:
            plan = self._plans[key]
        except KeyError:
            if len(self._plans) >= _MOST_DRAFTS:
                self._plans.clear()
            plan = self._plans[key] = _plan(*self._senses[sense], key[1])
        if plan is None:
            return None
        before = sentence[max(start - _SEEN_BEFORE, 0) : start]
        after = sentence[end : end + _SEEN_AFTER]
        fit = plan.draft.fit(before, after)
        if fit is None:
            return None
        text, left, right = _finish(plan, fit, before, after)
        return f"{sentence[: start - left]}{text}{sentence[end + right :]}"

    def sentences(
        self, senses: Sequence[int], sentences: Sequence[str], uses: Sequence[Use]
    ) -> list[str | None]:
        """A number past the last sense stands for none, as on a literal row."""
        rewritten: list[str | None] = [None] * len(uses)
        for row, (sense, sentence, use) in enumerate(zip(senses, sentences, uses, strict=True)):
            if sense < len(self._senses):
                offset = sentence_start(use.text, sentence, use.start, use.end)
                if offset >= 0:
                    start, end = use.start - offset, use.end - offset
                    rewritten[row] = self.rewrite(sense, sentence, start, end)
        return rewritten


def sentence_start(context: str, sentence: str, start: int, end: int) -> int:
    """Where in a window the sentence of the match `start:end` begins; -1 if it is not there."""
    return context.find(sentence, max(end - len(sentence), 0), start + len(sentence))


def _finish(plan: _Plan, fit: Fit, before: str, after: str) -> Fit:
    """Mends the joins: the preposition after, the capitals, and "a" or "an" before."""
    text, left, right = fit
    if plan.prepositions and (following := first_token(after)) in plan.prepositions:
        right = after.lower().index(following) + len(following)
        text = f"{text} {plan.prepositions[following]}".rstrip()
    if plan.has_capital and not left:
        if plan.is_upper:
            text = text.upper()
        elif not plan.opens_with_name or not last_token(before).strip("\"“‘'("):
            text = capitalised(text)
    if before.endswith(("a ", "an ", "A ", "An ", "AN ")) and not left:
        written = before.split()[-1].lstrip("\"“‘'(")
        if written.lower() in ("a", "an"):
            article = written[0] + indefinite_article(text)[1:]
            text, left = f"{article.upper() if plan.is_upper else article} {text}", len(written) + 1
    return Fit(text, left, right)


def _plan(entry: Entry, sense: Sense, match: str) -> _Plan | None:
    if not sense.plain:
        return None
    wordings = (entry.idiom, *entry.alternatives)
    reading = align(wordings, match)
    if reading is None or _is_name(reading, wordings, match):
        return None
    try:
        draft = _draft(sense, reading, parse_wording(entry.idiom), match)
    except Unfit:
        return None
    is_name = any(w[0].isupper() and w.split()[0] == match.split()[0] for w in wordings)
    return _Plan(
        draft, preposition_changes(sense.plain), match[0].isupper(), match.isupper(), is_name
    )


def _is_name(reading: Reading, wordings: Sequence[str], match: str) -> bool:
    """Whether capitals that the idiom lacks show a name or a title: "the Black Sheep Trophy"."""
    capitals = [
        match[reading.starts[place] :][: len(reading.words[place])]
        for place in reading.places.values()
        if place and match[reading.starts[place]].isupper()
    ]
    return not match.isupper() and any(word not in " ".join(wordings) for word in capitals)


def _draft(sense: Sense, reading: Reading, idiom: tuple[str, ...], match: str) -> _Draft:
    plain, part = without_notes(sense.plain or "").split(), sense.part_of_speech
    if part == "verb":
        return verb_draft(plain, reading, idiom, match)
    if reading.lead:
        raise Unfit
    if part == "noun":
        return noun_draft(plain, reading, idiom)
    if part in ("adjective", "adverb", "preposition"):
        return modifier_draft(plain, reading, idiom, match, part)
    return clause_draft(plain, reading)
