"""Fits the built-in model's methods, and makes them small enough to ship."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import logit

from idiomspark.building.training_data import TAUGHT, WRITTEN, Row
from idiomspark.classifiers.encoder_head import EncoderHead
from idiomspark.classifiers.fast.classifier import fit_fast
from idiomspark.classifiers.learner import Floats
from idiomspark.classifiers.methods import LEARNERS, MARGIN_METHODS
from idiomspark.classifiers.model import Model
from idiomspark.classifiers.papers.fitting import contexts_of, fit_per_idiom
from idiomspark.classifiers.papers.per_idiom import Margins
from idiomspark.classifiers.papers.scatter import Scatter
from idiomspark.encoder.protocol import Encoded
from idiomspark.lexicon.entries import LITERAL_SHARES, Lexicon
from idiomspark.records import Use
from idiomspark.storage.manifests import Arrays
from idiomspark.vectors.table import Vectors

SCATTER_DIMENSIONS = 48
_HALVED = ("scatter", "values", "directions", "cue_weights", "idiom_weights")
_LEAST_CUE_WEIGHT = 0.01
_ROWS_AT_ONCE = 4096
# The rest was chosen on dev rows. In log odds: a model is slow to see a literal use, since most
# idioms seldom have one, and slower still for an idiom without labels.
_TOWARD_LITERAL, _UNSEEN_TOWARD_LITERAL = 0.3, 0.6
_PRIOR_WEIGHT = 0.6  # of the log odds that an entry's `literal` stands for
_FAST_CAP = 4.0
# Of the encoder's weight. A free fit gives `fast` twice that, as it knows each idiom's usual
# label, and it then outvotes the encoder on the literal uses that are hardest to see.
_FAST_SHARE = 0.4
LIMITS = {"best": (3.0, 2.5, 6.0), "large": (6.0, 6.0, np.inf)}  # see `EncoderHead`


def fit_plain_methods(rows: Sequence[Row], lexicon: Lexicon, vectors: Vectors) -> Model:
    """The methods that need no encoder. Taught rows serve `fast` alone, to keep the rest small."""
    labelled = [row for row in rows if row.origin != TAUGHT]
    taught = [row for row in rows if row.origin == TAUGHT]
    parts: dict[str, Arrays] = {}
    margins = []
    for method in (*MARGIN_METHODS, "covar_sp"):
        learner = LEARNERS[method]
        if isinstance(learner, Scatter):
            learner = replace(learner, dimensions=SCATTER_DIMENSIONS)
        fitted, held_out = fit_per_idiom(learner, [row.example for row in labelled], vectors)
        parts[method] = fitted.arrays
        if method in MARGIN_METHODS:
            batches = (
                taught[at : at + _ROWS_AT_ONCE] for at in range(0, len(taught), _ROWS_AT_ONCE)
            )
            contexts = (contexts_of([row.example for row in batch], vectors) for batch in batches)
            others = (fitted.margins(batch, pooled=False) for batch in contexts)
            margins.append(Margins(*map(np.concatenate, zip(held_out, *others, strict=True))))
    parts["fast"] = _fit_fast([*labelled, *taught], lexicon, vectors, margins)
    halved = {
        m: {f: a.astype(np.float16) if f in _HALVED else a for f, a in p.items()}
        for m, p in parts.items()
    }
    return Model(vectors, halved, sorted({entry.idiom for entry in lexicon}))


def _fit_fast(
    rows: list[Row], lexicon: Lexicon, vectors: Vectors, margins: list[Margins]
) -> Arrays:
    priors = {
        e.idiom: -_PRIOR_WEIGHT * logit(LITERAL_SHARES[e.literal]) for e in lexicon if e.literal
    }
    middle = np.mean([priors.get(row.use.idiom, 0) for row in rows])  # an unknown idiom gets this
    written = np.array([row.origin in WRITTEN for row in rows])
    examples = [row.example for row in rows]
    centred = {idiom: prior - middle for idiom, prior in priors.items()}
    fast = dict(fit_fast(examples, vectors, margins, written, centred)[0].arrays)
    kept = np.abs(fast["cue_weights"]) >= _LEAST_CUE_WEIGHT
    fast.update(cues=fast["cues"][kept], cue_weights=fast["cue_weights"][kept])
    fast["intercept"] = fast["intercept"] - _TOWARD_LITERAL
    return fast | {"unseen_shift": np.array([-_UNSEEN_TOWARD_LITERAL])}


def fast_logits(model: Model, uses: Sequence[Use]) -> Floats:
    return logit(model.decide(uses, "fast").score.clip(1e-6, 1 - 1e-6))


def fit_head(method: str, dev: Sequence[Row], fast: Floats, encoded: Encoded) -> EncoderHead:
    """Calibrates the mix of the two logits on rows that neither `fast` nor the encoder has seen."""
    from sklearn.linear_model import LogisticRegression

    mixed = _FAST_SHARE * fast.clip(-_FAST_CAP, _FAST_CAP) + encoded.logit
    fitted = LogisticRegression().fit(mixed[:, None], [row.idiomatic for row in dev])
    slope, intercept = fitted.coef_.item(), fitted.intercept_.item()
    weights = [_FAST_SHARE * slope, slope, intercept]
    return EncoderHead.weighing(weights, encoded.features.shape[1], LIMITS[method], _FAST_CAP)
