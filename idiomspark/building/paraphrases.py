"""Makes the built-in paraphrase table, and the settings that the paraphrase methods ship with.

`paraphrase_pairs.tsv` holds model-labelled pairs of the built-in senses. Most were candidates of
`best`; the model wrote the others itself.
"""

import csv
import logging
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from idiomspark.encoder.base import DEFAULT_ENCODER
from idiomspark.errors import IdiomsparkError
from idiomspark.labels.pair_files import read_pairs
from idiomspark.lexicon.files import load_lexicon
from idiomspark.paraphrase import methods, phrases
from idiomspark.paraphrase.build import PART, definitions_of, refit, write_pairs
from idiomspark.paraphrase.neighbours import Scorer, candidates
from idiomspark.paraphrase.senses import NumberedSense, SenseScorer, senses_of
from idiomspark.paraphrase.similarity import DECIMALS, MethodContext, Settings, unstandardised
from idiomspark.paraphrase.table import JOB
from idiomspark.records import ParallelMap, serial_map
from idiomspark.storage import runfile
from idiomspark.storage.builtin import data_path
from idiomspark.storage.manifests import write_manifest
from idiomspark.vectors.table import Vectors

_log = logging.getLogger(__name__)
# For pairs without a label. It is high, since no paraphrase is better than a wrong one.
THRESHOLD = 0.9
PAIRS_FILE = "paraphrase_pairs.tsv"
_CREDIT = (
    "Fitted on the 400 development pairs of Pershina, He and Grishman (2015), "
    "Idiom Paraphrases: Seventh Heaven vs Cloud Nine; github.com/masha-p/Idiom_Paraphrases. "
    f"{phrases.SETTINGS_NAME} is fitted on {PAIRS_FILE}"
)


class LabelledPairs(NamedTuple):
    left: np.ndarray  # the lower position among the senses
    right: np.ndarray
    fits: np.ndarray
    is_candidate: np.ndarray


def labelled_pairs(senses: Sequence[NumberedSense]) -> LabelledPairs:
    """Those whose senses are still in the lexicon."""
    position = {(numbered.idiom, str(numbered.number)): at for at, numbered in enumerate(senses)}
    with data_path(PAIRS_FILE).open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    found = []
    for row in rows:
        sides = [position.get((row[f"idiom{n}"], row[f"sense{n}"]), -1) for n in "12"]
        if min(sides) >= 0:
            found.append((*sorted(sides), row["label"] == "1", row["origin"] == "best"))
    _log.info("the lexicon has both senses of %d of the %d labelled pairs", len(found), len(rows))
    return LabelledPairs(*map(np.array, zip(*found, strict=True)))


def corrected(found: np.ndarray, labelled: LabelledPairs, scorer: Scorer) -> np.ndarray:
    """Labels overrule scores. A pair that fits has its score scaled into the range that is kept."""
    size = len(scorer)
    has_label = np.isin(
        found["left"].astype(int) * size + found["right"], labelled.left * size + labelled.right
    )
    fitting = scorer.pairs(labelled.left[labelled.fits], labelled.right[labelled.fits])
    fitting = fitting[np.isfinite(fitting["score"])]  # opposites stay barred
    fitting["score"] = np.round(THRESHOLD + (1 - THRESHOLD) * fitting["score"], DECIMALS)
    return np.concatenate([found[~has_label], fitting])


def build_paraphrase_table(
    folder: Path, parallel_map: ParallelMap = serial_map, encoder: str | None = None
) -> None:
    """Writes the table of the built-in lexicon, and its `run.json`, into `folder`."""
    settings = replace(methods.builtin_settings("best"), threshold=THRESHOLD)
    lexicon, top = load_lexicon(), methods.DEFAULT_TOP
    senses = senses_of(lexicon)
    context = MethodContext(None, encoder, parallel_map)
    scorer = SenseScorer(senses, lexicon, "best", settings, context)
    found = candidates(scorer, THRESHOLD, top, parallel_map)
    pairs = corrected(found, labelled_pairs(senses), scorer)
    run = write_pairs(folder, lexicon, senses, pairs, settings, top)
    options = {"method": "best", "encoder": DEFAULT_ENCODER, "top": top, "threshold": THRESHOLD}
    (folder / runfile.NAME).write_bytes(
        runfile.render_run(JOB, {"settings": options | {"labels": PAIRS_FILE}} | run, [PART])
    )


def fit_paraphrase_settings(
    paper_data: Path, folder: Path, encoder: str | None = None, vectors: Vectors | None = None
) -> None:
    """From a copy of the 2015 paper's repository to the settings file in `folder`."""
    lexicon = load_lexicon(paper_data / "idioms_dataset_2432")
    pairs, definitions = read_pairs(paper_data / "development", lexicon), definitions_of(lexicon)[0]
    context = MethodContext(vectors, encoder)
    fitted = {method: refit(method, pairs, definitions, context) for method in methods.METHODS}
    fitted[phrases.SETTINGS_NAME] = fit_phrase_settings(fitted["best"], context)
    content = {"credit": _CREDIT, "methods": {name: asdict(fitted[name]) for name in fitted}}
    write_manifest(folder / methods.SETTINGS_FILE, methods.FORMAT, methods.VERSION, content)


def fit_phrase_settings(best: Settings, context: MethodContext) -> Settings:
    """On the labelled candidates, since those are the pairs that it will meet."""
    from sklearn.linear_model import LogisticRegression

    lexicon = load_lexicon()
    senses = senses_of(lexicon)
    scorer = SenseScorer(senses, lexicon, "best", best, context)
    if not scorer.phrases:
        raise IdiomsparkError("the built-in lexicon has no plain phrases")
    labelled = labelled_pairs(senses)
    left, right, fits, _ = (column[labelled.is_candidate] for column in labelled)
    features = scorer.phrases.features(left, right, scorer.definition_scores(left, right))
    weights, intercept = unstandardised(LogisticRegression(max_iter=1000), features, fits)
    return Settings(weights, intercept, logistic=True)
