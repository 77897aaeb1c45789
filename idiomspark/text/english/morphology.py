"""Inflections from LemmInflect's table, and British and American spellings from breame."""

import gzip
import re
import unicodedata
from collections import defaultdict
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

Forms = frozenset[str]


class Verb(NamedTuple):
    base: Forms
    past: Forms
    participle: Forms
    gerund: Forms
    third: Forms


def _forms(text: str) -> Forms:
    return frozenset(text.split())


BE = _forms("be am is are was were been being 's 're 'm ai")
# Auxiliaries have clitic and suppletive forms that the table lacks. "ca", "wo" and "ai" are
# what is left of "can't", "won't" and "ain't".
AUXILIARIES = (
    BE,
    _forms("have has had having 've 'd"),
    _forms("do does did doing done"),
    _forms("will would wo 'll 'd"),
    _forms("can could ca"),
    _forms("may might"),
    _forms("shall should sha"),
)
EXTRA_PLURALS = {"penny": "pence", "person": "people"}


class _Table(NamedTuple):
    rows: dict[str, dict[str, list[str]]]  # part of speech -> lemma -> the table's cells
    lemmas: dict[str, dict[str, list[str]]]  # part of speech -> inflected form -> lemmas


@cache
def table() -> _Table:
    # The file is read directly because importing LemmInflect imports spaCy where that is
    # installed, which takes seconds.
    spec = find_spec("lemminflect")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("idiomspark needs the lemminflect package")
    data = (Path(spec.origin).parent / "resources" / "infl_lu.csv.gz").read_bytes()
    result = _Table(defaultdict(dict), defaultdict(dict))
    for line in gzip.decompress(data).decode().splitlines():
        lemma, part, *cells = line.split(",")
        if lemma.islower():
            result.rows[part][lemma] = cells
            lemmas = result.lemmas[part]
            for form in "/".join(cells).split("/"):
                lemmas.setdefault(form, []).append(lemma)
    return result


def lemmas(word: str, part: str) -> list[str]:
    """The lemmas of `word` as a "noun", "verb", "adj" or "adv"; itself first, if it is one."""
    own = [word] if word in table().rows[part] else []
    return own + table().lemmas[part].get(word, [])


def lemma_of(word: str) -> str:
    """The shortest noun or verb that `word` inflects; failing that, `word` without a final s."""
    inflected = table().lemmas
    found = inflected["noun"].get(word, []) + inflected["verb"].get(word, [])
    return min(found, key=len, default=word.removesuffix("s"))


@cache
def verb(lemma: str) -> Verb:
    """The paradigm of a verb. One that the table lacks is taken to be regular."""
    is_short = re.fullmatch("[^aeiou]+[aeiou][bdgmnpt]", lemma)
    stem = lemma + lemma[-1] if is_short else lemma.removesuffix("e")
    regular = [f"{stem}ed", "", f"{stem}ing", _with_s(lemma)]
    cells = [*table().rows["verb"].get(lemma, regular), "", "", ""]
    past, participle, gerund, third = (_forms(cell.replace("/", " ")) for cell in cells[:4])
    # The table lists "spilled" as a past alone, though such variants serve as participles too.
    weak = {form for form in past if form.endswith("ed") or form == "got"}
    dropped_g = {form[:-1] for form in gerund if form[:-1] not in table().rows["noun"]}
    return Verb(frozenset([lemma]), past, (participle or past) | weak, gerund | dropped_g, third)


@cache
def verb_forms(word: str) -> Forms:
    for family in AUXILIARIES:
        if word in family and word[0] != "'":
            return family
    if word == "'s":
        return BE | AUXILIARIES[1]
    # "lay" and "found" are verbs in their own right, and then not forms of "lie" and "find".
    known = lemmas(word, "verb")
    paradigms = [verb(lemma) for lemma in ([word] if word in known or not known else known)]
    return frozenset([word]).union(*(forms for paradigm in paradigms for forms in paradigm))


@cache
def noun_forms(word: str) -> Forms:
    """Singular and plural."""
    forms = {word}
    for lemma in lemmas(word, "noun") or [word.removesuffix("s") if len(word) > 4 else word]:
        plurals = table().rows["noun"].get(lemma, [_with_s(lemma)])[0]
        forms |= {lemma, *plurals.split("/"), EXTRA_PLURALS.get(lemma, lemma)}
        if plurals == lemma and not lemma.endswith("s"):
            forms.add(_with_s(lemma))
    return frozenset(forms - {""})


@cache
def degree_forms(word: str) -> Forms:
    cells = table().rows["adj"].get(word, [])
    return frozenset([word]) | _forms(" ".join(cells).replace("/", " "))


@cache
def spellings(word: str) -> Forms:
    """The word in British and American spelling, and without its accents."""
    from breame.spelling import get_american_spelling, get_british_spelling

    if not word.isalpha():
        return frozenset([word])
    plain = "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
    return frozenset([word, plain, get_american_spelling(word), get_british_spelling(word)])


def _with_s(lemma: str) -> str:
    if lemma.endswith("y") and lemma[-2:-1] not in "aeiou":
        return f"{lemma[:-1]}ies"
    return f"{lemma}es" if lemma.endswith(("s", "x", "z", "ch", "sh")) else f"{lemma}s"
