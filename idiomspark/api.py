"""The public functions."""

import warnings
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from idiomspark.errors import UsageError
from idiomspark.lexicon.files import load_lexicon
from idiomspark.paraphrase.table import load_paraphrases
from idiomspark.pipeline.engine import Row, load_engine
from idiomspark.pipeline.resources import file_stamps

if TYPE_CHECKING:
    from idiomspark.pipeline.dictionary import Dictionary, EntryRecord, Suggestion
    from idiomspark.spark.corpus import DataFrame, SparkSession


def classify(
    texts: str | Iterable[str | None],
    *,
    lexicon: str | Path | None = None,
    add_lexicon: str | Path | Sequence[str | Path] = (),
    model: str | Path | None = None,
    method: str | None = None,
    paraphrases: str | Path | None = None,
    encoder: str | None = None,
    idioms: Sequence[str] = (),
    kind: str | None = None,
) -> list[Row]:
    """Finds and classifies every use of an idiom, without Spark.

    >>> [(row["idiom"], row["label"]) for row in classify(["Sales hit the roof."])]
    [('hit the roof', 'idiomatic')]

    Each text is one document; None and NaN are skipped. The keywords are the options of the main
    job with those names, and `idioms` is its `--idiom`. The first call loads the lexicon and the
    model, and later calls reuse them. Raises `IdiomsparkError` if one cannot be used.
    """
    engine = load_engine(lexicon, model, method, paraphrases, encoder, idioms, kind, add_lexicon)
    checked = map(_checked, [texts] if isinstance(texts, str | bytes) else texts)
    return [
        {"text_index": number, **row}  # type: ignore[typeddict-item]
        for numbers, table in engine.tables(checked)
        for number, row in zip(numbers, table.to_pylist(), strict=True)
    ]


def _checked(text: object) -> str | bytes | None:
    if isinstance(text, str | bytes):
        return text
    if text is None or str(text) in ("nan", "<NA>"):  # how pandas marks a missing text
        return None
    raise TypeError(f"classify takes strings, not {type(text).__name__}")


def lookup(
    name: str,
    *,
    lexicon: str | Path | None = None,
    add_lexicon: str | Path | Sequence[str | Path] = (),
    paraphrases: str | Path | None = None,
) -> "EntryRecord | None":
    """The entry of that name or wording, or None. Its `senses` are commonest first.

    >>> [sense["plain"] for sense in lookup("hit the roof")["senses"]]
    ['get very angry', 'rise sharply']
    """
    dictionary = _dictionary(lexicon, add_lexicon, paraphrases)
    named = dictionary.named(_string(name, "lookup"))
    return dictionary.record(named[0].idiom) if len(named) == 1 else None


def suggest(
    text: str,
    top: int = 10,
    *,
    lexicon: str | Path | None = None,
    add_lexicon: str | Path | Sequence[str | Path] = (),
    method: str | None = None,
    encoder: str | None = None,
) -> list["Suggestion"]:
    """Idioms that say what a plain phrase or sentence says, best first.

    >>> suggest("very tired", 1)[0]["idiom"]
    'dog tired'

    `method` is "fast", for word vectors alone, or "best", which adds the encoder and is the default
    where that is installed.
    """
    if top < 1:
        raise UsageError(f"top is {top}; give 1 or more")
    dictionary = _dictionary(lexicon, add_lexicon, None)
    return dictionary.suggest(_string(text, "suggest"), top, method, encoder)


def _string(value: object, function: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{function} takes a string, not {type(value).__name__}")
    return value


def _dictionary(
    lexicon: str | Path | None,
    add_lexicon: str | Path | Sequence[str | Path],
    paraphrases: str | Path | None,
) -> "Dictionary":
    added = (add_lexicon,) if isinstance(add_lexicon, str | Path) else tuple(add_lexicon)
    return _kept_dictionary(file_stamps(lexicon, paraphrases, *added), lexicon, added, paraphrases)


@lru_cache(maxsize=4)
def _kept_dictionary(
    stamps: tuple, lexicon: str | Path | None, added: tuple, paraphrases: str | Path | None
) -> "Dictionary":
    from idiomspark.pipeline.dictionary import Dictionary

    return Dictionary(load_lexicon(lexicon, added), load_paraphrases(paraphrases))


def classify_corpus(
    input: str | Path | Iterable[str | Path] | None = None,
    output: str | Path | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Runs the main job, and returns the output's `run.json`, with its `counts` and `files`.

    The options are those of `idiomspark classify`, with underscores: `no_text=True`. A Spark
    context that is already running is used, and left running. Raises `UsageError` for a wrong
    call, and `IdiomsparkError` if the job fails.
    """
    from idiomspark.jobs.classify import ClassifySettings, run

    if "idioms" in options:  # as the other functions call it
        options["idiom"] = options.pop("idioms")
    settings = ClassifySettings.from_keywords({"input": input, "output": output, **options})
    if input is not None and not settings.input:  # it would be taken for the sample corpus
        raise UsageError("input is an empty list. Name a file, a folder or a glob")
    finished = run(settings)
    for warning in finished.warnings:
        warnings.warn(warning, stacklevel=2)
    return finished.run


def read_corpus(
    spark: "SparkSession",
    paths: str | Path | Iterable[str | Path],
    *,
    rejects: bool = False,
    **options: Any,
) -> "DataFrame":
    """A lazy DataFrame of documents: `doc_id`, `source`, `genre`, `year`, `metadata` and `text`.

    Keep its last column, `_idiomspark`, and `classify_dataframe` gives the main job's rows. With
    `rejects=True`, it has the files and records that cannot be read instead. The options are the
    main job's for reading, such as `text_field`, `exclude` and `strict`.
    """
    from idiomspark.jobs.read_corpus import run

    return run(spark, {**options, "input": paths}, rejects)
