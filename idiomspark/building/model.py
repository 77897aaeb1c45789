"""Fits the built-in model, and makes it small enough to ship."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from idiomspark.building.training_data import is_written, of_train_idioms
from idiomspark.classifiers import best
from idiomspark.classifiers.model import Model
from idiomspark.classifiers.training import train
from idiomspark.encoder.base import EncoderFiles
from idiomspark.encoder.finetune import finetune
from idiomspark.encoder.spans import SpanEncoder
from idiomspark.labels.files import Labelled
from idiomspark.lexicon.entries import Lexicon
from idiomspark.records import Example
from idiomspark.storage.manifests import Arrays
from idiomspark.vectors.table import Vectors

SCATTER_DIMENSIONS = 48
_HALVED = ("scatter", "values", "directions", "cue_weights", "idiom_weights")
_LEAST_CUE_WEIGHT = 0.01
# In log odds. Most idioms in MAGPIE are never literal, which makes a model slow to see a literal
# use; on the dev rows this much helps the contrasting examples at no cost on MAGPIE.
_TOWARD_LITERAL = 0.3
# Further, for an idiom without labels: it makes the mean score right on the held-out dev idioms.
_UNSEEN_TOWARD_LITERAL = 0.6
_NATURAL_ROWS = 3  # MAGPIE rows from which an idiom's own share of literal uses is learnt


def fit_first_delta(rows: Sequence[Labelled], files: EncoderFiles) -> Arrays:
    """Fine-tunes on the idioms that are not held out, so it can be scored on those that are."""
    return finetune(*_by_origin(of_train_idioms(rows)), files=files)


def fit_delta(rows: Sequence[Labelled], files: EncoderFiles) -> Arrays:
    start = fit_first_delta(rows, files)
    return finetune(*_by_origin(rows), files=files, start=start)


def _by_origin(rows: Sequence[Labelled]) -> tuple[list[Example], list[Example]]:
    natural = [row.example for row in rows if not is_written(row)]
    return natural, [row.example for row in rows if is_written(row)]


def fit_builtin(
    train_rows: Sequence[Labelled],
    dev_rows: Sequence[Labelled],
    lexicon: Lexicon,
    vectors: Vectors,
    files: EncoderFiles,
    delta: Arrays,
) -> Model:
    """`delta` was fine-tuned on `train_rows`, so only `dev_rows` can tell how far to trust it."""
    encoder = SpanEncoder(files, delta)
    first = _fit(train_rows, lexicon, vectors, ["fast"])
    examples = [row.example for row in dev_rows if row.found]
    scores = first.decide([example.use for example in examples], "fast").score.clip(1e-6, 1 - 1e-6)
    logits = np.log(scores / (1 - scores))
    counts = first.fast.label_counts([example.use.idiom for example in examples])
    asked = np.flatnonzero(best.needs_encoder(logits, counts))
    head = best.fit_head(None, encoder, [examples[index] for index in asked], logits[asked])
    model = _fit([*train_rows, *dev_rows], lexicon, vectors, ["fast", "covar_sp"])
    model.parts["best"], model.encoder = head.arrays, encoder
    return model


def _fit(rows: Sequence[Labelled], lexicon: Lexicon, vectors: Vectors, methods: list[str]) -> Model:
    written = np.array([is_written(row) for row in rows])
    names = [row.example.use.idiom for row in rows]
    natural = Counter(row.example.use.idiom for row in rows if not is_written(row))
    model = train(
        [row.example for row in rows],
        vectors,
        methods,
        idioms=[entry.idiom for entry in lexicon],
        balanced=written & np.array([natural[name] >= _NATURAL_ROWS for name in names]),
        scatter_dimensions=SCATTER_DIMENSIONS,
    )
    fast = model.parts["fast"]
    kept = np.abs(fast["cue_weights"]) >= _LEAST_CUE_WEIGHT
    fast.update(cues=fast["cues"][kept], cue_weights=fast["cue_weights"][kept])
    fast["intercept"] = fast["intercept"] - _TOWARD_LITERAL
    fast["unseen_shift"] = np.array([-_UNSEEN_TOWARD_LITERAL])
    parts = {
        method: {f: a.astype(np.float16) if f in _HALVED else a for f, a in part.items()}
        for method, part in model.parts.items()
    }
    return Model(vectors, parts, model.idioms)
