"""The figures of docs/model.md: the three methods on the rows that the matcher finds."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.finding import key_of, scan_annotated
from idiomspark.building import training_data as data
from idiomspark.building.adapters import first_adapter
from idiomspark.building.corpus_rows import corpus_hits
from idiomspark.building.model import fit_plain_methods
from idiomspark.building.rebuild import add_encoder_method, all_rows, cached_encoder
from idiomspark.building.senses import sense_examples
from idiomspark.building.training_data import TEST, TRAIN, HoldOut, Row
from idiomspark.classifiers.folder import load_model
from idiomspark.classifiers.methods import ENCODER_METHODS
from idiomspark.classifiers.model import Model
from idiomspark.evaluation.metrics import by_method
from idiomspark.evaluation.predicting import BASELINE, Experiment, commoner_label
from idiomspark.evaluation.protocols import Run, given_splits
from idiomspark.labels.files import Labelled, read_labels
from idiomspark.lexicon.entries import Lexicon
from idiomspark.lexicon.files import load_lexicon
from idiomspark.pipeline.resources import load_resources
from idiomspark.records import serial_map

TWELVE = (
    "blow whistle,lose head,make scene,take heart,blow top,blow trumpet,give sack,have word,"
    "hit roof,hit wall,hold fire,hold horse"
).split(",")
PARTS = ("public", "own", "senses", "finding", "extended", "unseen")
_COLUMNS = ["rows", "accuracy", "balanced_accuracy", "literal_recall", "calibration_error"]

Scored = Sequence[Labelled] | Sequence[Row]


@dataclass
class Benchmark:
    """A method for each of PARTS."""

    data: Path
    corpora: Sequence[str]
    hold_out: Sequence[str]
    methods: Sequence[str]
    work: Path

    @cached_property
    def model(self) -> Model:
        model = load_model()
        for method in set(self.methods) & set(ENCODER_METHODS):
            if adapter := model.adapter(method):
                model.encoders[method] = cached_encoder(method, adapter, self.work)
        return model

    @cached_property
    def rows(self) -> list[Row]:
        lexicon = load_lexicon()
        hits, held_out = (
            corpus_hits(self.corpora, lexicon),
            HoldOut.of_files(self.hold_out, lexicon),
        )
        return all_rows(self.data / "labelled/magpie.jsonl", hits, lexicon, held_out)

    def read(self, *names: str) -> list[Labelled]:
        return read_labels([self.data / name for name in names], load_lexicon()).rows

    def score(
        self, title: str, rows: Scored, model: Model | None = None, methods: Sequence[str] = ()
    ) -> None:
        """The baseline is each idiom's commoner label in the natural training rows."""
        examples = [row.example for row in rows if row.found]
        experiment = Experiment(examples, model or self.model, methods or self.methods)
        predictions = experiment.predictions([Run(0, [], [*range(len(examples))])], serial_map)
        natural = [r for r in self.rows if r.split == TRAIN and r.origin not in data.WRITTEN]
        known = [row.example for row in (data.of_seen_idioms(natural) if model else natural)]
        baseline = commoner_label(known, examples).idiomatic
        predictions.loc[predictions["method"] == BASELINE, "predicted"] = baseline
        _show(title, predictions, len(rows))

    def public(self) -> None:
        self.score("DICE, half of its idioms", self.read("labelled/dice_dev.jsonl"))
        semeval = self.read("labelled/semeval_known.jsonl", "labelled/semeval_unseen.jsonl")
        self.score("SemEval, test rows", [row for row in semeval if row.cells["split"] == TEST])
        vnc = self.read("labelled/vnc_tokens.jsonl")
        self.score("VNC-Tokens", vnc)
        twelve = [row for row in vnc if row.cells["idiom"] in TWELVE]
        papers = ["p_idf", "covar_fro", "covar_sp", *self.methods]
        self.score("VNC-Tokens, the paper's twelve", twelve, methods=papers)
        self.score("MAGPIE, our split", self._test_rows(data.MAGPIE))

    def own(self) -> None:
        self.score("the project's labelled corpus rows", self._test_rows(data.CORPUS))

    def senses(self) -> None:
        for method in self.methods:
            chooser = load_resources(method=method).annotator.chooser
            chooser.encoder = chooser.encoder and self.model.encoder(method)
            examples = sense_examples(self._test_rows(data.CORPUS), chooser.candidates)
            ranks = np.array([example.rank for example in examples])
            right = chooser.choose([example.use for example in examples]) == ranks
            first = f"the first sense is right for {np.mean(ranks == 0):.3f}"
            print(f"senses, {method}: {right.mean():.3f} of {len(ranks)} uses; {first}", flush=True)

    def finding(self) -> None:
        _, hits, _, meant = scan_annotated(self.data / "finding", self.corpora)
        print(f"\nPIE corpus: {len(meant)} idiomatic uses, {len(hits)} hits")
        for method in self.methods:
            idiomatic = self.model.decide([hit.use for hit in hits], method).idiomatic
            called = {key_of(hit) for hit, yes in zip(hits, idiomatic, strict=True) if yes}
            print(f"  {method}: F1 {2 * len(called & meant) / (len(called) + len(meant)):.3f}")

    def extended(self) -> None:
        """The built-in model with a set's own train rows added."""
        for title, rows in {
            "SemEval, known phrases": self.read("labelled/semeval_known.jsonl"),
            "VNC splits": self.read("vnc_splits/TEST-Train.csv", "vnc_splits/TEST-Test.csv"),
        }.items():
            runs = given_splits(rows, "split", [TRAIN], [TEST])
            found = [run._replace(test=[i for i in run.test if rows[i].found]) for run in runs]
            experiment = Experiment([row.example for row in rows], self.model, self.methods)
            _show(
                f"{title}, extended", experiment.predictions(found, serial_map), len(runs[0].test)
            )

    def unseen(self) -> None:
        """Refits without MAGPIE's held-out idioms: no label of theirs, nor the lexicon's rating."""
        official = self.read("labelled/magpie_unseen.jsonl")
        held_out = {row.example.use.idiom for row in official}
        rows = [row for row in data.of_seen_idioms(self.rows) if row.use.idiom not in held_out]
        rows = HoldOut(row.example.use.text for row in official).filter(rows)
        lexicon = Lexicon(
            replace(e, literal=None) if e.idiom in held_out else e for e in load_lexicon()
        )
        model = fit_plain_methods(
            [r for r in rows if r.split == TRAIN], lexicon, self.model.vectors
        )
        for method in set(self.methods) & set(ENCODER_METHODS):
            adapter = first_adapter(method, self.rows, self.work)
            encoder = cached_encoder(method, adapter, self.work)
            add_encoder_method(model, method, adapter, encoder, rows)
        test = [row for row in official if row.cells["split"] == TEST]
        self.score("MAGPIE, official unseen idioms", test, model)

    def _test_rows(self, origin: str) -> list[Row]:
        return [row for row in self.rows if row.split == TEST and row.origin == origin]


def _show(title: str, predictions: pd.DataFrame, offered: int) -> None:
    table = by_method(predictions).set_index("method")[_COLUMNS]
    asked = predictions["decided_by"].isin(ENCODER_METHODS)
    table["by_encoder"] = asked.groupby(predictions["method"]).mean()
    print(f"\n{title} (of {offered:,} rows)\n{table.round(3).to_string()}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.accuracy", description=__doc__)
    add = parser.add_argument
    add("--data", type=Path, required=True, help="holds labelled/, vnc_splits/ and finding/")
    add("--corpora", nargs="+", default=[], help="as for the rebuild")
    add("--hold-out", nargs="+", default=[], help="as for the rebuild")
    add("--work", type=Path, default=Path("out/rebuild"), help="as for the rebuild")
    add("--methods", nargs="+", default=["fast", *ENCODER_METHODS])
    add("--parts", nargs="+", choices=PARTS, default=PARTS)
    arguments = vars(parser.parse_args())
    parts = arguments.pop("parts")
    benchmark = Benchmark(**arguments)
    for part in parts:
        getattr(benchmark, part)()


if __name__ == "__main__":
    main()
