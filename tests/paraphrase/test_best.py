from math import sqrt

import numpy as np
import pytest

from idiomspark.errors import IdiomsparkError
from idiomspark.lexicon.entries import Sense
from idiomspark.paraphrase.gloss import glosses
from idiomspark.paraphrase.methods import best, builtin_settings
from idiomspark.paraphrase.opposites import polarities
from idiomspark.paraphrase.phrases import PlainPhrases
from idiomspark.paraphrase.similarity import MethodContext
from idiomspark.records import Definition

AXES = {"[UNK]": [0, 0, 1], "cat": [1, 0, 0], "dog": [0, 1, 0], "not": [0, 0, 1]}


@pytest.fixture
def toy_encoder(tmp_path):
    """Looks each word up in `AXES`."""
    onnx, tokenizers = pytest.importorskip("onnx"), pytest.importorskip("tokenizers")
    helper, kinds = onnx.helper, onnx.TensorProto
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["states"])],
        "toy",
        [helper.make_tensor_value_info("input_ids", kinds.INT64, ["texts", "words"])],
        [helper.make_tensor_value_info("states", kinds.FLOAT, ["texts", "words", 3])],
        [onnx.numpy_helper.from_array(np.array([*AXES.values()], np.float32), "table")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.save(model, tmp_path / "model.onnx")
    words = tokenizers.models.WordLevel({word: n for n, word in enumerate(AXES)}, "[UNK]")
    tokenizers.Tokenizer(words).save(str(tmp_path / "tokenizer.json"))
    return tmp_path


def compared(texts, encoder):
    return best.features(
        [Definition("x", text) for text in texts], MethodContext(encoder=str(encoder))
    )


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["cat", "cat dog"], [sqrt(0.5), sqrt(0.5), sqrt(0.5), 1, 0.5, 0, 0]),
        (["cat dog", "cat not dog"], [sqrt(2 / 3), 1, 0, 1, 1, 1, 1]),
        (["cat; dog", "not cat; ?; dog"], [1, 1, 1, 1, 1, 0, 0]),
    ],
)
def test_features_match_a_case_worked_by_hand(toy_encoder, texts, expected):
    found = compared(texts, toy_encoder).pairs(np.array([0]), np.array([1]))
    assert found[0].tolist() == pytest.approx(expected)


def test_candidates_are_found_through_any_sense(toy_encoder):
    block = compared(["cat", "cat; dog", "dog"], toy_encoder).block(slice(0, 3), ())
    assert block.round(6).tolist() == [[1, 1, 0], [1, 1, 1], [0, 1, 1]]


def test_a_damaged_encoder_gets_a_message(toy_encoder):
    (toy_encoder / "model.onnx").write_bytes(b"cut short")
    with pytest.raises(IdiomsparkError, match="encoder's files cannot be used"):
        compared(["cat"], toy_encoder)


def test_a_refit_keeps_opposites_apart_though_the_pairs_hold_none():
    labels = np.arange(20) < 8
    pairs = np.zeros((20, len(best.FEATURES)))
    pairs[:, 0] = labels
    settings = best.fit(pairs, labels)
    opposed = pairs + np.equal(best.FEATURES, "clash")
    assert settings.scores(opposed).max() < settings.scores(pairs).min()


@pytest.mark.parametrize(
    ("idiom", "text", "expected"),
    [
        ("hit the roof", "If someone hits the roof, they rage", "if someone they rage"),
        ("pull someone's leg", "to pull their leg is to tease", "to is to tease"),
        ("dog tired", "to be very tired", "very tired"),
        ("keep your head", "to keep calm", "to keep calm"),
        ("level best", "your level best", "your level best"),
    ],
)
def test_the_idiom_is_cut_out_of_its_definition(idiom, text, expected):
    assert glosses([Definition(idiom, text)]) == [expected.split()]


@pytest.mark.parametrize(
    ("first", "second", "sign"),
    [
        ("cheap", "expensive", -1),
        ("kindly", "unkindly", -1),
        ("hopeful", "hopeless", -1),
        ("pay", "refuse to pay", -1),
        ("talk", "stop talking", -1),
        ("not easy", "difficult", 1),
        ("not rich but honest", "honest", 1),
    ],
)
def test_stances(first, second, sign):
    one, other = polarities(first.split()), polarities(second.split())
    assert {one[matter] * other[matter] for matter in one.keys() & other.keys()} == {sign}


def test_plain_phrases_change_only_the_scores_of_senses_that_have_them(toy_encoder):
    senses = [Sense("dog", "cat"), Sense("dog", "cat"), Sense("dog", "not cat"), Sense("dog")]
    phrases = PlainPhrases(senses, np.eye(3)[[1] * 4], MethodContext(encoder=str(toy_encoder)))
    same, negated, absent = phrases.rescored(np.zeros(3, int), np.arange(1, 4), np.full(3, 0.7))
    assert same > negated and absent == 0.7


def test_the_real_encoder_joins_synonyms_and_parts_opposites():
    cases = [
        ("if you are hopping mad, you are very angry", "to fly off the handle is to get angry", 1),
        ("very rich", "extremely wealthy", 1),
        ("not easily upset by criticism", "easily upset by criticism", 0),
        ("in a strong position to make a deal", "in a weak position to make a deal", 0),
        ("very likely to happen", "unlikely to happen", 0),
    ]
    names = "hopping mad", "fly off the handle"
    definitions = [Definition(*side) for case in cases for side in zip(names, case, strict=False)]
    try:
        features = best.features(definitions, MethodContext())
    except IdiomsparkError as error:
        pytest.skip(str(error))
    settings, left = builtin_settings("best"), np.arange(0, len(definitions), 2)
    called = settings.scores(features.pairs(left, left + 1)) >= settings.threshold
    assert called.tolist() == [case[2] for case in cases]
