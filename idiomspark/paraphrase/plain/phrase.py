"""A sense's plain phrase as the lexicon writes it: "suffer most [of>from]"."""

import re

_NOTE = re.compile(r"\s*\[(\w+)>(\w*)\]")


def without_notes(plain: str) -> str:
    return _NOTE.sub("", plain)


def preposition_changes(plain: str) -> dict[str, str]:
    """What a preposition after the idiom becomes; "" if it is dropped."""
    return dict(_NOTE.findall(plain))
