"""`FIELD=PATTERN` as SQL."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from idiomspark.errors import UsageError
from idiomspark.records import IDIOMATIC, LITERAL
from idiomspark.report.database import Output
from idiomspark.report.fields import GENRE, IDIOM, Field, Fields
from idiomspark.report.names import find_idioms
from idiomspark.report.sql import any_of, literal, literals, negated

UNKNOWN = "none"  # stands for a missing value
_RANGE = re.compile(r"(\d{1,18})\s*(?:[-–:]|\.\.)\s*(\d{1,18})")
_WILDCARD = re.compile(r"(\*|\?|\[!?[\w-]+\])")
_NUMBERS = ("year", "decade", "sense")
_SHOWN_VALUES = 30


class Condition(NamedTuple):
    sql: str
    of_documents: bool = True


class Term(NamedTuple):
    """What the user typed, in its parts."""

    field: str
    pattern: str
    is_negated: bool = False

    @classmethod
    def parse(cls, text: str) -> "Term":
        found = re.fullmatch(r"\s*([^=]+?)\s*(!?)==?\s*(.+?)\s*", text, re.DOTALL)
        if not found:
            raise UsageError(f"{text!r} is not FIELD=PATTERN, such as 'genre=news*' or year!=2019")
        return cls(found[1], found[3], bool(found[2]))

    def __str__(self) -> str:
        return f"{self.field}{'!' * self.is_negated}={self.pattern}"


def conditions(fields: Fields, terms: Sequence[Term]) -> list[Condition]:
    """Patterns for one field are alternatives. Different fields must all hold."""
    patterns: dict[tuple[Field, bool], list[str]] = {}
    for term in terms:
        field = fields.find(term.field)
        found = _checked(fields.output, field, term.pattern)
        patterns.setdefault((field, term.is_negated), []).extend(found)
    return [
        Condition(negated(fits(f, given)) if is_negated else fits(f, given), f.of_documents)
        for (f, is_negated), given in patterns.items()
    ]


def is_pattern(text: str) -> bool:
    return bool(_WILDCARD.search(text) or _RANGE.fullmatch(text))


def fits(field: Field, patterns: Sequence[str]) -> str:
    """Whatever the case, the value is one of the patterns, or fits its wildcards or its range."""
    text = f"lower(({field.sql})::VARCHAR)"
    terms = [f"{text} IN ({', '.join(f'lower({literal(p)})' for p in patterns)})"]
    if UNKNOWN in map(str.lower, patterns):
        terms.append(f"({field.sql}) IS NULL")
    for found in filter(None, map(_RANGE.fullmatch, patterns)):
        terms.append(f"try_cast({field.sql} AS DOUBLE) BETWEEN {found[1]} AND {found[2]}")
    is_list = field.name == "variation"
    if wild := [pattern for pattern in patterns if is_list or _WILDCARD.search(pattern)]:
        either = "|".join(map(_regex, wild))
        regex = f"(?is)(.*,)?({either})(,.*)?" if is_list else f"(?is){either}"
        terms.append(f"regexp_full_match({text}, {literal(regex)})")
    return any_of(terms)


def _regex(pattern: str) -> str:
    pieces = _WILDCARD.split(pattern)
    wildcards = (
        {"*": ".*", "?": "."}.get(piece, piece.replace("!", "^")) for piece in pieces[1::2]
    )
    plain = (re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", piece) for piece in pieces[::2])
    regex = "".join(text + wild for text, wild in zip(plain, [*wildcards, ""], strict=True))
    try:
        return re.compile(regex).pattern
    except re.error as error:
        raise UsageError(f"{pattern!r} is not a pattern: {error.msg}") from None


def _checked(output: Output, field: Field, text: str) -> list[str]:
    """The alternatives in `text`. One that fits nothing is an error, if it may be a slip."""
    if "|" in text and _occurs(output, field, text):  # a title may hold a bar
        return [text]
    found: list[str] = []
    for pattern in map(str.strip, text.split("|")):
        if field == IDIOM and not is_pattern(pattern):
            found += find_idioms(output, [pattern])
            continue
        if field.name == "label":
            pattern = {"i": IDIOMATIC, "l": LITERAL}.get(pattern.lower(), pattern)
        if not (_is_possible(field, pattern) or _occurs(output, field, pattern)):
            raise no_such_value(output, field, pattern)
        found.append(pattern)
    return found


def _is_possible(field: Field, pattern: str) -> bool:
    """Whether the pattern fits a value that any output could have."""
    if pattern.lower() == UNKNOWN:
        return True
    if field.name in _NUMBERS:
        span = _RANGE.fullmatch(pattern)
        return int(span[1]) <= int(span[2]) if span else pattern.isdecimal()
    if field.name not in ("label", "sentiment", "variation"):
        return False
    from idiomspark.lexicon.entries import SENTIMENTS
    from idiomspark.matching.variation import NAMES

    values = {"label": (IDIOMATIC, LITERAL), "sentiment": SENTIMENTS}.get(field.name)
    return any(fnmatchcase(value, pattern.lower()) for value in values or ("canonical", *NAMES))


def _table(field: Field) -> str:
    return "documents" if field.of_documents else "occurrences"


def _occurs(output: Output, field: Field, pattern: str) -> bool:
    return bool(
        output.column(f"SELECT 1 FROM {_table(field)} WHERE {fits(field, [pattern])} LIMIT 1")
    )


def no_such_value(output: Output, field: Field, pattern: str) -> UsageError:
    values = output.column(
        f"SELECT DISTINCT {field.sql} FROM {_table(field)} ORDER BY 1 LIMIT {_SHOWN_VALUES + 1}"
    )
    shown = ", ".join(repr(UNKNOWN if v is None else v) for v in values[:_SHOWN_VALUES])
    more = f" and more (see `stats --by {field.name}`)" if len(values) > _SHOWN_VALUES else ""
    return UsageError(
        f"{output.location} has no {field.name} {pattern!r}; it has {shown or 'no documents'}"
        f"{more}. A * stands for any characters, and | parts alternatives"
    )


def in_genres(output: Output, patterns: Sequence[str]) -> Condition:
    """For `--genre`, where a genre's own name is never taken as a pattern."""
    known = output.column("SELECT DISTINCT genre FROM documents")
    chosen: list[str | None] = []
    for pattern in patterns:
        folded = pattern.casefold()
        found = [
            genre for genre in known if (UNKNOWN if genre is None else genre).casefold() == folded
        ]
        found = found or [g for g in known if g and fnmatchcase(g.casefold(), folded)]
        if not found:
            raise no_such_value(output, GENRE, pattern)
        chosen += found
    return Condition(
        any_of([f"genre IN ({literals(chosen)})", *["genre IS NULL"] * (None in chosen)])
    )


def in_years(spans: Sequence[tuple[int, int] | None]) -> Condition:
    terms = (
        f"year BETWEEN {span[0]:d} AND {span[1]:d}" if span else "year IS NULL" for span in spans
    )
    return Condition(any_of(terms))
