import json

import numpy as np
import pytest

from idiomspark.building.paraphrases import LabelledPairs, corrected
from idiomspark.lexicon.files import load_lexicon
from idiomspark.paraphrase.methods import builtin_settings
from idiomspark.paraphrase.neighbours import PAIR
from idiomspark.paraphrase.table import load_paraphrases
from idiomspark.storage.builtin import data_path


@pytest.fixture(scope="module")
def pairs():
    rows = load_paraphrases().rows
    return set(zip(rows["idiom"].to_pylist(), rows["paraphrase"].to_pylist(), strict=True))


def test_it_pairs_entries_of_the_lexicon_in_both_directions(pairs):
    assert pairs == {(other, idiom) for idiom, other in pairs}
    assert {idiom for idiom, _ in pairs} <= {entry.idiom for entry in load_lexicon()}


def test_it_was_built_with_the_shipped_weights():
    run = json.loads((data_path("paraphrases") / "run.json").read_bytes())
    assert tuple(run["fitted"]["weights"]) == builtin_settings("best").weights


def test_clear_synonyms_are_there_and_opposites_are_not(pairs):
    assert pairs >= {
        ("over the moon", "on cloud nine"),
        ("spill the beans", "let the cat out of the bag"),
        ("kick the bucket", "bite the dust"),
        ("hopping mad", "up in arms"),
    }
    assert not pairs & {
        ("heart of steel", "heart of glass"),
        ("in the loop", "out of the loop"),
        ("above par", "below par"),
        ("fall short", "make the grade"),
    }


def test_its_senses_are_the_lexicons():
    rows, lexicon = load_paraphrases().rows, load_lexicon()
    listed = zip(*(rows[name].to_pylist() for name in ("idiom", "sense", "meaning")), strict=True)
    known = {(e.idiom, n, s.definition) for e in lexicon for n, s in enumerate(e.senses, 1)}
    assert set(listed) <= known


class FixedScores:
    def __len__(self):
        return 5

    def pairs(self, left, right):
        scores = {1: 0.99, 2: 0.95, 3: 0.5, 4: -np.inf}
        return np.array([(0, other, scores[other], False) for other in right], PAIR)


def test_labels_overrule_scores_but_not_the_bar_on_opposites():
    scorer = FixedScores()
    labelled = LabelledPairs(*map(np.array, ([0, 0, 0], [2, 3, 4], [False, True, True], [])))
    pairs = corrected(scorer.pairs([0, 0], [1, 2]), labelled, scorer)
    assert pairs[["right", "score"]].tolist() == [(1, 0.99), (3, 0.95)]
