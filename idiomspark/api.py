"""The public functions."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from idiomspark.pipeline.engine import Row, load_engine


def classify(
    texts: str | Iterable[str | None],
    *,
    lexicon: str | Path | None = None,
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
    engine = load_engine(lexicon, model, method, paraphrases, encoder, idioms, kind)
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
    input: str | Path | Sequence[str | Path] = (), *, output: str | Path, **options: Any
) -> dict[str, Any]:
    """Runs the main job, and returns what it recorded in `run.json`, such as `counts`.

    The options are those of `idiomspark classify`, with underscores: `no_text=True`. A Spark
    context that is already running is used, and left running.
    """
    from idiomspark.jobs.classify import ClassifySettings, run

    given: dict[str, Any] = {"input": input, "output": output}
    return run(ClassifySettings(**given, **options)).run
