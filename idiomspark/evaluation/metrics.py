"""Figures from a table of predictions. The positive class is idiomatic.

A figure is computed for each repeat, and averaged. Its 95% interval is Student's over the repeats,
or, where there is one repeat and the figure is a share of rows, Wilson's.
"""

from typing import TYPE_CHECKING, Any

import numpy as np

from idiomspark.evaluation.paper_2016 import IDIOMATICITY, by_own_names

if TYPE_CHECKING:
    import pandas as pd

BINS = 10
OVER_IDIOMS = ("accuracy", "balanced_accuracy", "precision", "recall", "literal_recall")
_SIZES = ("rows", "idiomatic_rows", "literal_rows")
_OUT_OF = {"accuracy": "rows", "recall": "idiomatic_rows", "literal_recall": "literal_rows"}
_CONFIDENCE = 0.95


def by_idiom(predictions: "pd.DataFrame") -> "pd.DataFrame":
    figures = _figures(predictions, ["method", "idiom", "repeat"])
    return _over_repeats(figures, ["method", "idiom"])


def by_method(predictions: "pd.DataFrame") -> "pd.DataFrame":
    """Figures over all rows, and, named `idiom_...`, their means over idioms."""
    keys = ["method", "repeat"]
    per_idiom = _figures(predictions, [*keys, "idiom"])[list(OVER_IDIOMS)]
    figures = _figures(predictions, keys).join(per_idiom.groupby(keys).mean().add_prefix("idiom_"))
    errors = {key: calibration_error(rows) for key, rows in predictions.groupby(keys)}
    figures["calibration_error"] = [errors[key] for key in figures.index]
    return _over_repeats(figures, ["method"])


def _figures(predictions: "pd.DataFrame", keys: list[str]) -> "pd.DataFrame":
    """A recall is NaN for a class without rows; precision is 0 if no row is called idiomatic."""
    truth, called = predictions["truth"], predictions["predicted"]
    cells = predictions[keys].assign(
        rows=1,
        idiomatic_rows=truth,
        literal_rows=~truth,
        called=called,
        hits=truth & called,
        literal_hits=~truth & ~called,
    )
    n = cells.groupby(keys, sort=False).sum()
    recall, literal_recall = n.hits / n.idiomatic_rows, n.literal_hits / n.literal_rows
    f1 = 2 * n.hits / (n.idiomatic_rows + n.called)
    literal_f1 = 2 * n.literal_hits / (n.literal_rows + n.rows - n.called)
    return n[list(_SIZES)].assign(
        accuracy=(n.hits + n.literal_hits) / n.rows,
        precision=(n.hits / n.called).fillna(0),
        recall=recall,
        literal_recall=literal_recall,
        balanced_accuracy=(recall + literal_recall) / 2,
        macro_f1=(f1.fillna(literal_f1) + literal_f1.fillna(f1)) / 2,
    )


def _over_repeats(figures: "pd.DataFrame", keys: list[str]) -> "pd.DataFrame":
    from scipy.stats import t

    groups = figures.groupby(keys, sort=False)
    means, counts, errors = groups.mean(), groups.count(), groups.sem()
    table = means[list(_SIZES)].copy()
    for name in means.columns.drop(list(_SIZES)):
        reach = errors[name] * t.interval(_CONFIDENCE, counts[name] - 1)[1]
        low, high = means[name] - reach, means[name] + reach
        if name in _OUT_OF:
            for key in means.index[counts[name] == 1]:
                low[key], high[key] = _wilson(means.at[key, name], means.at[key, _OUT_OF[name]])
        table[name] = means[name]
        table[f"{name}_low"], table[f"{name}_high"] = low.clip(0, 1), high.clip(0, 1)
    return table.reset_index()


def _wilson(share: float, rows: float) -> tuple[float, float]:
    from scipy.stats import binomtest

    trials = max(round(rows), 1)
    return binomtest(round(share * trials), trials).proportion_ci(_CONFIDENCE, "wilson")


def reliability(predictions: "pd.DataFrame") -> "pd.DataFrame":
    """For each tenth of the range of scores: the mean score, the idiomatic share, the rows."""
    scored = predictions.dropna(subset="score")
    bins = scored.groupby(np.minimum(scored["score"] * BINS // 1, BINS - 1).to_numpy())
    return bins.agg(score=("score", "mean"), share=("truth", "mean"), rows=("truth", "size"))


def calibration_error(predictions: "pd.DataFrame") -> float:
    bins = reliability(predictions)
    if bins.empty:
        return np.nan
    return float(np.average((bins["score"] - bins["share"]).abs(), weights=bins["rows"]))


def idiomaticity_correlations(idioms: "pd.DataFrame") -> list[dict[str, Any]]:
    """Pearson's r between accuracy and the paper's ranks, given three ranked idioms or more."""
    from scipy.stats import pearsonr

    ranks = by_own_names(IDIOMATICITY, idioms["idiom"].unique().tolist())
    ranked = idioms.assign(rank=idioms["idiom"].map(ranks)).dropna(subset="rank")
    correlations = []
    for method, own in ranked.groupby("method", sort=False):
        if len(own) > 2 and own["rank"].nunique() > 1 and np.ptp(own["accuracy"]) > 1e-9:
            r, p = map(float, pearsonr(own["rank"], own["accuracy"]))
            correlations.append({"method": method, "idioms": len(own), "r": r, "p": p})
    return correlations
