"""Rebuilds the built-in word vectors, adapters, model, sense chooser and paraphrase table."""

import argparse
import logging
import sys
from pathlib import Path

from idiomspark.encoder.hub import require_extra
from idiomspark.errors import IdiomsparkError
from idiomspark.storage.builtin import data_path

if __name__ == "__main__":
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M")
    logging.getLogger("idiomspark").setLevel(logging.INFO)
    try:
        require_extra("large", "a rebuild")
        from idiomspark.building.rebuild import STEPS, RebuildSettings, run

        parser = argparse.ArgumentParser("python -m idiomspark.building", description=__doc__)
        add = parser.add_argument
        add("--magpie", type=Path, help="MAGPIE as a labels file; the step paraphrases needs none")
        add("--corpora", nargs="+", default=[], help="real text, labelled and to be labelled")
        add("--hold-out", nargs="+", default=[], help="texts whose sentences stay out of training")
        add("--steps", nargs="+", choices=STEPS, default=list(STEPS), help="default: all")
        add("--output", type=Path, default=data_path(""), help="default: the package's data folder")
        purpose = "stages and checkpoints; remove it to start afresh (default: out/rebuild)"
        add("--work", type=Path, default=Path("out/rebuild"), help=purpose)
        run(RebuildSettings(**vars(parser.parse_args())))
    except IdiomsparkError as error:
        sys.exit(f"idiomspark: error: {error}")
