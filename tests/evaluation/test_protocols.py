from collections import Counter

import pytest

from idiomspark.errors import UsageError
from idiomspark.evaluation import protocols
from idiomspark.evaluation.predicting import commoner_label
from idiomspark.labels.files import Labelled
from idiomspark.records import Example, Use


def row(idiom, idiomatic, text, **cells):
    return Labelled(Example(Use(idiom, text, 0, 1), idiomatic), True, cells)


def invent(sizes):
    labels = [(idiom, n < i) for idiom, (i, lit) in sizes.items() for n in range(i + lit)]
    return [row(*pair, f"{'x' * n}y") for n, pair in enumerate(labels)]


def tally(rows, indices):
    return Counter((rows[i].example.use.idiom, rows[i].example.idiomatic) for i in indices)


def test_training_loses_the_rows_that_share_a_sentence_with_the_test_rows():
    rows = [
        row("a", True, "It didn't rain that year. Nobody minded the drought.", split="test"),
        row("a", True, "Hold it!", split="Test"),
        row("a", True, "Spring came . It did n't rain that year at all .", split="training"),
        row("b", True, "Wells ran dry . NOBODY minded the drought .", split="train"),
        row("a", False, "Hold it !", split="train"),
        row("a", False, "Something else altogether.", split="dev"),
    ]
    assert protocols.given_splits(rows, "split", ["train"], ["test"]) == [(0, [2], [0, 1], 2)]


def test_a_missing_or_repeated_split_is_named():
    rows = [row("a", True, "x", split="train"), row("a", True, "y", split="dev")]
    with pytest.raises(UsageError, match=r"no row has test .* holds dev, train.*--test-split"):
        protocols.given_splits(rows, "split", ["train"], ["test"])
    with pytest.raises(UsageError, match="the same rows"):
        protocols.given_splits(rows, "split", ["train", "dev"], ["dev"])


def test_folds_test_each_row_once_and_are_even():
    rows = invent({"a": (10, 5), "b": (5, 15)})
    runs = protocols.k_folds(rows, 5, seed=0)
    assert sorted(i for run in runs for i in run.test) == list(range(35))
    for run in runs:
        assert sorted(run.train + run.test) == list(range(35))
        assert tally(rows, run.test) == {("a", 1): 2, ("a", 0): 1, ("b", 1): 1, ("b", 0): 3}
    assert runs == protocols.k_folds(rows, 5, seed=0) != protocols.k_folds(rows, 5, seed=1)


def test_held_out_idioms_are_never_trained_on():
    rows = invent(dict.fromkeys("abc", (2, 2)))
    runs = protocols.held_out_idioms(rows, 5, seed=0)
    assert [len(run.test) for run in runs] == [4, 4, 4]
    assert all(tally(rows, run.test).keys().isdisjoint(tally(rows, run.train)) for run in runs)
    with pytest.raises(UsageError, match="two idioms"):
        protocols.held_out_idioms(rows[:4], 5, seed=0)


def test_the_2016_protocol_takes_the_sizes_of_table_2_where_the_rows_allow():
    sizes = {"lose your head": (30, 25), "hit the roof": (11, 10), "own": (40, 40), "few": (9, 4)}
    rows = invent(sizes)
    runs = protocols.balanced_samples(rows, 3, seed=0)
    assert len({tuple(run.train) for run in runs}) == 9
    for run in runs:
        idiom = rows[run.train[0]].example.use.idiom
        size = {"lose your head": 15, "hit the roof": 8, "own": 20}[idiom]
        assert tally(rows, run.train) == {(idiom, True): size, (idiom, False): size}
        assert len({*run.train, *run.test}) == len(run.train + run.test) == sum(sizes[idiom])
    with pytest.raises(UsageError, match="5 rows of each class"):
        protocols.balanced_samples(rows[-13:], 3, seed=0)


def test_the_2016_protocol_does_not_test_a_training_sentence():
    rows = invent({"a": (10, 10)}) * 2
    for run in protocols.balanced_samples(rows, 3, seed=0, size=4):
        assert {i % 20 for i in run.train}.isdisjoint(i % 20 for i in run.test)
        assert (len(run.train), len(run.test) + run.withheld) == (8, 32)


def test_the_baseline_falls_back_on_the_commoner_label_of_all_idioms():
    known = [r.example for r in invent({"a": (2, 1), "b": (0, 5), "c": (1, 1)})]
    test = [row(idiom, True, "x").example for idiom in "abcd"]
    assert commoner_label(known, test).idiomatic.tolist() == [True, False, False, False]
