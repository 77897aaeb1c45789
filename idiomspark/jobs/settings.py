"""The settings that several jobs share. A field has the name of its command-line option."""

import difflib
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple, Self

from idiomspark.corpus import ReadOptions, StorageOptions
from idiomspark.errors import UsageError

BUILTIN = "builtin"  # stands for the built-in model where an option takes a model's folder
_UNRECORDED = ("config", "conf")  # Spark properties may hold secrets


class Finished(NamedTuple):
    """What a job returns."""

    output: str
    run: dict[str, Any]  # what the job put in `run.json`
    warnings: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class JobSettings:
    output: str | None = None
    overwrite: bool = False
    config: str | None = None  # the file that the settings came from
    master: str | None = None
    conf: Sequence[str] = ()  # Spark properties, as KEY=VALUE
    s3_endpoint: str | None = None
    s3_region: str | None = None

    def __post_init__(self) -> None:
        """From Python, a path may be a `Path`, and one value may stand for a list of one."""
        for field in fields(self):
            value = getattr(self, field.name)
            if field.default == ():
                several = [value] if isinstance(value, str | os.PathLike) else value or ()
                value = tuple(map(os.fspath, several))
            elif isinstance(value, os.PathLike):
                value = os.fspath(value)
            object.__setattr__(self, field.name, value)

    @classmethod
    def from_keywords(
        cls, keywords: Mapping[str, Any], without: Sequence[str] = ("config",)
    ) -> Self:
        """For a call from Python, which no argument parser has checked. None is "not given"."""
        defaults = {field.name: field.default for field in fields(cls) if field.name not in without}
        for name in sorted(keywords.keys() - defaults.keys()):
            close = difflib.get_close_matches(name, defaults, n=1) if name not in without else []
            hint = f"Did you mean {close[0]}?" if close else f"There are: {', '.join(defaults)}"
            raise UsageError(f"there is no option {name}. {hint}")
        given = {name: value for name, value in keywords.items() if value is not None}
        if isinstance(given.get("conf"), Mapping):
            given["conf"] = [f"{key}={value}" for key, value in given["conf"].items()]
        return cls(**{name: _checked(name, given[name], defaults[name]) for name in given})

    @property
    def storage(self) -> StorageOptions:
        return StorageOptions(self.s3_endpoint, self.s3_region)

    @property
    def spark_properties(self) -> dict[str, str]:
        properties = {}
        for pair in self.conf:
            key, equals, properties[key] = pair.partition("=")
            if not equals:
                raise UsageError(f"--conf {pair}: write KEY=VALUE")
        return properties | ({"spark.master": self.master} if self.master else {})

    def recorded(self) -> dict[str, Any]:
        """As `run.json` has them: an option that was not given is null."""
        kept = {name: value for name, value in vars(self).items() if name not in _UNRECORDED}
        return {name: None if value == () else value for name, value in kept.items()}


@dataclass(frozen=True, kw_only=True)
class CorpusSettings(JobSettings):
    """For the jobs that read a corpus."""

    input: Sequence[str] = ()
    exclude: Sequence[str] = ()
    format: str = "auto"
    text_field: str = "text"
    id_field: str = "id"
    genre_field: str = "genre"
    year_field: str = "year"
    keep_field: Sequence[str] = ()
    encoding: str | None = None
    lines: str | None = None
    strict: bool = False

    @property
    def reading(self) -> ReadOptions:
        return ReadOptions(**{f.name: getattr(self, f.name) for f in fields(ReadOptions)})


def _checked(name: str, value: Any, default: object) -> Any:
    """An option takes values of its default's kind."""
    if isinstance(default, bool):
        fits, wanted = isinstance(value, bool), "True or False"
    elif isinstance(default, int):
        fits, wanted = type(value) is int and value > 0, "a whole number above zero"
    elif default == ():
        value = (
            list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
        )
        fits = all(isinstance(item, str | os.PathLike) for item in value)
        wanted = "a string or path, or a list of them"
    else:
        fits, wanted = isinstance(value, str | os.PathLike), "a string or path"
    if not fits:
        raise UsageError(f"{name} takes {wanted}, not {value!r}")
    return value
