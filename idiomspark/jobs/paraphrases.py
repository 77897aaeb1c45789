"""Builds a paraphrase table from a lexicon's definitions."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from idiomspark.encoder.base import require_extra
from idiomspark.errors import UsageError
from idiomspark.jobs.locations import lexicon_at, local_copy, open_destination
from idiomspark.jobs.settings import Finished, JobSettings
from idiomspark.labels.pair_files import Pair, read_splits
from idiomspark.lexicon.entries import Lexicon
from idiomspark.paraphrase.build import definitions_of, refit, write_table
from idiomspark.paraphrase.definitions import words_of
from idiomspark.paraphrase.methods import (
    ALPHA_METHODS,
    DEFAULT_METHOD,
    DEFAULT_TOP,
    builtin_settings,
)
from idiomspark.paraphrase.methods.idiomsim import with_alpha
from idiomspark.paraphrase.similarity import MethodContext, Settings
from idiomspark.paraphrase.table import JOB
from idiomspark.records import Definition
from idiomspark.spark.context import spark_context, spark_map
from idiomspark.vectors.files import load_vectors
from idiomspark.vectors.table import Vectors

_SHOWN_UNDEFINED = 5


@dataclass(frozen=True, kw_only=True)
class ParaphrasesSettings(JobSettings):
    lexicon: str | None = None
    add_lexicon: Sequence[str] = ()
    method: str = DEFAULT_METHOD
    vectors: str | None = None
    top: int = DEFAULT_TOP
    threshold: float | None = None
    alpha: float | None = None
    encoder: str | None = None
    pairs: Sequence[str] = ()


def run(settings: ParaphrasesSettings) -> Finished:
    started = time.monotonic()
    warnings: list[str] = []
    _check(settings, warnings)
    if settings.method == "best":
        require_extra()
    read = [settings.lexicon, *settings.add_lexicon, settings.vectors, *settings.pairs]
    destination = open_destination(settings, read)
    lexicon = lexicon_at(settings.lexicon, settings.add_lexicon, settings)
    definitions = definitions_of(lexicon).definitions
    pairs = _development_pairs(settings, lexicon, warnings)
    vectors = _vectors(settings, [*definitions, *(side for p in pairs for side in p[:2])], warnings)
    with (
        destination.draft(JOB) as draft,
        spark_context(JOB, settings.spark_properties) as spark,
    ):
        context = MethodContext(vectors, settings.encoder, spark_map(spark))
        fitted = _fitted(settings, pairs, definitions, context)
        draft.run["settings"] = settings.recorded()
        draft.run |= write_table(
            draft.folder, lexicon, settings.method, fitted, settings.top, context
        )
        draft.run["counts"]["development_pairs"] = len(pairs)
        draft.run["timings"] = {"seconds": round(time.monotonic() - started, 2)}
    return Finished(destination.store.location, draft.run, warnings + _table_warnings(draft.run))


def _check(settings: ParaphrasesSettings, warnings: list[str]) -> None:
    method = settings.method
    if settings.alpha is not None:
        if method not in ALPHA_METHODS:
            raise UsageError(f"--alpha is not for {method}, only for {', '.join(ALPHA_METHODS)}")
        if not 0 <= settings.alpha <= 1:
            raise UsageError(f"--alpha {settings.alpha:g}: give a number from 0 to 1")
    if method != "asobek" and (settings.threshold or 0) > 1:
        raise UsageError(f"--threshold {settings.threshold:g}: no score of {method} is above 1")
    if settings.vectors and method not in ALPHA_METHODS:
        warnings.append(f"{method} does not use --vectors")
    if settings.encoder and method != "best":
        warnings.append(f"{method} does not use --encoder")


def _development_pairs(
    settings: ParaphrasesSettings, lexicon: Lexicon, warnings: list[str]
) -> list[Pair]:
    paths = [local_copy(path, settings) for path in settings.pairs]
    development, test = read_splits(paths, lexicon, unnamed_tune=True)
    if test and not development:
        raise UsageError(f"{paths[0]}: is named or marked as test pairs; give development pairs")
    if test:
        warnings.append(f"{len(test):,} test pair(s) were not used for fitting")
    return development


def _vectors(
    settings: ParaphrasesSettings, texts: list[Definition], warnings: list[str]
) -> Vectors | None:
    if not settings.vectors or settings.method not in ALPHA_METHODS:
        return None
    words = {word for found in words_of(text for _, text in texts) for word in found}
    vectors = load_vectors(local_copy(settings.vectors, settings), keep=words)
    known = int(vectors.has_vector[vectors.rows(sorted(words))].sum())
    if 2 * known < len(words):
        warnings.append(
            f"{settings.vectors} has only {known:,} of the definitions' {len(words):,} words"
        )
    return vectors


def _fitted(
    settings: ParaphrasesSettings,
    pairs: list[Pair],
    definitions: list[Definition],
    context: MethodContext,
) -> Settings:
    if pairs:
        fitted = refit(settings.method, pairs, definitions, context, settings.alpha)
    else:
        fitted = builtin_settings(settings.method)
    if settings.alpha is not None:
        fitted = replace(fitted, weights=with_alpha(settings.alpha).weights)
    if settings.threshold is not None:
        fitted = replace(fitted, threshold=settings.threshold)
    return fitted


def _table_warnings(run: dict[str, Any]) -> list[str]:
    counts, warnings = run["counts"], []
    if undefined := run["without_definition"]:
        shown = ", ".join(map(repr, undefined[:_SHOWN_UNDEFINED]))
        warnings.append(
            f"{len(undefined):,} idiom(s) have no definition; run.json lists them all: {shown}"
        )
    if not counts["pairs"] and counts["definitions"] > 1:
        warnings.append("no pair reaches the threshold; try a lower --threshold")
    return warnings
