"""The steps of the evaluation job: read, plan the runs, carry them out on Spark, write up."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from idiomspark.classifiers.folder import load_model
from idiomspark.classifiers.methods import ENCODER_METHODS, METHODS
from idiomspark.classifiers.model import Model
from idiomspark.errors import UsageError
from idiomspark.evaluation import protocols
from idiomspark.evaluation.predicting import BASELINE, Experiment
from idiomspark.evaluation.protocols import Run
from idiomspark.evaluation.report import write_report
from idiomspark.jobs.labelled import LabelledSettings, labels_from, skipped_warnings, vectors_for
from idiomspark.jobs.locations import lexicon_at, local_copy, open_destination
from idiomspark.jobs.settings import BUILTIN, Finished
from idiomspark.labels.files import Labelled
from idiomspark.lexicon.entries import Lexicon, NameIndex
from idiomspark.spark.context import spark_context, spark_map
from idiomspark.vectors.files import load_vectors

JOB = "evaluate"
_FOLDS, _RUNS = 5, 20
# The options that each protocol takes. Without --protocol, they imply the first that has them.
PROTOCOLS = {
    "splits": ("split_column", "train_split", "test_split"),
    "folds": ("folds",),
    "idioms": ("folds",),
    "2016": ("runs", "train_size"),
}
_SETTINGS = tuple(dict.fromkeys(name for names in PROTOCOLS.values() for name in names))
_FOR_LABELS = ("labels", "protocol", "model", "extend", "idiom", "found_only", "bnc", *_SETTINGS)
_FOR_TRAINING = ("protocol", "extend", "vectors", "train_split", "folds", "runs", "train_size")


@dataclass(frozen=True, kw_only=True)
class EvaluateSettings(LabelledSettings):
    pairs: Sequence[str] = ()
    model: str | None = None
    protocol: str | None = None
    split_column: str | None = None
    train_split: Sequence[str] = ()
    test_split: Sequence[str] = ()
    folds: int | None = None
    runs: int | None = None
    train_size: int | None = None
    seed: int = 0
    idiom: Sequence[str] = ()
    found_only: bool = False


class _Plan(NamedTuple):
    protocol: str
    description: str
    runs: list[Run]


def run(settings: EvaluateSettings) -> Finished:
    if settings.pairs:
        _refuse(settings, _FOR_LABELS, "--pairs")
        return _on_pairs(settings)
    if not settings.labels:
        raise UsageError("give labelled uses as --labels FILE, or pairs as --pairs FILE")
    if settings.model:
        _refuse(settings, _FOR_TRAINING, "--model, which trains nothing")
    elif settings.extend:
        _refuse(settings, ("vectors",), "--extend, which keeps the model's own word vectors")
    implied = (name for name, own in PROTOCOLS.items() if any(getattr(settings, o) for o in own))
    settings = replace(settings, protocol=settings.protocol or next(implied, None))
    if settings.protocol:
        foreign = tuple(name for name in _SETTINGS if name not in PROTOCOLS[settings.protocol])
        _refuse(settings, foreign, f"--protocol {settings.protocol}")
    if settings.folds == 1:
        raise UsageError("--folds must be 2 or more")
    return _on_labels(settings)


def _refuse(settings: EvaluateSettings, names: tuple[str, ...], other: str) -> None:
    if given := [f"--{name.replace('_', '-')}" for name in names if getattr(settings, name)]:
        raise UsageError(f"{', '.join(given)} cannot go with {other}; leave one out")


def _on_pairs(settings: EvaluateSettings) -> Finished:
    from idiomspark.evaluation.pair_protocol import evaluate_pairs

    started = time.monotonic()
    read = [
        *settings.pairs,
        settings.vectors,
        settings.lexicon,
        *settings.add_lexicon,
        settings.encoder,
    ]
    destination = open_destination(settings, read)
    path = local_copy(settings.vectors, settings)
    vectors = load_vectors(path, max_words=settings.max_words) if path else None
    definitions = None
    if settings.lexicon or settings.add_lexicon:
        definitions = lexicon_at(settings.lexicon, settings.add_lexicon, settings)
    with (
        destination.draft(JOB) as draft,
        spark_context(JOB, settings.spark_properties) as context,
    ):
        draft.run["settings"] = settings.recorded()
        draft.run |= evaluate_pairs(
            [local_copy(path, settings) for path in settings.pairs],
            settings.method,
            draft.folder,
            vectors=vectors,
            definitions=definitions,
            encoder=settings.encoder,
            parallel_map=spark_map(context),
        )
        draft.run["timings"] = {"seconds": round(time.monotonic() - started, 2)}
    return Finished(destination.store.location, draft.run)


def _on_labels(settings: EvaluateSettings) -> Finished:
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
    plan = _plan(settings, rows)
    counts = _counts(plan.runs, rows) | {"skipped": len(labels.skipped)}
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
        introduction = _introduction(settings, plan, counts)
        draft.run.update(
            settings=settings.recorded(),
            protocol=plan.protocol,
            description=plan.description,
            baseline=_baseline_note(settings, plan),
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


def _plan(settings: EvaluateSettings, rows: list[Labelled]) -> _Plan:
    column = (settings.split_column or "split").lower().replace("-", "_").replace(" ", "_")
    train, test = settings.train_split or ["train"], settings.test_split or ["test"]
    tested = f"`{column}` {' and '.join(test)}"
    seed, folds = abs(settings.seed), settings.folds or _FOLDS
    has_test = bool(protocols.rows_in(rows, column, test))
    if settings.model and (settings.protocol or has_test):
        run = Run(0, [], protocols.require_rows(rows, column, test, "test"))
        return _Plan("model", f"a saved model on {tested}", [run])
    if settings.model:
        return _Plan("model", "a saved model on all rows", [Run(0, [], [*range(len(rows))])])
    has_splits = has_test and protocols.rows_in(rows, column, train)
    match settings.protocol or ("splits" if has_splits else "folds"):
        case "splits":
            runs = protocols.given_splits(rows, column, train, test)
            repeated = f", in each of {len(runs)} splits" * (len(runs) > 1)
            return _Plan(
                "splits", f"{tested} after training on {' and '.join(train)}{repeated}", runs
            )
        case "folds":
            runs = protocols.k_folds(rows, folds, seed)
            return _Plan("folds", f"{len(runs)} folds", runs)
        case "idioms":
            runs = protocols.held_out_idioms(rows, folds, seed)
            return _Plan("idioms", f"{len(runs)} folds of held-out idioms", runs)
    repeats = settings.runs or _RUNS
    runs = protocols.balanced_samples(rows, repeats, seed, settings.train_size)
    return _Plan("2016", f"the 2016 protocol with {repeats} runs for each idiom", runs)


def _found_only(run: Run, rows: list[Labelled]) -> Run:
    return run._replace(test=[index for index in run.test if rows[index].found])


def _counts(runs: list[Run], rows: list[Labelled]) -> dict[str, int]:
    tested = [rows[index] for index in {index for run in runs for index in run.test}]
    return {
        "rows": len(rows),
        "idioms": len({row.example.use.idiom for row in rows}),
        "runs": len(runs),
        "test_rows": len(tested),
        "test_idioms": len({row.example.use.idiom for row in tested}),
        "test_rows_found": sum(row.found for row in tested),
        "withheld": sum(run.withheld for run in runs),
    }


def _introduction(settings: EvaluateSettings, plan: _Plan, counts: dict[str, int]) -> str:
    balanced = plan.protocol == "2016"
    sentences = [
        f"Protocol: {plan.description}.",
        f"The labels have {counts['rows']:,} rows of {counts['idioms']:,} idioms, and "
        f"{counts['test_rows']:,} rows of {counts['test_idioms']:,} idioms serve as test rows.",
        f"The matcher finds {counts['test_rows_found']:,} of these"
        + (", and only they are scored." if settings.found_only else "; all are scored."),
    ]
    if balanced and counts["test_idioms"] < counts["idioms"]:
        sentences.append(f"An idiom needs {protocols.LEAST_PER_CLASS} rows of each class.")
    if counts["withheld"]:
        sentences.append(
            f"Over all runs, {counts['withheld']:,} rows were withheld from "
            f"{'testing' if balanced else 'training'} for sharing a sentence with the other side."
        )
    if settings.extend:
        sentences.append("Training adds to a saved model.")
    return " ".join([*sentences, _baseline_note(settings, plan)])


def _baseline_note(settings: EvaluateSettings, plan: _Plan) -> str:
    side = "test" if plan.protocol == "2016" or settings.model else "training"
    return f"`{BASELINE}` is each idiom's commoner label in the {side} rows."
