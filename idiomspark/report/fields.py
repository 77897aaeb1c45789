"""The fields that uses are filtered and grouped by."""

import difflib
import re
from collections.abc import Sequence
from typing import NamedTuple

from idiomspark.errors import UsageError
from idiomspark.report.database import Output
from idiomspark.report.sql import literal


class Field(NamedTuple):
    name: str  # heads its column in a result
    sql: str
    of_documents: bool = False  # then both tables have it, and each value has a size in words

    @property
    def column(self) -> str:
        """The name in SQL."""
        return '"' + self.name.replace('"', '""') + '"'


IDIOM = Field("idiom", "idiom")
GENRE = Field("genre", "genre", True)
YEAR = Field("year", "year", True)
OUTPUT = Field("output", "output", True)
FORM = Field("form", "lower(match_text)")
# "W newsp brdsht nat: arts" is in "W newsp", "W non ac:medicine" in "W non ac", "MAG:Sci" in "MAG".
_GENRE_START = r"(?i)^(?:[ws][ _])?(?:non[ _-])?[\pL\pN]+"
GENRE_GROUP = Field(
    "genre_group", f"coalesce(nullif(regexp_extract(genre, '{_GENRE_START}'), ''), genre)", True
)
_OF_USES = ("label", "variation", "sense", "meaning", "sentiment", "method", "plain")
BUILT_IN = {
    field.name: field
    for field in (
        *(IDIOM, FORM, *(Field(name, name) for name in _OF_USES)),
        *(GENRE, GENRE_GROUP, YEAR, Field("decade", "year // 10 * 10", True), OUTPUT),
        *(Field(name, name, True) for name in ("source", "doc_id")),
    )
}
IN_TIME = ("year", "decade")
_METADATA = "metadata."
# Columns of results. A key of `metadata` with such a name keeps its prefix.
RESERVED = re.compile(
    r"(?i)uses|idiomatic|literal|documents?|words|(idiomatic_)?per_million|share(_low|_high)?"
    r"|dispersion|(focus|reference|largest)_.*|log_(ratio.*|likelihood)|p_(value|adjusted)|total"
    r"|left|match(_.*)?|right|score|paragraph|(sentence|occurrence)(_id)?|context|metadata"
    r"|use|definition|text|start|end|predicted|section|item|log_dice|significant"
)


def folded(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().lower())


class Fields:
    """Finds a field by its name: a built-in one, a user's grouping, or a key of `metadata`."""

    def __init__(self, output: Output) -> None:
        self.output = output
        self.groupings: dict[str, Field] = {}

    def names(self) -> list[str]:
        keys = (self._of_metadata(key).name for key in self.output.metadata_keys)
        return [*BUILT_IN, "document", *self.groupings, *keys]

    def get(self, name: str) -> Field | None:
        key = "doc_id" if folded(name) == "document" else folded(name)
        if field := BUILT_IN.get(key) or self.groupings.get(key):
            return field
        bare, keys = name.removeprefix(_METADATA), self.output.metadata_keys
        found = [bare] if bare in keys else [key for key in keys if folded(key) == folded(bare)]
        return self._of_metadata(found[0]) if found else None

    def find(self, name: str) -> Field:
        if (field := self.get(name)) is None:
            near = difflib.get_close_matches(folded(name), self.names(), 1)
            hint = f"; did you mean {near[0]!r}?" if near else "."
            raise UsageError(
                f"{self.output.location} has no field {name!r}{hint} "
                f"Its fields are {', '.join(self.names())}"
            )
        if field in (FORM, BUILT_IN["plain"]):
            self.output.require_text(f"`{field.name}`")
        if field.name in ("sense", "meaning", "sentiment", "plain"):
            self._check_recent(field.name)
        return field

    def find_all(self, names: Sequence[str]) -> list[Field]:
        """To group by. Since two files may use one id, `document` is `source` with `doc_id`."""
        spelled = (("source", "doc_id") if folded(n) == "document" else (n,) for n in names)
        return list(dict.fromkeys(self.find(name) for parts in spelled for name in parts))

    def _of_metadata(self, key: str) -> Field:
        taken = folded(key) in BUILT_IN.keys() | self.groupings.keys() or RESERVED.fullmatch(key)
        return Field(_METADATA + key if taken else key, f"metadata[{literal(key)}]", True)

    def _check_recent(self, column: str) -> None:
        old = " and ".join(r.location for r in self.output.runs if "sense" not in r.columns)
        message = f"{old} was written by a release without `{column}`"
        if not self.output.has("sense"):
            raise UsageError(f"{message}; `classify --reclassify` adds it")
        if old:
            self.output.warn(f"{message}, which is `none` there")


def selected(fields: Sequence[Field]) -> str:
    """For a SELECT list. It ends in a comma, unless it is empty."""
    return "".join(f"{field.sql} AS {field.column}, " for field in fields)


def listed(fields: Sequence[Field], table: str = "") -> str:
    """As `selected`, for the columns that it made."""
    return "".join(f"{table}{table and '.'}{field.column}, " for field in fields)


def strata(fields: Sequence[Field]) -> list[Field]:
    return [field for field in fields if field.of_documents]
