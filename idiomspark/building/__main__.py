"""Rebuilds the built-in word vectors, encoder delta, model and paraphrase table."""

import argparse
import sys
from pathlib import Path

from idiomspark.building.model import fit_builtin, fit_delta
from idiomspark.building.paraphrases import build_paraphrase_table
from idiomspark.building.training_data import builtin_splits, corpus_sentences
from idiomspark.classifiers.folder import save_model
from idiomspark.encoder.base import load_encoder_files
from idiomspark.encoder.delta import load_delta, save_delta
from idiomspark.errors import IdiomsparkError
from idiomspark.lexicon.files import load_lexicon
from idiomspark.storage.builtin import data_path
from idiomspark.text.tokens import split_words
from idiomspark.vectors.distil import distil
from idiomspark.vectors.files import load_vectors

STEPS = ("vectors", "encoder", "model", "paraphrases")


def rebuild(magpie: Path, hold_out: list[str], steps: list[str], folder: Path) -> None:
    """A step that is left out keeps what ships. New vectors are saved with a new model."""
    lexicon, files = load_lexicon(), load_encoder_files()
    if {"vectors", "encoder", "model"} & set(steps):
        splits = builtin_splits(magpie, lexicon, corpus_sentences(hold_out))
        vectors, delta = load_vectors(), load_delta()
        if "vectors" in steps:
            texts = [data_path(name).read_text("utf-8") for name in ("lexicon.tsv", "examples.tsv")]
            vectors = distil(files, {word for words in split_words(texts) for word in words})
        if "encoder" in steps:
            delta = fit_delta(splits["train"], files)
            save_delta(delta, folder / "encoder")
        model = fit_builtin(splits["train"], splits["dev"], lexicon, vectors, files, delta)
        save_model(model, folder / "model")
    if "paraphrases" in steps:
        build_paraphrase_table(folder / "paraphrases")


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m idiomspark.building", description=__doc__)
    add = parser.add_argument
    add("--magpie", type=Path, required=True, help="MAGPIE as a labels file with a `split` column")
    add("--hold-out", nargs="+", default=[], help="texts whose sentences stay out of training")
    add("--steps", nargs="+", choices=STEPS, default=list(STEPS), help="default: all")
    add("--output", type=Path, default=data_path(""), help="default: the package's data folder")
    arguments = parser.parse_args()
    try:
        rebuild(arguments.magpie, arguments.hold_out, arguments.steps, arguments.output)
    except IdiomsparkError as error:
        sys.exit(f"idiomspark: error: {error}")
