"""What training and evaluating share: labels, and the word vectors that go with them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from idiomspark.jobs.locations import local_copy
from idiomspark.jobs.settings import JobSettings
from idiomspark.labels.files import LabelSet, read_labels
from idiomspark.lexicon.entries import Lexicon
from idiomspark.text.tokens import split_words
from idiomspark.vectors.files import MAX_WORDS, load_vectors
from idiomspark.vectors.table import Vectors

_SHOWN_SKIPPED = 5


@dataclass(frozen=True, kw_only=True)
class LabelledSettings(JobSettings):
    labels: Sequence[str] = ()
    method: Sequence[str] = ()
    extend: str | None = None
    vectors: str | None = None
    max_words: int = MAX_WORDS
    lexicon: str | None = None
    add_lexicon: Sequence[str] = ()
    encoder: str | None = None
    encoding: str | None = None  # of the labels
    bnc: str | None = None
    min_confidence: float = 0.0


def labels_from(
    settings: LabelledSettings, lexicon: Lexicon, splits: Sequence[str] = ()
) -> LabelSet:
    paths = [local_copy(path, settings) for path in settings.labels]
    least = settings.min_confidence
    return read_labels(
        paths, lexicon, splits, bnc=settings.bnc, min_confidence=least, encoding=settings.encoding
    )


def vectors_for(settings: LabelledSettings, texts: Iterable[str]) -> Vectors:
    """`--vectors`, cut to `--max-words` and the words of `texts`."""
    return load_vectors(
        local_copy(settings.vectors, settings),
        keep={word for words in split_words(texts) for word in words},
        max_words=settings.max_words,
    )


def skipped_warnings(skipped: Sequence[str]) -> list[str]:
    shown = "".join(f"\n  {line}" for line in skipped[:_SHOWN_SKIPPED])
    warning = f"{len(skipped):,} row(s) were left out; run.json lists them all:{shown}"
    return [warning] if skipped else []
