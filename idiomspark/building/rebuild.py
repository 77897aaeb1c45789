"""The steps from public data and the project's own files to all that ships."""

import logging
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

import numpy as np
from scipy.special import expit

from idiomspark.building import training_data as data
from idiomspark.building.adapters import final_adapter
from idiomspark.building.cache import CachedEncoder
from idiomspark.building.corpus_rows import Hit, corpus_hits, labelled_rows, sample
from idiomspark.building.model import fast_logits, fit_head, fit_plain_methods
from idiomspark.building.paraphrases import build_paraphrase_table
from idiomspark.building.senses import fit_senses
from idiomspark.building.training_data import DEV, TAUGHT, TEST, TRAIN, HoldOut, Row
from idiomspark.classifiers.encoders import load_encoder
from idiomspark.classifiers.folder import load_model, save_model
from idiomspark.classifiers.methods import ENCODER_METHODS
from idiomspark.classifiers.model import Model
from idiomspark.classifiers.senses.chooser import save_parts
from idiomspark.encoder.adapter import Adapter
from idiomspark.encoder.base import load_encoder_files
from idiomspark.encoder.protocol import SpanEncoder
from idiomspark.errors import IdiomsparkError, UsageError
from idiomspark.lexicon.entries import Lexicon
from idiomspark.lexicon.files import load_lexicon
from idiomspark.storage.builtin import data_path
from idiomspark.text.tokens import split_words
from idiomspark.vectors.distil import distil
from idiomspark.vectors.files import load_vectors
from idiomspark.vectors.table import Vectors

_log = logging.getLogger(__name__)
STEPS = ("vectors", "encoder", "model", "paraphrases")
_TAUGHT_PER_IDIOM = 12
_TEACHING_LIMIT = 3.0  # beyond this logit, `fast` is nearly always right and keeps its own label
_HEAD_ROWS = 2000  # plenty for three weights
_OWN_TEXTS = ("lexicon.tsv", "examples.tsv", "sense_examples.tsv")


@dataclass(frozen=True)
class RebuildSettings:
    magpie: Path | None
    corpora: Sequence[str]
    hold_out: Sequence[str]
    steps: Sequence[str]  # one that is left out keeps what ships
    output: Path
    work: Path


def run(settings: RebuildSettings) -> None:
    if {"vectors", "encoder", "model"} & set(settings.steps):
        _fit_models(settings, load_lexicon())
    if "paraphrases" in settings.steps:
        build_paraphrase_table(settings.output / "paraphrases")


def all_rows(magpie: Path, hits: Sequence[Hit], lexicon: Lexicon, hold_out: HoldOut) -> list[Row]:
    written = data.contrast_rows(lexicon) + data.sense_rows(lexicon)
    return data.kept_apart(
        data.magpie_rows(magpie, lexicon) + written + labelled_rows(hits), hold_out
    )


def cached_encoder(method: str, adapter: Adapter, work: Path) -> SpanEncoder:
    return CachedEncoder(load_encoder(method, adapter, {}, None), work / adapter.checksum)


def _fit_models(settings: RebuildSettings, lexicon: Lexicon) -> None:
    if settings.magpie is None:
        raise UsageError("every step but paraphrases needs --magpie")
    work = settings.work
    work.mkdir(parents=True, exist_ok=True)
    hold_out = HoldOut.of_files(settings.hold_out, lexicon)
    hits = corpus_hits(settings.corpora, lexicon)
    rows = all_rows(settings.magpie, hits, lexicon, hold_out)

    def adapter_of(method: str) -> Adapter:
        if "encoder" in settings.steps:
            return final_adapter(method, rows, work)
        if adapter := load_model().adapter(method):
            return adapter
        raise IdiomsparkError(
            f"the built-in model has no adapter for {method}; add the step encoder"
        )

    _log.info("fitting `fast` on the train rows")
    if not (work / "first").exists():
        vectors = _distilled() if "vectors" in settings.steps else load_vectors()
        first = fit_plain_methods([row for row in rows if row.split == TRAIN], lexicon, vectors)
        save_model(first, work / "first.tmp")
        (work / "first.tmp").rename(work / "first")
    first = load_model(work / "first")

    _log.info("fine-tuning `large`, and labelling the corpora with it")
    adapters = {"large": adapter_of("large")}
    encoders = {"large": cached_encoder("large", adapters["large"], work)}
    add_encoder_method(first, "large", adapters["large"], encoders["large"], rows)
    unlabelled = _unlabelled(hits, [hold_out, HoldOut.of_rows(rows)])
    rows += _taught(unlabelled, first)

    _log.info("fine-tuning `best` with %d more rows", len(unlabelled))
    adapters["best"] = adapter_of("best")
    encoders["best"] = cached_encoder("best", adapters["best"], work)
    add_encoder_method(first, "best", adapters["best"], encoders["best"], rows)

    _log.info("fitting `fast` and the senses on all but the test rows")
    model = fit_plain_methods([row for row in rows if row.split != TEST], lexicon, first.vectors)
    model.parts |= {method: first.parts[method] for method in ENCODER_METHODS}
    model.adapters |= adapters
    by_checksum = {adapters[method].checksum: encoders[method] for method in ENCODER_METHODS}
    senses = fit_senses(rows, lexicon, model.vectors, by_checksum)
    shutil.rmtree(settings.output / "model", ignore_errors=True)
    save_model(model, settings.output / "model")
    save_parts(senses, settings.output / "senses")


def add_encoder_method(
    model: Model, method: str, adapter: Adapter, encoder: SpanEncoder, rows: Sequence[Row]
) -> None:
    """Neither the model nor the encoder may have been fitted on the dev rows."""
    dev = [row for row in rows if row.split == DEV and row.found]
    dev = sorted(dev, key=lambda row: crc32(row.use.text.encode()))[:_HEAD_ROWS]
    uses = [row.use for row in dev]
    model.parts[method] = fit_head(
        method, dev, fast_logits(model, uses), encoder.encode(uses)
    ).arrays
    model.adapters[method], model.encoders[method] = adapter, encoder


def _distilled() -> Vectors:
    texts = [data_path(name).read_text("utf-8") for name in _OWN_TEXTS]
    return distil(load_encoder_files(), {word for words in split_words(texts) for word in words})


def _unlabelled(hits: Sequence[Hit], taken: Sequence[HoldOut]) -> list[Hit]:
    chosen = sample([hit for hit in hits if hit.split == TRAIN], _TAUGHT_PER_IDIOM)
    return [hit for hit in chosen if not any(other.keeps_out(hit.use) for other in taken)]


def _taught(hits: Sequence[Hit], model: Model) -> list[Row]:
    uses = [hit.use for hit in hits]
    logits = fast_logits(model, uses)
    scores, doubtful = expit(logits), np.flatnonzero(np.abs(logits) < _TEACHING_LIMIT)
    scores[doubtful] = model.decide([uses[index] for index in doubtful.tolist()], "large").score
    return [
        Row(use, score >= 0.5, TAUGHT, TRAIN, probability=score)
        for use, score in zip(uses, scores.tolist(), strict=True)
    ]
