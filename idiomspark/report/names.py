"""Which of the outputs' idioms a typed name stands for."""

import difflib
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from idiomspark.errors import UsageError
from idiomspark.report.database import Output, Run

if TYPE_CHECKING:
    from idiomspark.lexicon.entries import Entry, Lexicon


def find_idioms(output: Output, names: Sequence[str]) -> list[str]:
    """The outputs' spelling of each name. An idiom that was looked for in vain is no mistake."""
    if not names:
        return []
    present = sorted(output.column("SELECT DISTINCT idiom FROM occurrences"))
    found = ([name] if name in present else _spellings(output, name, present) for name in names)
    return list(dict.fromkeys(idiom for spellings in found for idiom in spellings))


def find_entry(output: Output, name: str) -> "Entry | None":
    return next(filter(None, (sought(run).find(name) for run in output.runs)), None)


def sought(run: Run) -> "Lexicon":
    """The entries that a run looked for, as far as that is known now."""
    from idiomspark.lexicon.entries import Lexicon
    from idiomspark.lexicon.files import load_lexicon

    settings = run.settings
    added = list(filter(os.path.isfile, settings.get("add_lexicon") or ()))
    if settings.get("lexicon") and not os.path.isfile(settings["lexicon"]):
        return Lexicon(())
    try:
        entries = load_lexicon(settings.get("lexicon"), added)
        return entries.restrict(settings.get("idiom") or (), settings.get("kind"))
    except UsageError:  # the lexicon has changed since
        return Lexicon(())


def _spellings(output: Output, name: str, present: list[str]) -> list[str]:
    from idiomspark.lexicon.entries import NameIndex

    # The whole lexicon goes first, so that an absent idiom is not taken for a similar one.
    if entry := find_entry(output, name):
        # An earlier lexicon may have had several entries for these wordings.
        if twins := [form for form in (entry.idiom, *entry.alternatives) if form in present]:
            return twins
        _warn_if_lexicon_changed(output, entry.idiom)
        return [entry.idiom]
    if found := NameIndex(present).find(name):
        return [found]
    plain = name.lower().replace("_", " ")
    near = difflib.get_close_matches(plain, present, 3, 0.7)
    near = near or [idiom for idiom in present if f" {plain} " in f" {idiom.lower()} "][:8]
    hint = f"did you mean {' or '.join(map(repr, near))}? " if near else ""
    raise UsageError(
        f"{output.location} has no idiom {name!r}; {hint}`idiomspark stats` lists those that it "
        "has. A name of several words needs quotes"
    )


def _warn_if_lexicon_changed(output: Output, idiom: str) -> None:
    for run in output.runs:
        if run.lexicon != sought(run).fingerprint:
            output.warn(f"{run.location} was made with another lexicon, which may lack {idiom!r}")
