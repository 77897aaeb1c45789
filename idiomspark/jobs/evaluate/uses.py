"""Score the classifiers on labelled uses: read, plan the runs, carry them out, write up."""

import time
from collections.abc import Sequence

from idiomspark.classifiers.folder import load_model
from idiomspark.classifiers.methods import ENCODER_METHODS, METHODS
from idiomspark.classifiers.model import Model
from idiomspark.errors import UsageError
from idiomspark.evaluation.predicting import Experiment
from idiomspark.evaluation.protocols import Run
from idiomspark.evaluation.report import write_report
from idiomspark.jobs.evaluate.runs import baseline_note, introduction_to, plan_runs, row_counts
from idiomspark.jobs.evaluate.settings import JOB, EvaluateSettings
from idiomspark.jobs.labelled import labels_from, skipped_warnings, vectors_for
from idiomspark.jobs.locations import lexicon_at, local_copy, open_destination
from idiomspark.jobs.settings import BUILTIN, Finished
from idiomspark.labels.files import Labelled
from idiomspark.lexicon.entries import Lexicon, NameIndex
from idiomspark.spark.context import spark_context, spark_map


def run_on_uses(settings: EvaluateSettings) -> Finished:
    started = time.monotonic()
    saved = settings.model or settings.extend
    base_path = None if saved == BUILTIN else saved
    given = [
        settings.vectors,
        settings.lexicon,
        *settings.add_lexicon,
        settings.encoder,
        settings.bnc,
        base_path,
    ]
    destination = open_destination(settings, [*settings.labels, *given])
    base = load_model(local_copy(base_path, settings)) if saved else None
    methods = _methods(settings, base)
    lexicon = lexicon_at(settings.lexicon, settings.add_lexicon, settings)
    labels = labels_from(settings, lexicon)
    rows = _of_idioms(labels.rows, settings.idiom, lexicon) if settings.idiom else labels.rows
    plan = plan_runs(settings, rows)
    counts = row_counts(plan.runs, rows) | {"skipped": len(labels.skipped)}
    runs = [_found_only(run, rows) if settings.found_only else run for run in plan.runs]
    runs = [run for run in runs if run.test]
    examples = [row.example for row in rows]
    texts = (text for use, _ in examples for text in (use.idiom, use.text))
    start = base or vectors_for(settings, texts)
    balanced = plan.protocol == "2016"
    experiment = Experiment(examples, start, methods, settings.encoder, balanced)
    experiment.check(runs)
    with (
        destination.draft(JOB) as draft,
        spark_context(JOB, settings.spark_properties) as context,
    ):
        predictions = experiment.predictions(runs, spark_map(context))
        counts["scored_rows"] = int(predictions["row"].nunique())
        introduction = introduction_to(settings, plan, counts)
        draft.run.update(
            settings=settings.recorded(),
            protocol=plan.protocol,
            description=plan.description,
            baseline=baseline_note(settings, plan),
            counts=counts,
            **write_report(draft.folder, predictions, rows, runs, introduction, balanced),
            skipped=labels.skipped,
            timings={"seconds": round(time.monotonic() - started, 2)},
        )
    return Finished(destination.store.location, draft.run, skipped_warnings(labels.skipped))


def _methods(settings: EvaluateSettings, base: Model | None) -> list[str]:
    """`all` of a saved model is what it holds."""
    available = [name for name in METHODS if not settings.model or (base and name in base.parts)]
    plain = [name for name in available if name not in ENCODER_METHODS]
    named = settings.method or [base.default_method if base else "all"]
    methods = [method for name in named for method in (plain if name == "all" else [name])]
    for method in methods:
        if method not in METHODS:
            raise UsageError(f"unknown method {method!r}; choose from {', '.join(METHODS)} or all")
        if base and settings.model:
            base.check_method(method)
    return list(dict.fromkeys(methods))


def _of_idioms(rows: list[Labelled], names: Sequence[str], lexicon: Lexicon) -> list[Labelled]:
    index = NameIndex(sorted({row.example.use.idiom for row in rows}))
    found = {n: index.find(entry.idiom if (entry := lexicon.find(n)) else n) for n in names}
    if absent := [name for name in names if found[name] is None]:
        raise UsageError(f"--idiom: the labels have no row for {', '.join(map(repr, absent))}")
    return [row for row in rows if row.example.use.idiom in found.values()]


def _found_only(run: Run, rows: list[Labelled]) -> Run:
    return run._replace(test=[index for index in run.test if rows[index].found])
