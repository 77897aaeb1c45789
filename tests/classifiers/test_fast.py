from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import idiomspark
from idiomspark.classifiers.fast.network import _fit_member, fit_network
from idiomspark.classifiers.folder import load_model
from idiomspark.classifiers.linear import Design, fit_linear
from idiomspark.classifiers.training import train
from idiomspark.errors import IdiomsparkError, UsageError
from idiomspark.labels.files import read_labels
from idiomspark.lexicon.files import load_lexicon
from idiomspark.records import Example, Use
from idiomspark.storage.builtin import data_path
from tests.helpers import needs_encoder


@pytest.fixture(scope="module")
def model():
    return load_model()


@pytest.fixture(scope="module")
def written():
    return read_labels([data_path("examples.tsv")], load_lexicon())


@pytest.fixture(scope="module")
def held_out(written):
    return [row.example for row in written.rows if row.cells["split"] == "test"][:400]


def use(idiom, text):
    before, rest = text.split("[")
    inside, after = rest.split("]")
    return Use(idiom, before + inside + after, len(before), len(before) + len(inside))


def test_the_linear_part_is_l2_logistic_regression_on_the_written_out_design():
    random = np.random.default_rng(0)
    cues = random.integers(0, 5, (80, 2)).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    idiom = random.integers(1, 3, 80).astype(np.uint64) << np.uint64(60)
    local, shared = random.normal(size=(2, 80, 2)).astype(np.float32)
    design, labels = (
        Design(cues, np.array([1.0, 0.5]), idiom, local, shared),
        shared[:, 0] > local[:, 1],
    )
    columns = [(cues == key) @ design.cue_values for key in np.unique(cues)[1:]]
    columns += [local[:, i] * (idiom == key) for key in np.unique(idiom) for i in (0, 1)]
    matrix = np.column_stack([*columns, shared])
    expected = LogisticRegression(C=0.3, fit_intercept=False, tol=1e-9).fit(matrix, labels)
    linear = fit_linear(design, labels, 0.0, 0.3)
    np.testing.assert_allclose(linear.logits(design), expected.decision_function(matrix), atol=5e-3)
    np.testing.assert_allclose(
        linear.plus(linear.scaled(2)).logits(design), 3 * linear.logits(design), atol=1e-5
    )


def test_the_network_is_the_mean_of_its_members():
    inputs = np.random.default_rng(0).normal(size=(60, 5)).astype(np.float32)
    labels, folds = inputs[:, 0] > 0, np.arange(60) % 2
    network, held_out = fit_network(inputs, labels, folds)
    logits = []
    for fold in (0, 1):
        member = _fit_member(inputs[folds != fold], labels[folds != fold], fold)
        weights = member["hidden_weights"] * member["hidden_scales"] * 128
        hidden = np.maximum(inputs @ weights + member["hidden_biases"], 0)
        logits.append(hidden @ member["output_weights"] + member["output_bias"])
    np.testing.assert_allclose(network.logits(inputs), np.mean(logits, axis=0), atol=0.01)
    np.testing.assert_allclose(held_out, np.choose(folds, logits), atol=0.01)


@pytest.mark.parametrize("method", ["fast", pytest.param("best", marks=needs_encoder)])
def test_the_built_in_model_reads_the_context(method):
    expected = {
        "The cow kicked the bucket over": "literal",
        "she spilled the beans on the kitchen floor": "literal",
        "the ship broke the ice": "literal",
        "He hit the roof of the car.": "literal",
        "My old uncle kicked the bucket last winter.": "idiomatic",
        "She spilled the beans about the merger.": "idiomatic",
        "Her joke broke the ice at the meeting.": "idiomatic",
        "Sales hit the roof.": "idiomatic",
    }
    found = idiomspark.classify(expected, method=method)
    assert {row["sentence"]: row["label"] for row in found} == expected


@pytest.mark.parametrize(
    "method", ["fast", "p_idf", "covar_fro", pytest.param("best", marks=needs_encoder)]
)
def test_batching_changes_no_figure(model, held_out, method):
    uses = [example.use for example in held_out[::5]]
    together = model.decide(uses, method)
    alone = [model.decide([one], method) for one in uses]
    for column, values in zip(together, zip(*alone, strict=True), strict=True):
        np.testing.assert_array_equal(column, np.concatenate(values))


@needs_encoder
def test_best_asks_the_encoder_only_for_some(model, held_out):
    uses = [example.use for example in held_out[::5]]
    fast, best = model.decide(uses, "fast"), model.decide(uses, "best")
    asked = np.array(best.method) == "best"
    assert asked.any() and not asked.all() and asked[np.abs(fast.score - 0.5) < 0.3].all()
    np.testing.assert_array_equal(best.score[~asked], fast.score[~asked])


def test_fast_fitted_from_nothing_beats_chance_on_idioms_that_it_never_saw(model, written):
    seen = [row.example for row in written.rows if row.cells["idiom_split"] == "train"][:2500]
    unseen = [row.example for row in written.rows if row.cells["idiom_split"] == "test"][-500:]
    decided = train(seen, model.vectors, ["fast"]).decide([example.use for example in unseen])
    assert np.mean(decided.idiomatic == [example.idiomatic for example in unseen]) > 0.7


@pytest.mark.parametrize("method", ["fast", pytest.param("best", marks=needs_encoder)])
def test_added_labels_change_their_idiom_and_no_other(model, held_out, method):
    texts = [
        f"The {job} said it was a [red herring]."
        for job in "judge cook vet nurse clerk mayor".split()
    ]
    labelled = [Example(use("red herrings", text), False) for text in texts]
    extended = train(labelled, model, [method])
    probe = [use("red herring", "The pilot said it was a [red herring].")]
    assert model.decide(probe, method).idiomatic[0] and not extended.decide(probe).idiomatic[0]
    others = [example.use for example in held_out[::10]]
    np.testing.assert_allclose(
        extended.decide(others).score, model.decide(others, method).score, atol=1e-4
    )


def test_only_an_idiom_without_labels_is_shifted_toward_literal(model):
    uses = [use("zig zag", "They [zig zag]."), use("break the ice", "They [broke the ice].")]
    unshifted = {f: a for f, a in model.parts["fast"].items() if f != "unseen_shift"}
    plain = replace(model, parts=model.parts | {"fast": unshifted}).decide(uses).score
    shifted = model.decide(uses).score
    assert shifted[0] < plain[0] and shifted[1] == plain[1]


def test_tiny_label_sets_get_a_result_or_a_remedy(model):
    one, other = (
        Example(use("zig zag", f"{word} [zig zag]"), word == "qqq") for word in ("qqq", "xxx")
    )
    assert 0 < train([one, other], model.vectors, ["fast"]).decide([one.use]).score[0] < 1
    assert (
        train([other], model, ["fast"]).decide([other.use]).score < model.decide([other.use]).score
    )
    with pytest.raises(UsageError, match="--extend"):
        train([one], model.vectors, ["fast"])


def test_a_missing_encoder_folder_is_named(tmp_path):
    with pytest.raises(IdiomsparkError, match=r"not an encoder folder|`encoder` extra"):
        idiomspark.classify("Sales hit the roof.", method="best", encoder=str(tmp_path))
