import pickle

import numpy as np

from idiomspark.encoder import recent
from idiomspark.encoder.protocol import Encoded
from tests.helpers import marked_use


class Counting:
    def __init__(self):
        self.asked = []

    def encode(self, uses):
        self.asked += [use.text for use in uses]
        return Encoded(np.array([len(u.text) for u in uses]), np.array([[u.end] for u in uses]))


def test_only_new_uses_reach_the_encoder_and_the_oldest_are_forgotten(monkeypatch):
    monkeypatch.setattr(recent, "_KEPT", 2)
    a, b, c = map(marked_use, ["[a]", "[bb]", "[cc]c"])
    counting = Counting()
    encoder = recent.RememberingEncoder(counting)
    encoder.encode([a, b])
    logit, features = encoder.encode([c, a, c, b])
    assert (logit.tolist(), features.tolist()) == ([3, 1, 3, 2], [[2], [1], [2], [2]])
    encoder.encode([a, b, c])
    assert counting.asked == ["a", "bb", "ccc", "a"]
    assert pickle.loads(pickle.dumps(encoder)).encode([b]).logit.tolist() == [2]
