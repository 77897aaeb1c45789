"""Fits a model on labelled examples, or adds them to one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from idiomspark.classifiers.encoder_head import encode_all
from idiomspark.classifiers.fast.classifier import extend_fast, fit_fast
from idiomspark.classifiers.folder import load_model
from idiomspark.classifiers.learner import Learner
from idiomspark.classifiers.methods import (
    DEFAULT_METHOD,
    ENCODER_METHODS,
    LEARNERS,
    with_requirements,
)
from idiomspark.classifiers.model import Model
from idiomspark.classifiers.papers.fitting import fit_per_idiom
from idiomspark.classifiers.papers.per_idiom import Margins
from idiomspark.classifiers.papers.scatter import Scatter, dimensions_of
from idiomspark.errors import UsageError
from idiomspark.records import IDIOMATIC, LITERAL, Example, ParallelMap, serial_map
from idiomspark.vectors.table import Vectors


def check_classes(examples: Sequence[Example]) -> None:
    if len(classes := {example.idiomatic for example in examples}) < 2:
        raise UsageError(
            f"all {len(examples)} labelled rows are {IDIOMATIC if True in classes else LITERAL}, "
            "and a model needs both classes. Label some of the other, or add these to the "
            "built-in model with --extend"
        )


def train(
    examples: Sequence[Example],
    start: Vectors | Model,
    methods: Sequence[str],
    *,
    idioms: Sequence[str] = (),
    encoder: str | None = None,
    parallel_map: ParallelMap = serial_map,
) -> Model:
    """Fits `methods`, and those that they build on, from word vectors or on top of a model.

    `idioms` are further names that the model should know as distinct.
    """
    base = start if isinstance(start, Model) else Model(start, {}, [])
    needed = with_requirements(methods)
    if not set(needed) <= base.parts.keys():
        check_classes(examples)
    uses = base.in_own_names([example.use for example in examples])
    examples = [example._replace(use=use) for example, use in zip(examples, uses, strict=True)]
    new_idioms = [name for name in idioms if base.own_name(name) == name]
    model = Model(
        base.vectors,
        {},
        sorted({*base.idioms, *new_idioms, *(use.idiom for use in uses)}),
        DEFAULT_METHOD if DEFAULT_METHOD in methods else methods[0],
    )
    tuned = {m: base if m in base.parts else load_model() for m in ENCODER_METHODS if m in needed}
    for method, source in tuned.items():  # first, as the extra or the base model may be missing
        model.encoders[method] = source.encoder(method, encoder)
        if adapter := source.adapter(method):
            model.adapters[method] = adapter
    margins: dict[str, Margins] = {}
    for method in (name for name in needed if name in LEARNERS):
        earlier = base.per_idiom(method) if method in base.parts else None
        learner = _learner(method, base)
        fitted, margins[method] = fit_per_idiom(
            learner, examples, base.vectors, earlier, parallel_map
        )
        model.parts[method] = fitted.arrays
    if "fast" in needed:
        held_out = [margins["p_idf"], margins["covar_fro"]]
        if "fast" in base.parts:
            fast, logits = extend_fast(base.fast, examples, base.vectors, held_out)
        else:
            fast, logits = fit_fast(examples, base.vectors, held_out)
        model.parts["fast"] = fast.arrays
    for method, source in tuned.items():
        scored = np.flatnonzero(np.isfinite(logits))
        chosen = [examples[index] for index in scored]
        encoded = encode_all(model.encoders[method], [e.use for e in chosen], parallel_map)
        model.parts[method] = source.head(method).extended(chosen, logits[scored], encoded).arrays
    return model


def _learner(method: str, base: Model) -> Learner:
    learner = LEARNERS[method]
    if isinstance(learner, Scatter) and method in base.parts:
        return replace(learner, dimensions=dimensions_of(base.parts[method]["scatter.shape"][0, 1]))
    return learner
