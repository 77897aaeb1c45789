from collections import Counter
from itertools import permutations

import numpy as np
import pytest

from idiomspark.paraphrase import neighbours
from idiomspark.paraphrase.similarity import Cosines, Settings


class CosineScorer:
    def __init__(self, matrix):
        self.cosines, self.size = Cosines(matrix), len(matrix)

    def __len__(self):
        return self.size

    def block(self, rows):
        return self.cosines.block(rows, (1,))

    def pairs(self, left, right):
        pairs = np.zeros(len(left), neighbours.PAIR)
        pairs["left"], pairs["right"] = left, right
        pairs["score"] = Settings().scores(self.cosines.pairs(left, right))
        return pairs


def nearest(matrix, top, threshold=0.0):
    pairs = neighbours.candidates(CosineScorer(matrix), threshold, top)
    return neighbours.with_room(pairs, range(len(matrix)), top)


def rows(matrix, top, threshold=0.0):
    pairs = nearest(matrix, top, threshold).pairs.tolist()
    return [row for a, b, score, _ in pairs for row in ((a, b, score), (b, a, score))]


@pytest.mark.parametrize("block", [1, 7, 256])
def test_blocks_find_what_a_double_loop_finds(monkeypatch, block):
    monkeypatch.setattr(neighbours, "_MOST_ROWS", block)
    matrix = np.random.default_rng(0).standard_normal((80, 6))
    unit = matrix / np.linalg.norm(matrix, axis=1, keepdims=True)
    scores = {(a, b): unit[a] @ unit[b] for a, b in permutations(range(80), 2)}
    expected = {pair: score for pair, score in scores.items() if score >= 0.7}
    found = rows(matrix, 15, 0.7)
    assert {row[:2]: row[2] for row in found} == pytest.approx(expected, abs=1e-6)


def test_a_full_list_drops_the_weaker_pair_in_both_directions():
    matrix = np.array([[1, 0], [1, 0.1], [1, -0.5]])
    assert [row[:2] for row in rows(matrix, 1)] == [(0, 1), (1, 0)]
    assert nearest(matrix, 1).crowded_out == 1


def test_many_equal_definitions_all_get_paraphrases():
    listed = Counter(row[0] for row in rows(np.ones((100, 2)), 4))
    assert len(listed) == 100
    assert max(listed.values()) == 4


@pytest.mark.parametrize("matrix", [np.ones((1, 2)), np.eye(3)])
def test_no_pair_gives_an_empty_table(matrix):
    assert rows(matrix, 3, 0.5) == []
