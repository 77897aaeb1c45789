"""What a run says about its reading, from counts that its tasks add up."""

from collections.abc import Mapping
from typing import Any

from idiomspark.corpus.formats import FORMATS
from idiomspark.corpus.options import ReadOptions

NOT_UTF8 = "texts not in UTF-8"
TAGGED_FIELDS = "files with a tagged text field"
UNREAD_DATES = "unread dates"
UNWRAPPED = "unwrapped texts"
RUNNING_TEXTS = "running texts"  # those to which --lines applies
_REJECTED = "rejected as "


def files_key(format_name: str) -> str:
    return f"files of {format_name}"


def words_key(format_name: str) -> str:
    return f"words of {format_name}"


def field_key(name: str) -> str:
    return f"records with {name}"


def reject_key(reason: str) -> str:
    return _REJECTED + reason.partition(":")[0]


def summarise(counts: Mapping[str, int], options: ReadOptions) -> dict[str, Any]:
    """The `reading` part of `run.json`."""
    return {
        "formats": {
            name: {"files": counts[files_key(name)], "words": counts.get(words_key(name), 0)}
            for name in FORMATS
            if counts.get(files_key(name))
        },
        "skipped": {
            key.removeprefix(_REJECTED): count
            for key, count in sorted(counts.items())
            if key.startswith(_REJECTED)
        },
        "unwrapped": counts.get(UNWRAPPED, 0),
        "warnings": _warnings(counts, options),
    }


def _warnings(counts: Mapping[str, int], options: ReadOptions) -> list[str]:
    warnings = [
        f"{option} {name} did nothing: no record has a value in that field"
        for name, option in options.named_fields.items()
        if not counts.get(field_key(name))
    ]
    if options.lines and not counts.get(RUNNING_TEXTS):
        warnings.append("--lines did nothing: the input has no plain text and no text field")
    if dates := counts.get(UNREAD_DATES):
        warnings.append(
            f"the year of {dates:,} text(s) is null, as their {options.year_field!r} is no date "
            "that can be read; write it as 2019, 2019-03-15 or Unix time, or see --year-field"
        )
    if files := counts.get(TAGGED_FIELDS):
        warnings.append(
            f"in {files:,} file(s) the field {options.text_field!r} starts with part-of-speech "
            "tags, which count as words and hide idioms; name a plain field with --text-field"
        )
    if texts := counts.get(NOT_UTF8):
        warnings.append(
            f"{texts:,} text(s) are not UTF-8, and were read as Windows-1252; if that is wrong, "
            "name the encoding with --encoding"
        )
    return warnings
