"""Each method against its formula, written out on plain words."""

from collections import Counter
from itertools import permutations
from math import log

import numpy as np
import pytest
from scipy.stats import norm

from idiomspark.classifiers.contexts import Contexts
from idiomspark.classifiers.folder import load_model, save_model
from idiomspark.classifiers.methods import LEARNERS
from idiomspark.classifiers.papers import fitting, overlap
from idiomspark.classifiers.papers.ctx_plus import ContextPlus
from idiomspark.classifiers.training import train
from idiomspark.errors import UsageError
from idiomspark.records import Example, Use
from idiomspark.vectors.table import Vectors

IDIOM = "blow the whistle"
OFFICE = "fraud bank report audit press court".split()
PITCH = "referee match goal pitch crowd ball".split()
WORDS = ["blow", "whistle", *OFFICE, *PITCH]
MATRIX = np.random.default_rng(0).normal(size=(len(WORDS), 5)).astype(np.float32)
VECTOR = dict(zip(WORDS, MATRIX.astype(float), strict=True))
VECTORS = Vectors.of(WORDS, MATRIX)
SIGMA = (VECTOR["blow"] + VECTOR["whistle"]) / np.linalg.norm(VECTOR["blow"] + VECTOR["whistle"])
every_method = pytest.mark.parametrize("method", LEARNERS)


def use(words, wording="blew the whistle", idiom=IDIOM):
    before = " ".join(words[: len(words) // 2]) + " "
    text = f"{before}{wording} {' '.join(words[len(words) // 2 :])}."
    return Use(idiom, text, len(before), len(before) + len(wording))


def invent(count, seed):
    """Lists of context words, and whether each is idiomatic."""
    random, labels = np.random.default_rng(seed), np.arange(count) % 3 > 0
    pools = [(OFFICE if label else PITCH) * 3 + OFFICE + PITCH + ["the", "of"] for label in labels]
    return [random.choice(pool, random.integers(5, 10)).tolist() for pool in pools], labels


TRAIN, LABELS = invent(21, seed=1)
TEST, _ = invent(7, seed=2)
EXAMPLES = [Example(use(w), bool(label)) for w, label in zip(TRAIN, LABELS, strict=True)]


def contexts(texts):
    return Contexts([use(words) for words in texts], VECTORS)


def margins(learner, texts=TRAIN, labels=LABELS, test=TEST):
    state = learner.fit(learner.statistics(contexts(texts), np.array(labels)))
    return learner.margins(state, contexts(test))


def content(words):
    return [word for word in words if word in VECTOR]


def of_class(label):
    return [words for words, own in zip(TRAIN, LABELS, strict=True) if own == label]


@pytest.mark.parametrize("method", ["tf_idf", "p_idf", "p_tf_idf"])
def test_latent_methods_compare_cosines_in_the_space_of_80_percent_of_the_variance(method):
    def weight(term, words):
        idf = log(len(TRAIN) / sum(term in text for text in TRAIN))
        p, tf = VECTOR[term] @ SIGMA, words.count(term)
        return idf * {"tf_idf": tf, "p_idf": p * (tf > 0), "p_tf_idf": p * tf}[method]

    def column(words):
        return np.array([weight(term, words) for term in OFFICE + PITCH])

    left, singular, _ = np.linalg.svd(np.column_stack([column(words) for words in TRAIN]))
    rank = 1 + np.argmax(np.cumsum(singular**2) >= 0.8 * np.sum(singular**2))

    def cosine(one, other):
        a, b = (left[:, :rank].T @ column(words) for words in (one, other))
        return a @ b / np.linalg.norm(a) / np.linalg.norm(b)

    expected = [
        max(cosine(words, text) for text in of_class(True))
        - max(cosine(words, text) for text in of_class(False))
        for words in TEST
    ]
    assert 1 < rank < len(singular)
    assert margins(LEARNERS[method]) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(("method", "order"), [("covar_fro", "fro"), ("covar_sp", 2)])
def test_covar_compares_distances_between_scatter_matrices(method, order):
    def scatter(texts):
        centred = [
            VECTOR[word] - np.mean([VECTOR[other] for other in content(words)], axis=0)
            for words in texts
            for word in content(words)
        ]
        return sum(np.outer(vector, vector) for vector in centred) / len(centred)

    expected = [
        np.linalg.norm(scatter([words]) - scatter(of_class(False)), order)
        - np.linalg.norm(scatter([words]) - scatter(of_class(True)), order)
        for words in TEST
    ]
    assert margins(LEARNERS[method]) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("window", [None, 2])
def test_ctx_plus_averages_jaccard_over_the_five_nearest_of_each_class(window):
    def near(words):
        middle, reach = len(words) // 2, window or 99
        return set(words[max(middle - reach, 0) : middle + reach])

    def nearest(words, label):
        jaccard = [len(near(words) & near(t)) / len(near(words) | near(t)) for t in of_class(label)]
        return np.mean(sorted(jaccard)[-5:])

    expected = [nearest(words, True) - nearest(words, False) for words in TEST]
    learner = ContextPlus(window=window) if window else LEARNERS["ctx_plus"]
    assert margins(learner) == pytest.approx(expected)


def test_textsim_averages_dice_over_each_class():
    def dice(one, other):
        a, b = Counter(content(one)), Counter(content(other))
        return 2 * (a & b).total() / (a.total() + b.total())

    expected = [
        np.mean([dice(words, text) for text in of_class(True)])
        - np.mean([dice(words, text) for text in of_class(False)])
        for words in TEST
    ]
    assert margins(LEARNERS["textsim"]) == pytest.approx(expected)


def test_textsim_counts_words_without_vectors_and_a_repeat_as_often_as_both_have_it():
    one, other = "ka ka ka kb kc kd ke kf kg".split(), "ka ka kb kc kd kw kx ky kz".split()
    found = margins(LEARNERS["textsim"], [one, ["goal"]], [True, False], [other])
    assert found == pytest.approx([2 * 5 / (9 + 9)])


def test_gmm_compares_weighted_densities_of_the_cohesion_features():
    def features(words):
        around = [VECTOR[word] for word in content(words)]
        related = sorted((VECTOR[t] @ c for t in ("blow", "whistle") for c in around), reverse=True)
        x1, x2 = np.mean(related), np.mean([a @ b for a, b in permutations(around, 2)])
        return [x1, x2, x1 - x2, float(x1 > x2), *(related + related[-1:] * 10)[:10]]

    floor = 0.1 * np.var([features(words) for words in TRAIN], axis=0)

    def log_density(words, label):
        own = np.array([features(text) for text in of_class(label)])
        gaussians = norm(own.mean(axis=0), np.sqrt(own.var(axis=0) + floor))
        return log(len(own) / len(TRAIN)) + gaussians.logpdf(features(words)).sum()

    expected = [log_density(words, True) - log_density(words, False) for words in TEST]
    assert margins(LEARNERS["gmm"]) == pytest.approx(np.arcsinh(expected))


@every_method
def test_partitions_add_up_to_the_whole_even_if_one_has_a_single_class(method):
    learner, whole = LEARNERS[method], contexts(TRAIN)
    groups = [np.array([1, 2]), np.array([0]), np.arange(3, len(TRAIN))]
    parts = [learner.statistics(whole.take(group), LABELS[group]) for group in groups]
    found = learner.margins(learner.fit(learner.merge(parts)), contexts(TEST))
    assert found == pytest.approx(margins(learner), abs=1e-4)


@every_method
def test_a_saved_model_decides_as_one_fitted_in_other_partitions(method, tmp_path, monkeypatch):
    uses = [*map(use, TEST), use(TEST[0], "hit the roof", "hit the roof")]
    expected = train(EXAMPLES, VECTORS, [method]).decide(uses, method)
    monkeypatch.setattr(fitting, "PARTITION_ROWS", 4)
    save_model(train(EXAMPLES[::-1], VECTORS, [method]), tmp_path)
    model = load_model(tmp_path)
    assert model.decide(uses, method).method == [method] * len(TEST) + [f"{method}_pooled"]
    singly = [model.decide([one], method).score[0] for one in uses]
    assert singly == pytest.approx(expected.score, abs=1e-4)


@every_method
def test_extending_a_model_gives_the_margins_of_training_on_everything(method):
    first = train(EXAMPLES[:15], VECTORS, [method])
    extended = train(EXAMPLES[15:], first, [method]).per_idiom(method)
    found = extended.margins(contexts(TEST)).margin
    assert found == pytest.approx(margins(LEARNERS[method]), abs=1e-4)


@every_method
@pytest.mark.parametrize("examples", [EXAMPLES[:1], EXAMPLES[1:3]], ids=["single", "one class"])
def test_one_class_is_refused_with_a_remedy_but_can_extend_a_model(method, examples):
    with pytest.raises(UsageError, match=r"both classes.*--extend"):
        train(examples, VECTORS, [method])
    model = train(examples, train(EXAMPLES, VECTORS, [method]), [method])
    assert np.isfinite(model.decide([use(TEST[0])], method).score).all()


@every_method
def test_one_example_of_each_class_gives_a_pooled_model(method):
    decided = train(EXAMPLES[:2], VECTORS, [method]).decide([*map(use, TEST)], method)
    assert set(decided.method) == {f"{method}_pooled"}
    assert ((decided.score > 0) & (decided.score < 1)).all()


@pytest.mark.parametrize("method", [name for name in LEARNERS if name != "cform"])
def test_a_context_without_a_known_word_is_no_evidence(method):
    assert margins(LEARNERS[method], test=[["zzz", "yyy"], []]).tolist() == [0, 0]


@every_method
def test_training_texts_without_a_known_word_give_the_share_of_the_labels(method):
    examples = [Example(use([f"z{n}"], "zub zob", "zub zob"), n % 4 > 0) for n in range(40)]
    decided = train(examples, VECTORS, [method]).decide([use(["y"], "zub zob", "zub zob")], method)
    assert decided.score == pytest.approx([0.75], abs=0.03)


@pytest.mark.parametrize("method", ["ctx_plus", "textsim"])
def test_stored_texts_are_capped_for_each_class(method, monkeypatch):
    monkeypatch.setattr(overlap, "MAX_TEXTS", 3)
    state = LEARNERS[method].statistics(contexts(TRAIN), LABELS)
    assert state["idiomatic"].tolist() == [False] * 3 + [True] * 3
    assert len(state["words"]) == state["sizes"].sum()
