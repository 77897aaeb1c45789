import numpy as np
import pytest

from idiomspark.classifiers.contexts import Contexts
from idiomspark.classifiers.papers.cform import CanonicalForm, canonical
from idiomspark.classifiers.papers.syntax import dictionary_pattern, patterns_of
from idiomspark.records import Use
from idiomspark.vectors.table import Vectors

VECTORS = Vectors.of(["brick", "loud"], np.eye(2))


def contexts(*marked):
    """Pairs of an idiom and a text with the span in brackets."""
    uses = [
        Use(idiom, text.replace("[", "").replace("]", ""), text.index("["), text.index("]") - 1)
        for idiom, text in marked
    ]
    return Contexts(uses, VECTORS)


@pytest.mark.parametrize(
    ("idiom", "text", "pattern"),
    [
        ("take heart", "The team [took heart].", 1),
        ("hit a wall", "We [hit a brick wall].", 2),
        ("hit a wall", "We [hit the wall].", 3),
        ("hit a wall", "We [hit that wall].", 4),
        ("pull someone's leg", "Stop [pulling my leg].", 5),
        ("pull someone's leg", "She [pulled the boy’s leg].", 5),
        ("pull your punches", "It [pulls no punches].", 6),
        ("hit a wall", "Balls [hit the two walls].", 7),
        ("hit a wall", "Balls [hit these walls].", 8),
        ("find your feet", "He [found his own feet].", 9),
        ("have a word", "We [had a few words].", 10),
        ("blow the whistle", "The [whistle was never blown].", 11),
        ("blow the whistle", "I saw the loud [whistle she had blown].", 3),
        ("in the bag", "It is [in the bag].", 3),
        ("in the bag", "It is [in her bags].", 9),
        ("rub it in", "Don't [rub it in].", 1),
        ("rub it in", "Now [rub it well in].", 10),
    ],
)
def test_patterns(idiom, text, pattern):
    assert patterns_of(contexts(("take heart", "[Take heart] the"), (idiom, text)))[1] == pattern


def test_dictionary_forms_have_patterns():
    names = ["spill the beans", "pull someone's leg", "red herring", "in a fix", "in and out"]
    assert [dictionary_pattern(name) for name in names] == [7, 5, 1, 2, 1]


def test_a_pattern_is_canonical_if_its_z_score_is_above_one():
    # The mean is 2 and the deviation √(162/11 − 4) = 3.28, so it takes more than 5.28 uses.
    counts = np.array([1, 10, 6, 0, 5, 0, 0, 0, 0, 0, 0])
    assert (np.flatnonzero(canonical(counts)) + 1).tolist() == [2, 3]
    assert not canonical(np.full(11, 4)).any()


def test_counts_decide_whatever_the_labels_and_the_dictionary_form_stands_in_for_them():
    wall = [("hit a wall", "[hit the wall]")] * 6 + [("hit a wall", "[hit a wall]")]
    seen = contexts(*wall, ("hit the roof", "[hit a roof]"))
    test = contexts(
        *wall[-2:],
        ("hit the roof", "[hit the roof]"),
        ("hit the roof", "[hit a roof]"),
        ("in the bag", "[in the bag]"),
        ("in the bag", "[in a bag]"),
    )
    learner = CanonicalForm()
    state = learner.fit(learner.statistics(seen, np.zeros(len(seen), bool)))
    assert learner.margins(state, test).tolist() == [1, -1, 1, -1, 1, -1]
