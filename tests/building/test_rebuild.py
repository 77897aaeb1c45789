"""A whole rebuild, from a few hundred invented rows and with a tiny encoder for `large`."""

import json
import random

import pytest

pytest.importorskip("peft")

from idiomspark.building import adapters, corpus_rows, rebuild, training_data
from idiomspark.classifiers.folder import load_model
from idiomspark.classifiers.senses.chooser import WORD_WEIGHTS, load_part
from idiomspark.encoder import hub
from idiomspark.encoder.finetune import Recipe
from idiomspark.labels.sentences import sentence_key
from idiomspark.lexicon.entries import Entry, Lexicon
from idiomspark.storage.builtin import data_path
from tests.encoder.tiny import tiny_bert
from tests.helpers import marked_use, needs_encoder, snapshot

TOPICS = {
    "literal": "hail ball branch ladder tile gutter stone chimney barn shed rain slate beam attic",
    "anger": "father teacher fury insult quarrel temper boss rage scolding aunt lie rudeness coach",
    "prices": "prices sales rents profits shares inflation costs demand wages fares tax debt oil",
    "talk": "joke party guests smile strangers chat wine greeting host dinner game hello laugh",
}
LEXICON = Lexicon(
    [
        Entry("hit the roof", "to become angry; to rise sharply", literal="often"),
        Entry("break the ice", "to ease a first meeting", literal="rare"),
    ]
)
KINDS = [("hit the roof", topic) for topic in ("literal", "anger", "prices")]
KINDS += [("break the ice", "talk"), ("break the ice", "literal")]
FILLERS = [a + b + c for a in "bdfgkz" for b in "aeiou" for c in ("x", "zz", "ff", "kk")]


def invented(count, seed):
    draw = random.Random(seed)
    for idiom, topic in KINDS * count:
        words = draw.sample(TOPICS[topic].split(), 3) + draw.sample(FILLERS, 4)
        yield {
            "idiom": idiom,
            "label": "literal" if topic == "literal" else "idiomatic",
            "sense": {"anger": "1", "prices": "2", "talk": "1"}.get(topic, ""),
            "split": "train",
            "text": f"The {words[0]} and {words[1]} {idiom} with {' '.join(words[2:])}.",
        }


def write_table(path, rows):
    path.write_text("".join("\t".join(row) + "\n" for row in [rows[0], *map(dict.values, rows)]))


@pytest.fixture
def settings(tmp_path, monkeypatch):
    write_table(tmp_path / "examples.tsv", list(invented(6, 1)))
    write_table(tmp_path / "sense_examples.tsv", list(invented(6, 2)))
    (tmp_path / "magpie.jsonl").write_text("\n".join(map(json.dumps, invented(40, 3))))
    texts = list(invented(40, 4))
    (tmp_path / "corpus.txt").write_text("\n\n".join(row["text"] for row in texts))
    labels = [
        {"doc_id": "corpus"}
        | {"checksum": f"{corpus_rows.crc32(sentence_key(row['text']).encode()):08x}"}
        | {name: row[name] for name in ("idiom", "label", "sense")}
        for row in texts[:150]
    ]
    write_table(tmp_path / "corpus_labels.tsv", labels)

    def own_file(name):
        return tmp_path / name if (tmp_path / name).exists() else data_path(name)

    for module in (training_data, corpus_rows):
        monkeypatch.setattr(module, "data_path", own_file)
    monkeypatch.setattr(rebuild, "load_lexicon", lambda: LEXICON)
    tiny, find_files = str(tiny_bert(tmp_path / "tiny")), hub.find_files
    monkeypatch.setattr(
        hub,
        "find_files",
        lambda model, name: find_files(model, tiny if model is hub.ROBERTA else name),
    )
    for method, top in (("best", 5), ("large", 2)):
        recipe = Recipe(rank=2, layers=range(top, top + 1), rate=1e-3, batch_pieces=400)
        rows = dict.fromkeys(adapters.TUNINGS[method].second_rows, 10)
        small = adapters.TUNINGS[method]._replace(
            first=recipe, first_rows=40, second=recipe, second_rows=rows
        )
        monkeypatch.setitem(adapters.TUNINGS, method, small)
    corpora, steps = [str(tmp_path / "corpus.txt")], ["encoder", "model"]
    folders = tmp_path / "out", tmp_path / "work"
    return rebuild.RebuildSettings(tmp_path / "magpie.jsonl", corpora, [], steps, *folders)


@needs_encoder
@pytest.mark.slow
def test_it_makes_a_working_model_and_a_second_run_takes_up_its_work(settings, monkeypatch):
    rebuild.run(settings)
    model = load_model(settings.output / "model")
    uses = [
        marked_use("A brick fell off the scaffold and [hit the roof] of the hut.", "hit the roof"),
        marked_use("The price of petrol and the cost of loans [hit the roof].", "hit the roof"),
    ]
    for method in ("fast", "best", "large"):
        assert model.decide(uses, method).idiomatic.tolist() == [False, True], method
    parts = [WORD_WEIGHTS, *(model.adapter(method).checksum for method in ("best", "large"))]
    assert all(load_part(settings.output / "senses", part) for part in parts)

    made = snapshot(settings.output)
    monkeypatch.setattr(adapters, "finetune", lambda *_: pytest.fail("fine-tuned again"))
    rebuild.run(settings)
    assert snapshot(settings.output) == made
