"""The column and `text --plain`, with the model's scores given."""

import io

import numpy as np
import pytest

import idiomspark
from idiomspark.classifiers.model import Model
from idiomspark.cli import main

IDIOM = "spill the beans"


@pytest.fixture
def scores(monkeypatch):
    """Put the uses' scores in this list, in text order."""
    given, decide = [], Model.decide

    def decide_as_given(self, uses, method):
        return decide(self, uses, method)._replace(score=np.array(given))

    monkeypatch.setattr(Model, "decide", decide_as_given)
    return given


def test_literal_and_doubtful_uses_are_not_rewritten(scores):
    scores += [0.9, 0.6, 0.1]
    rows = idiomspark.classify("Al spilled the beans. " * 3, idioms=[IDIOM])
    assert [(row["sense"], row["plain"]) for row in rows] == [
        (1, "Al revealed the secret."),
        (1, None),
        (None, None),
    ]


def test_the_rest_of_a_text_stays_as_it_is(scores, capsys, monkeypatch):
    scores += [0.9, 0.1, 0.9]
    text = "Zoë  <b>{}</b> &amp; left.\r\n\r\nAl spilled the beans.\tThen 😀 Jo {}"
    given = text.format("spilled the beans", "spills the beans")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(given.encode())))
    assert main(["text", "--plain", "--idiom", IDIOM]) == 0
    assert capsys.readouterr().out == text.format("revealed the secret", "reveals the secret")
