"""Fits a model on labelled uses, or adds them to one."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from idiomspark.classifiers.folder import load_model, save_model
from idiomspark.classifiers.methods import DEFAULT_METHOD, ENCODER_METHODS, METHODS
from idiomspark.classifiers.training import check_classes, train
from idiomspark.errors import UsageError
from idiomspark.jobs.labelled import LabelledSettings, labels_from, skipped_warnings, vectors_for
from idiomspark.jobs.locations import lexicon_at, local_copy, open_destination
from idiomspark.jobs.settings import BUILTIN, Finished
from idiomspark.spark.context import spark_context, spark_map

JOB = "train_classifier"


@dataclass(frozen=True, kw_only=True)
class TrainSettings(LabelledSettings):
    split: Sequence[str] = ()


def run(settings: TrainSettings) -> Finished:
    started = time.monotonic()
    if not settings.labels:
        raise UsageError("give the labelled uses as --labels FILE")
    if settings.extend and settings.vectors:
        raise UsageError("--extend keeps the model's own word vectors; leave out --vectors")
    base_path = None if settings.extend == BUILTIN else settings.extend
    read = [
        *settings.labels,
        settings.vectors,
        settings.lexicon,
        *settings.add_lexicon,
        settings.bnc,
        base_path,
    ]
    destination = open_destination(settings, read)
    lexicon = lexicon_at(settings.lexicon, settings.add_lexicon, settings)
    labels = labels_from(settings, lexicon, settings.split)
    examples = labels.examples
    idioms = sorted({entry.idiom for entry in lexicon} | {e.use.idiom for e in examples})
    base = load_model(local_copy(base_path, settings)) if settings.extend else None
    if base is None:
        check_classes(examples)
        vectors = vectors_for(settings, [*idioms, *(e.use.text for e in examples)])
    methods = settings.method or [base.default_method if base else DEFAULT_METHOD]
    if "all" in methods:
        methods = [
            method for method in METHODS if method not in ENCODER_METHODS or method in methods
        ]
    with (
        destination.draft(JOB) as draft,
        spark_context(JOB, settings.spark_properties) as context,
    ):
        model = train(
            examples,
            base or vectors,
            methods,
            idioms=idioms,
            encoder=settings.encoder,
            parallel_map=spark_map(context),
        )
        save_model(model, draft.folder)
        idiomatic = sum(example.idiomatic for example in examples)
        counts = {"examples": len(examples), "idiomatic": idiomatic, "skipped": len(labels.skipped)}
        draft.run.update(
            settings=settings.recorded(),
            counts=counts | {"idioms": len({example.use.idiom for example in examples})},
            methods=list(model.parts),
            skipped=labels.skipped,
            timings={"seconds": round(time.monotonic() - started, 2)},
        )
    return Finished(destination.store.location, draft.run, skipped_warnings(labels.skipped))
