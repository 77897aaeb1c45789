import numpy as np
import pytest

from idiomspark.classifiers.senses.candidates import Candidates, Pairs
from idiomspark.classifiers.senses.chooser import Centroids, SenseChooser
from idiomspark.classifiers.senses.fitting import SenseExample, fit_centroids, fit_words
from idiomspark.encoder.protocol import Encoded
from idiomspark.lexicon.entries import Entry, Sense
from idiomspark.pipeline.resources import load_resources
from idiomspark.vectors.files import load_vectors
from tests.helpers import marked_use

ENTRY = Entry("hit the roof", "to become very angry; to rise sharply in price")
SUBJECTS = ["father teacher uncle coach mother boss", "prices rents costs fares taxes profits"]


def use(subject):
    return marked_use(f"The {subject} [hit the roof] again.", ENTRY.idiom)


@pytest.fixture(scope="module")
def examples():
    return [
        SenseExample(use(subject), rank, True)
        for rank, subjects in enumerate(SUBJECTS)
        for subject in subjects.split()
    ]


@pytest.fixture(scope="module")
def chooser(examples):
    vectors = load_vectors()
    candidates = Candidates.of([ENTRY], [ENTRY], vectors)
    single = [(use(s), Sense(f"about the {s}")) for s in " ".join(SUBJECTS).split()]
    return SenseChooser(candidates, vectors, fit_words(examples, single, candidates, vectors))


def test_the_table_is_a_softmax_over_each_uses_senses():
    pairs = Pairs(*map(np.array, ([0, 0, 1, 1, 1], [0, 1, 2, 3, 4], [0, 1, 0, 1, 2], [2, 3])))
    table = np.exp(pairs.table(np.log([1, 3, 2, 2, 4])))
    np.testing.assert_allclose(table, [[1 / 4, 3 / 4, 0], [1 / 4, 1 / 4, 1 / 2]])


def test_it_carries_over_to_related_words_in_any_batch(chooser):
    uses = [use("aunt"), use("wages and fees")]
    assert chooser.choose(uses).tolist() == [0, 1]
    alone = np.vstack([chooser.by_words([one]) for one in uses])
    np.testing.assert_allclose(alone, chooser.by_words(uses), atol=1e-6)


def test_an_encoder_decides_what_the_words_leave_open(chooser, examples):
    class ByLength:
        def encode(self, uses):
            return Encoded(np.zeros(len(uses)), np.eye(2)[[len(u.text) % 2 for u in uses]])

    features = np.eye(2, dtype=np.float32)[[example.rank for example in examples]]
    arrays = fit_centroids(examples, features, chooser.candidates) | {"weight": np.array([20.0])}
    uses = [use("qqq"), use("qqqq")]
    assert len(set(chooser.choose(uses).tolist())) == 1
    helped = SenseChooser(
        chooser.candidates, chooser.vectors, chooser.weights, Centroids(arrays), ByLength()
    )
    assert helped.choose(uses).tolist() == [len(each.text) % 2 for each in uses]


def test_a_users_entry_with_only_definitions_gets_its_senses_chosen(tmp_path):
    definition = "to lose money in business; to become ill with a fever"
    (tmp_path / "mine.tsv").write_text(f"idiom\tdefinition\nfeed the heron\t{definition}\n")
    texts = [
        "The firm fed the heron last quarter, and investors sold their shares.",
        "The child fed the heron in winter, so the doctor prescribed medicine for the cough.",
    ]
    annotator = load_resources(tmp_path / "mine.tsv").annotator
    uses = [
        marked_use(t.replace("fed the heron", "[fed the heron]"), "feed the heron") for t in texts
    ]
    assert annotator.chooser.choose(uses).tolist() == [0, 1]
