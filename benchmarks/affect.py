"""Does the emotion of a use's context tell `fast` anything new? Cross-validated on the dev rows."""

import argparse
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, log_loss, roc_auc_score
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from idiomspark.building.model import fast_logits
from idiomspark.building.training_data import DEV, magpie_rows
from idiomspark.classifiers.contexts import Contexts
from idiomspark.classifiers.folder import load_model
from idiomspark.lexicon.files import load_lexicon
from idiomspark.vectors.table import Vectors

# A word's rating is its mean cosine with the first words, less that with the second.
_SCALES = {
    "valence": (
        "happy delighted love wonderful joy excellent pleasant success hope kind",
        "sad miserable hate terrible grief awful nasty failure despair cruel",
    ),
    "arousal": (
        "furious terrified thrilled panic rage ecstatic shocked frantic outrage excited",
        "calm ordinary table routine quiet plain paper usual shelf average",
    ),
}


def ratings(vectors: Vectors, high: str, low: str) -> np.ndarray:
    poles = [vectors.unit[vectors.rows(words.split())].mean(axis=0) for words in (high, low)]
    return np.asarray(vectors.unit @ (poles[0] - poles[1]))


def affect_features(contexts: Contexts) -> np.ndarray:
    """The mean, highest, lowest and mean absolute rating of each context's words, on each scale."""
    rated = np.column_stack([ratings(contexts.vectors, *poles) for poles in _SCALES.values()])
    bags = np.split(rated[contexts.bags.rows], np.cumsum(contexts.bags.sizes)[:-1])
    bags = [bag if len(bag) else np.zeros((1, len(_SCALES))) for bag in bags]
    return np.array([np.r_[b.mean(0), b.max(0), b.min(0), np.abs(b).mean(0)] for b in bags])


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.affect", description=__doc__)
    parser.add_argument("--magpie", required=True, help="as for the rebuild")
    purpose = "fitted without the dev rows (default: the rebuild's first model)"
    parser.add_argument("--model", type=Path, default=Path("out/rebuild/first"), help=purpose)
    arguments = parser.parse_args()
    model = load_model(arguments.model)
    rows = [r for r in magpie_rows(arguments.magpie, load_lexicon()) if r.split == DEV and r.found]
    uses, labels = [row.use for row in rows], [row.idiomatic for row in rows]
    affect, fast = affect_features(Contexts(uses, model.vectors)), fast_logits(model, uses)[:, None]
    print(f"{len(rows):,} rows")
    for name, features in {"affect": affect, "fast": fast, "both": np.c_[fast, affect]}.items():
        learner = make_pipeline(StandardScaler(), LogisticRegression())
        score = cross_val_predict(learner, features, labels, cv=5, method="predict_proba")[:, 1]
        print(
            f"{name:7} accuracy {accuracy_score(labels, score >= 0.5):.3f}  "
            f"AUC {roc_auc_score(labels, score):.3f}  log loss {log_loss(labels, score):.4f}"
        )


if __name__ == "__main__":
    main()
