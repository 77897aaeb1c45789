"""Find idioms in text, and tell idiomatic uses from literal ones.

`classify` works on strings, without Spark. `classify_dataframe` works on a Spark DataFrame, such as
that of `read_corpus`, and `classify_corpus` runs the main job on files. `lookup` gives an
idiom's senses, and `suggest` gives idioms for plain words.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from idiomspark.errors import IdiomsparkError, UsageError

if TYPE_CHECKING:
    from idiomspark.api import Row, classify, classify_corpus, lookup, read_corpus, suggest
    from idiomspark.spark.dataframe import classify_dataframe

__version__ = "0.2.0"
__all__ = [
    "IdiomsparkError",
    "Row",
    "UsageError",
    "classify",
    "classify_corpus",
    "classify_dataframe",
    "lookup",
    "read_corpus",
    "suggest",
]
_HOMES = {
    "Row": "api",
    "classify": "api",
    "classify_corpus": "api",
    "classify_dataframe": "spark.dataframe",
    "lookup": "api",
    "read_corpus": "api",
    "suggest": "api",
}


def __getattr__(name: str) -> Any:
    """Imports on first use, so that a command loads only what it needs."""
    if name not in _HOMES:
        raise AttributeError(f"module 'idiomspark' has no attribute {name!r}")
    return getattr(import_module(f"idiomspark.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
