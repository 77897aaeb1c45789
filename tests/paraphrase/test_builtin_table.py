import json

import pytest

from idiomspark.lexicon.files import load_lexicon
from idiomspark.paraphrase.methods import builtin_settings
from idiomspark.paraphrase.table import load_paraphrases
from idiomspark.storage.builtin import data_path


@pytest.fixture(scope="module")
def pairs():
    return {(idiom, other) for idiom, found in load_paraphrases().items() for other, _ in found}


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
        ("hopping mad", "go off on one"),
    }
    assert not pairs & {
        ("heart of steel", "heart of glass"),
        ("in the loop", "out of the loop"),
        ("above par", "below par"),
        ("fall short", "make the grade"),
    }
