"""What a user can say about how a corpus is read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from idiomspark.corpus.formats import FORMATS
from idiomspark.errors import UsageError
from idiomspark.storage.decoding import check_encoding
from idiomspark.storage.filesystems import StorageOptions

LINE_CHOICES = ("paragraphs", "wrapped")
ROLES = ("text", "id", "genre", "year")  # each is also its field's default name


@dataclass(frozen=True)
class ReadOptions:
    """The options of the main job with these names. None and "auto" leave it to each file."""

    format: str = "auto"
    text_field: str = "text"
    id_field: str = "id"
    genre_field: str = "genre"
    year_field: str = "year"
    exclude: tuple[str, ...] = ()
    storage: StorageOptions = field(default_factory=StorageOptions)
    keep_field: Sequence[str] = ()
    encoding: str | None = None
    lines: str | None = None

    def __post_init__(self) -> None:
        if self.format != "auto" and self.format not in FORMATS:
            raise UsageError(
                f"Unknown corpus format {self.format!r}. Use auto or one of: {', '.join(FORMATS)}."
            )
        if self.lines not in (None, *LINE_CHOICES):
            raise UsageError(f"--lines {self.lines}: use {' or '.join(LINE_CHOICES)}")
        if self.encoding:
            check_encoding(self.encoding)
        kept = [self.keep_field] if isinstance(self.keep_field, str) else self.keep_field
        object.__setattr__(self, "keep_field", tuple(kept))

    @cached_property
    def fields(self) -> tuple[str, ...]:
        """What is taken from a record: the fields of `ROLES`, and then the kept ones."""
        return self.text_field, self.id_field, self.genre_field, self.year_field, *self.keep_field

    @cached_property
    def named_fields(self) -> dict[str, str]:
        """The fields that the user named, each with the option that names it."""
        roles = zip(self.fields, ROLES, strict=False)
        named = {name: f"--{role}-field" for name, role in roles if name != role}
        return dict.fromkeys(self.keep_field, "--keep-field") | named
