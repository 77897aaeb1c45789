"""The figures of docs/model.md: `fast` and `best` on the rows that the matcher finds."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.finding import key_of, scan_annotated
from idiomspark.building.model import fit_builtin, fit_first_delta
from idiomspark.building.training_data import builtin_splits, is_written, of_train_idioms, without
from idiomspark.classifiers.folder import load_model
from idiomspark.classifiers.model import Model
from idiomspark.encoder.base import load_encoder_files
from idiomspark.encoder.delta import load_delta, save_delta
from idiomspark.evaluation.metrics import by_method
from idiomspark.evaluation.predicting import Experiment, commoner_label
from idiomspark.evaluation.protocols import Run, given_splits
from idiomspark.labels.files import Labelled, read_labels
from idiomspark.labels.sentences import sentence_keys
from idiomspark.lexicon.files import load_lexicon
from idiomspark.records import serial_map
from idiomspark.storage.builtin import data_path

METHODS = ("fast", "best")
TWELVE = (
    "blow whistle,lose head,make scene,take heart,blow top,blow trumpet,give sack,have word,"
    "hit roof,hit wall,hold fire,hold horse"
).split(",")
PARTS = ("builtin", "finding", "extended", "unseen")
_COLUMNS = ["rows", "accuracy", "idiom_accuracy", "macro_f1", "literal_recall", "calibration_error"]


def show(title: str, predictions: pd.DataFrame, offered: int) -> None:
    table = by_method(predictions).set_index("method")[_COLUMNS]
    table["by_encoder"] = (
        (predictions["decided_by"] == "best").groupby(predictions["method"]).mean()
    )
    print(f"\n{title} (of {offered:,} rows)\n{table.round(3).to_string()}", flush=True)


def score(
    title: str,
    model: Model,
    rows: Sequence[Labelled],
    known: Sequence[Labelled],
    methods: Sequence[str] = METHODS,
) -> None:
    """The baseline takes each idiom's commoner label in `known`."""
    examples = [row.example for row in rows if row.found]
    run = Run(0, [], list(range(len(examples))))
    predictions = Experiment(examples, model, methods).predictions([run], serial_map)
    baseline = commoner_label([row.example for row in known], examples).idiomatic
    predictions.loc[predictions["method"] == "majority", "predicted"] = baseline
    show(title, predictions, len(rows))


def score_extended(title: str, model: Model, rows: list[Labelled], split: str) -> None:
    runs = given_splits(rows, "split", ["train"], [split])
    found = [run._replace(test=[i for i in run.test if rows[i].found]) for run in runs]
    experiment = Experiment([row.example for row in rows], model.only("best"), METHODS)
    show(title, experiment.predictions(found, serial_map), len(runs[0].test))


def score_finding(model: Model, folder: Path, bnc: Sequence[str]) -> None:
    _, hits, _, meant = scan_annotated(folder, bnc)
    print(f"\nPIE corpus: {len(meant)} idiomatic uses, {len(hits)} hits")
    decided = {m: model.decide([hit.use for hit in hits], m).idiomatic for m in METHODS}
    for name, idiomatic in (decided | {"every hit": np.ones(len(hits), bool)}).items():
        called = {key_of(hit) for hit, yes in zip(hits, idiomatic, strict=True) if yes}
        right = len(called & meant)
        precision, recall, f1 = (
            right / len(called),
            right / len(meant),
            2 * right / (len(called) + len(meant)),
        )
        print(f"  {name}: precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}", flush=True)


def score_unseen(
    splits: dict[str, list[Labelled]], official: list[Labelled], split: str, delta_folder: Path
) -> None:
    """Refits everything without the held-out idioms, and without their rows' sentences."""
    keys = sentence_keys(row.example.use.text for row in official)
    train, dev = (without(of_train_idioms(splits[name]), keys) for name in ("train", "dev"))
    lexicon, files = load_lexicon(), load_encoder_files()
    if not delta_folder.exists():
        save_delta(fit_first_delta(train, files), delta_folder)
    model = fit_builtin(train, dev, lexicon, load_model().vectors, files, load_delta(delta_folder))
    score("MAGPIE, unseen idioms", model, [r for r in official if r.cells["split"] == split], train)
    written = read_labels([data_path("examples.tsv")], lexicon).rows
    held_out = [row for row in written if row.cells["idiom_split"] == split]
    score("contrasting sentences, unseen idioms", model, held_out, train)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.accuracy", description=__doc__)
    add = parser.add_argument
    add("--data", type=Path, required=True, help="holds labelled/, vnc_splits/ and finding/")
    add("--bnc", nargs="+", default=[], help="folders of BNC XML, for finding/")
    add("--split", choices=("dev", "test"), default="test", help="dev skips sets that have none")
    add("--parts", nargs="+", choices=PARTS, default=PARTS)
    add("--unseen-delta", type=Path, default=Path("out/unseen-delta"), help="fitted if absent")
    arguments = parser.parse_args()
    data, split, parts = arguments.data, arguments.split, arguments.parts
    lexicon, model = load_lexicon(), load_model()

    def read(*names: str) -> list[Labelled]:
        return read_labels([data / name for name in names], lexicon).rows

    splits = builtin_splits(data / "labelled/magpie.jsonl", lexicon, set())
    if "builtin" in parts and split == "test":  # the built-in model has learnt the dev rows
        natural = [row for row in splits["train"] if not is_written(row)]
        score(
            "MAGPIE, random split", model, [r for r in splits[split] if not is_written(r)], natural
        )
        score("contrasting sentences", model, list(filter(is_written, splits[split])), natural)
        twelve = [row for row in read("labelled/vnc_tokens.jsonl") if row.cells["idiom"] in TWELVE]
        score(
            "VNC-Tokens, the twelve",
            model,
            twelve,
            twelve,
            ["p_idf", "covar_fro", "covar_sp", *METHODS],
        )
    if "finding" in parts and split == "test" and arguments.bnc:
        score_finding(model, data / "finding", arguments.bnc)
    if "extended" in parts:
        score_extended("SemEval, known phrases", model, read("labelled/semeval_known.jsonl"), split)
    if "extended" in parts and split == "test":
        vnc = read("vnc_splits/TEST-Train.csv", "vnc_splits/TEST-Test.csv")
        score_extended("VNC splits", model, vnc, split)
    if "unseen" in parts:
        score_unseen(splits, read("labelled/magpie_unseen.jsonl"), split, arguments.unseen_delta)


if __name__ == "__main__":
    main()
