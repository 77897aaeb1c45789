"""What a user can say about how a corpus is read."""

from dataclasses import dataclass, field
from functools import cached_property

from idiomspark.errors import UsageError
from idiomspark.storage.filesystems import StorageOptions

FORMATS = (
    "bnc_xml",
    "bnc_sgml",
    "bnc2014",
    "linear",
    "wlp",
    "database",
    "vertical",
    "conllu",
    "jsonl",
    "csv",
    "parquet",
    "text",
)


@dataclass(frozen=True)
class ReadOptions:
    """The format, and the fields of JSONL, CSV and Parquet records."""

    format: str = "auto"
    text_field: str = "text"
    id_field: str = "id"
    genre_field: str = "genre"
    year_field: str = "year"
    storage: StorageOptions = field(default_factory=StorageOptions)

    def __post_init__(self) -> None:
        if self.format != "auto" and self.format not in FORMATS:
            raise UsageError(
                f"Unknown corpus format {self.format!r}. Use auto or one of: {', '.join(FORMATS)}."
            )

    @cached_property
    def fields(self) -> tuple[str, str, str, str]:
        return self.text_field, self.id_field, self.genre_field, self.year_field

    @cached_property
    def dotted(self) -> bool:
        """Whether a field may be a path into nested JSON."""
        return any("." in name for name in self.fields)
