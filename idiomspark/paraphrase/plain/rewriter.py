"""From a use and its sense to its sentence in plain words.

What depends on the sense and the matched words alone is planned once. Each use then costs a look
at its neighbours.
"""

from collections.abc import Sequence

from idiomspark.lexicon.entries import Entry
from idiomspark.paraphrase.plain.plans import Plan, plan_for
from idiomspark.paraphrase.plain.words import EDGE, capitalised, governor, reach_back, tokens_of
from idiomspark.text.english.inflecting import indefinite_article

LEAST_SCORE = 0.7  # a use that scores less is too often literal to be rewritten
_SEEN_BEFORE, _SEEN_AFTER = 48, 24  # characters
_MOST_PLANS = 60_000
_SENTENCE_OPENERS = frozenset([EDGE, *"\"“‘'(.!?"])


class Rewriter:
    """Senses are numbered from 0 through all the entries, in order."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._senses = [(entry, sense) for entry in entries for sense in entry.senses]
        self._plans: dict[tuple[int, str], Plan | None] = {}

    def rewrite(self, sense: int, sentence: str, start: int, end: int) -> str | None:
        """`sentence` with the idiom at `start:end` in plain words; None if that would read ill."""
        key = sense, sentence[start:end]
        try:
            plan = self._plans[key]
        except KeyError:
            if len(self._plans) >= _MOST_PLANS:
                self._plans.clear()
            plan = self._plans[key] = plan_for(*self._senses[sense], key[1])
        return plan and _carry_out(plan, sentence, start + plan.kept_start, end - plan.kept_end)


def sentence_start(context: str, sentence: str, start: int, end: int) -> int:
    """Where in a window the sentence of the match `start:end` begins; -1 if it is not there."""
    return context.find(sentence, max(end - len(sentence), 0), start + len(sentence))


def _carry_out(plan: Plan, sentence: str, start: int, end: int) -> str | None:
    before = sentence[start - _SEEN_BEFORE if start > _SEEN_BEFORE else 0 : start]
    after = sentence[end : end + _SEEN_AFTER]
    left, right = before.rsplit(None, 1), after.split(None, 1)
    previous = tokens_of(left[-1])[-1] if left else EDGE
    following = tokens_of(right[0])[0] if right else EDGE
    draft = None if following in plan.refused else plan.draft
    for wanted_before, wanted_after, other in plan.choices:
        if (wanted_after is None or wanted_after.hold(following)) and (
            wanted_before is None
            or wanted_before.hold(previous)
            or wanted_before.hold(governor(before, previous))
        ):
            draft = other
            break
    fit = draft.fit(before, previous, following) if draft else None
    if fit is None:
        return None
    text, reach = fit
    if following in plan.swaps_after:
        end += len(after) - len(after.lstrip()) + len(following)
        text = f"{text} {plan.swaps_after[following]}".rstrip()
    if plan.has_capital and not reach:
        is_opening = not plan.opens_with_name or previous in _SENTENCE_OPENERS
        text = capitalised(text) if is_opening else text
    if not reach and previous in plan.swaps_before:
        reach = reach_back(before, previous)
        text = f"{plan.swaps_before[previous]} {text}".lstrip()
    elif not reach and previous in ("a", "an") and previous != indefinite_article(text):
        reach = reach_back(before, previous)
        text = f"{indefinite_article(text)} {text}"
    if reach and before[-reach].isupper():
        text = capitalised(text)
    return f"{sentence[: start - reach]}{text.upper() if plan.is_upper else text}{sentence[end:]}"
