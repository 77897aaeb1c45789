"""Carries out runs: fits on the training rows, and decides the test rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from idiomspark.classifiers.learner import Floats, Labels
from idiomspark.classifiers.methods import LEARNERS, with_requirements
from idiomspark.classifiers.model import Model
from idiomspark.classifiers.papers.fitting import contexts_of, labels_of
from idiomspark.classifiers.training import train
from idiomspark.errors import UsageError
from idiomspark.evaluation.protocols import Run
from idiomspark.records import Example, ParallelMap, serial_map
from idiomspark.vectors.table import Vectors

if TYPE_CHECKING:
    import pandas as pd

BASELINE = "majority"


class Outcome(NamedTuple):
    idiomatic: Labels
    score: Floats  # NaN where the method gave no probability
    decided_by: list[str]


@dataclass(frozen=True)
class Experiment:
    examples: Sequence[Example]
    start: Vectors | Model  # a model is extended, or, by a run without training rows, just scored
    methods: Sequence[str]
    encoder: str | None = None
    balanced: bool = False  # the 2016 protocol: one idiom a run, decided by the margin's sign

    def check(self, runs: Sequence[Run]) -> None:
        if not any(run.test for run in runs):
            raise UsageError("no row is left to test on")
        needed = set(with_requirements(self.methods))
        if isinstance(self.start, Model) and needed <= self.start.parts.keys():
            return
        for run in runs:
            if len({self.examples[index].idiomatic for index in run.train}) < 2:
                shared = f", once {run.withheld:,} that share a sentence with its test rows are out"
                raise UsageError(
                    f"the {len(run.train):,} training row(s) of a run do not cover both classes"
                    f"{shared * bool(run.withheld)}. Label more rows, add them to the built-in "
                    "model with --extend, or score that model as it is with --model"
                )

    def predictions(self, runs: Sequence[Run], parallel_map: ParallelMap) -> "pd.DataFrame":
        """A row for each method, run and test row; `row` is the example's position."""
        import pandas as pd

        if len(runs) == 1:  # then the fitting is what can be spread
            outcomes = [self.carry_out(runs[0], parallel_map)]
        else:
            outcomes = parallel_map(self.carry_out, runs)
        rows = np.array([index for run in runs for index in run.test], np.intp)
        shared = {
            "repeat": [run.repeat for run in runs for _ in run.test],
            "run": [number for number, run in enumerate(runs) for _ in run.test],
            "row": rows,
            "idiom": [self.examples[index].use.idiom for index in rows],
            "truth": labels_of(self.examples)[rows],
        }
        frames = []
        for method in outcomes[0]:
            columns = map(np.concatenate, zip(*(own[method] for own in outcomes), strict=True))
            decided = dict(zip(("predicted", "score", "decided_by"), columns, strict=True))
            frames.append(pd.DataFrame({"method": method, **shared, **decided}))
        return pd.concat(frames, ignore_index=True)

    def carry_out(self, run: Run, parallel_map: ParallelMap = serial_map) -> dict[str, Outcome]:
        training, test = ([self.examples[i] for i in side] for side in (run.train, run.test))
        outcomes = self._by_margin(training, test) if self.balanced else {}
        if rest := [method for method in self.methods if method not in outcomes]:
            model = self._model(run, rest, parallel_map)
            for method in rest:
                decided = model.only(method, self.encoder).decide([e.use for e in test], method)
                outcomes[method] = Outcome(decided.idiomatic, decided.score, decided.method)
        baseline = commoner_label(test if self.balanced or not training else training, test)
        return {method: outcomes[method] for method in self.methods} | {BASELINE: baseline}

    def _model(self, run: Run, methods: list[str], spread: ParallelMap) -> Model:
        if not run.train and isinstance(self.start, Model):
            return self.start
        training = [self.examples[index] for index in run.train]
        # Named, so that a held-out idiom is not taken for a trained one that it resembles.
        idioms = sorted({self.examples[index].use.idiom for index in run.test})
        return train(
            training, self.start, methods, idioms=idioms, encoder=self.encoder, parallel_map=spread
        )

    def _by_margin(self, training: list[Example], test: list[Example]) -> dict[str, Outcome]:
        if isinstance(self.start, Model):
            return {}
        seen, unseen = contexts_of(training, self.start), contexts_of(test, self.start)
        outcomes = {}
        for method in LEARNERS.keys() & self.methods:
            learner = LEARNERS[method]
            margins = learner.margins(
                learner.fit(learner.statistics(seen, labels_of(training))), unseen
            )
            outcomes[method] = Outcome(
                margins >= 0, np.full(len(test), np.nan), [method] * len(test)
            )
        return outcomes


def commoner_label(known: Sequence[Example], test: Sequence[Example]) -> Outcome:
    """Each idiom's commoner label in `known`; failing that, the commoner label of all."""
    lead: Counter[str] = Counter()
    for example in known:
        lead[example.use.idiom] += 1 if example.idiomatic else -1
    overall = lead.total()
    idiomatic = np.array([(lead[example.use.idiom] or overall) >= 0 for example in test], bool)
    return Outcome(idiomatic, np.full(len(test), np.nan), [BASELINE] * len(test))
