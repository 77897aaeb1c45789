"""The corpus formats. To add one, write a module with a `reader.Format`, and name it here."""

from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from idiomspark.corpus.reader import Format

# A file goes to the first whose sniffer knows it. Modules are named, not imported, so that the
# command line starts without NumPy and Arrow.
_REGISTERED = {
    "parquet": "parquet:FORMAT",
    "arrow": "arrow:FORMAT",
    "wet": "wet:FORMAT",
    "tei": "tei:FORMAT",
    "bnc_xml": "bnc:XML",
    "bnc_sgml": "bnc:SGML",
    "bnc2014": "bnc2014:FORMAT",
    "wiki": "wiki:FORMAT",
    "subtitles": "subtitles:FORMAT",
    "jsonl": "jsonl:FORMAT",
    "csv": "csv:FORMAT",
    "conllu": "conllu:FORMAT",
    "database": "database:FORMAT",
    "wlp": "wlp:FORMAT",
    "vertical": "vertical:FORMAT",
    "linear": "linear:FORMAT",
    "tagged": "tagged:FORMAT",
    "sentences": "sentences:FORMAT",
    "columns": "columns:FORMAT",
    "text": "text:FORMAT",
}
FORMATS = tuple(_REGISTERED)


@cache
def format_named(name: str) -> "Format":
    return resolve_name(f"{__name__}.{_REGISTERED[name]}")
