"""The public functions."""

import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from idiomspark.errors import UsageError
from idiomspark.pipeline.engine import Row, load_engine

if TYPE_CHECKING:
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
