"""The runs that the settings ask for, and how a report describes them."""

from typing import NamedTuple

from idiomspark.evaluation import protocols
from idiomspark.evaluation.predicting import BASELINE
from idiomspark.evaluation.protocols import Run
from idiomspark.jobs.evaluate.settings import EvaluateSettings
from idiomspark.labels.files import Labelled

_FOLDS, _RUNS = 5, 20


class RunPlan(NamedTuple):
    protocol: str
    description: str
    runs: list[Run]


def plan_runs(settings: EvaluateSettings, rows: list[Labelled]) -> RunPlan:
    column = (settings.split_column or "split").lower().replace("-", "_").replace(" ", "_")
    train, test = settings.train_split or ["train"], settings.test_split or ["test"]
    tested = f"`{column}` {' and '.join(test)}"
    seed, folds = abs(settings.seed), settings.folds or _FOLDS
    has_test = bool(protocols.rows_in(rows, column, test))
    if settings.model and (settings.protocol or has_test):
        run = Run(0, [], protocols.require_rows(rows, column, test, "test"))
        return RunPlan("model", f"a saved model on {tested}", [run])
    if settings.model:
        return RunPlan("model", "a saved model on all rows", [Run(0, [], [*range(len(rows))])])
    has_splits = has_test and protocols.rows_in(rows, column, train)
    match settings.protocol or ("splits" if has_splits else "folds"):
        case "splits":
            runs = protocols.given_splits(rows, column, train, test)
            repeated = f", in each of {len(runs)} splits" * (len(runs) > 1)
            return RunPlan(
                "splits", f"{tested} after training on {' and '.join(train)}{repeated}", runs
            )
        case "folds":
            runs = protocols.k_folds(rows, folds, seed)
            return RunPlan("folds", f"{len(runs)} folds", runs)
        case "idioms":
            runs = protocols.held_out_idioms(rows, folds, seed)
            return RunPlan("idioms", f"{len(runs)} folds of held-out idioms", runs)
    repeats = settings.runs or _RUNS
    runs = protocols.balanced_samples(rows, repeats, seed, settings.train_size)
    return RunPlan("2016", f"the 2016 protocol with {repeats} runs for each idiom", runs)


def row_counts(runs: list[Run], rows: list[Labelled]) -> dict[str, int]:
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


def introduction_to(settings: EvaluateSettings, plan: RunPlan, counts: dict[str, int]) -> str:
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
    return " ".join([*sentences, baseline_note(settings, plan)])


def baseline_note(settings: EvaluateSettings, plan: RunPlan) -> str:
    side = "test" if plan.protocol == "2016" or settings.model else "training"
    return f"`{BASELINE}` is each idiom's commoner label in the {side} rows."
