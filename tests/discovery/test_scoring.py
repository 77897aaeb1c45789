import numpy as np

from idiomspark.discovery.scoring import fit_scorer, load_scorer


def test_a_saved_scorer_finds_its_measures_by_name(tmp_path):
    signal, noise = np.random.default_rng(0).normal(size=(2, 600))
    measures = {"noise": noise, "signal": 50 + 1000 * signal}
    scorer, held_out = fit_scorer(measures, signal > 0, np.arange(600) % 2)
    assert ((held_out > 0) == (signal > 0)).mean() > 0.9
    scorer.save(tmp_path, "score")
    reordered = {"other": noise, "signal": measures["signal"], "noise": noise}
    assert (load_scorer("score", tmp_path).logits(reordered) == scorer.logits(measures)).all()
