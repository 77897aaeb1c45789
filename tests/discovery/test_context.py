from functools import cache

import numpy as np
import pytest

from idiomspark.classifiers.folder import load_model
from idiomspark.discovery.context import Judge
from idiomspark.discovery.known import Known, known_entries
from idiomspark.discovery.sampling import SAMPLED
from idiomspark.pipeline.arrays import table_of
from tests.discovery.reading import uses_of, words
from tests.helpers import matcher_for

model = cache(load_model)


def judged(name, *texts):
    judge = Judge(words(), model().vectors, model().fast.network, model().fast.arrays["idf"])
    return judge(table_of(uses_of(name, *texts), SAMPLED))


def test_the_context_measures_against_their_formulas():
    texts = ["The farmer spilled the beans in a kitchen.", "A spy spilled the beans."]
    [row] = judged("spill bean", *texts, texts[0]).to_pylist()
    vectors = model().vectors
    spill, beans = vectors.matrix[vectors.rows(["spill", "beans"])]
    sigma = (spill + beans) / np.linalg.norm(spill + beans)
    farmer, kitchen, spy, bean = vectors.unit[vectors.rows(["farmer", "kitchen", "spy", "bean"])]
    projection = ((farmer + kitchen) / 2 + spy) @ sigma / 2
    assert row["projection"] == pytest.approx(projection, abs=1e-5)
    fit = (max(farmer @ bean, kitchen @ bean, 0) + max(spy @ bean, 0)) / 2
    assert row["noun_fit"] == pytest.approx(fit, abs=1e-5)
    assert [example["text"] for example in row["examples"]] == texts
    assert (row["ends_clause"], row["noun"]) == (0.5, "bean")


@pytest.mark.parametrize(
    "name, wording, known",
    [
        ("spill bean", "we spilled the beans", Known("spill the beans", True)),
        ("play by book", "we played by the book", Known("by the book", False)),
        ("in room", "we sat in the room", None),
        ("in room", "it is the elephant in the room", Known("elephant in the room", True)),
    ],
)
def test_a_candidate_is_known_if_the_matcher_finds_it(name, wording, known):
    matcher = matcher_for("spill the beans", "by the book", "elephant in the room")
    table = judged(name, *(f"Café {n}, {wording}." for n in range(2)))
    assert known_entries(table, matcher) == [known]
