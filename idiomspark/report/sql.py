"""Values as SQL. Whatever a user or a corpus wrote enters a query through `literal`."""

from collections.abc import Iterable

from idiomspark.storage.decoding import printable


def literal(text: str | None) -> str:
    if text is None:
        return "NULL"
    return "'" + printable(text).replace("'", "''").replace("\0", "' || chr(0) || '") + "'"


def literals(texts: Iterable[str | None]) -> str:
    return ", ".join(map(literal, texts))


def all_of(terms: Iterable[str]) -> str:
    return f"({' AND '.join(terms) or 'true'})"


def any_of(terms: Iterable[str]) -> str:
    return f"({' OR '.join(terms) or 'false'})"


def negated(term: str) -> str:
    """True where the term is false or null."""
    return f"({term} IS NOT TRUE)"
