import gzip
import json

import numpy as np
import pytest
from gensim.models import KeyedVectors

from idiomspark.cli import main
from idiomspark.spark import streaming
from idiomspark.vectors.files import load_vectors

pytestmark = pytest.mark.spark


def test_vectors_learn_the_corpus_and_a_damaged_file_is_named(spark, tmp_path, capsys):
    random = np.random.default_rng(0)
    topics = [[f"{topic}{n}" for n in range(40)] for topic in ("farm", "bank")]
    texts = [" ".join(random.choice(topics[n % 2], 20)).title() + "." for n in range(1500)]
    corpus, output = tmp_path / "corpus", tmp_path / "out"
    corpus.mkdir()
    (corpus / "a.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    (corpus / "cut.txt.gz").write_bytes(gzip.compress(b"some words " * 99)[:10])
    assert main(["embeddings", "--input", str(corpus), "--output", str(output), "--threads=1"]) == 0
    assert "cut.txt.gz" in capsys.readouterr().err
    counts = json.loads((output / "run.json").read_text())["counts"]
    assert (counts["documents"], counts["words"], counts["vocabulary"]) == (1500, 30_000, 80)
    keyed, vectors = KeyedVectors.load_word2vec_format(output / "vectors.txt"), load_vectors(output)
    assert vectors.dimensions == 200
    assert np.allclose(vectors.matrix[vectors.rows(["farm1"])], keyed["farm1"])
    assert all(word.startswith("farm") for word, _ in keyed.most_similar("farm1", topn=20))


def test_too_little_text_gets_a_remedy_and_no_output(spark, tmp_path, capsys):
    (tmp_path / "a.txt").write_text("Each word occurs once.")
    assert main(["embeddings", f"--input={tmp_path}/a.txt", f"--output={tmp_path}/out"]) == 1
    assert "--min-count" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]


def test_chunks_arrive_in_order_across_partitions(spark, monkeypatch):
    monkeypatch.setattr(streaming, "_CHUNKS_AT_ONCE", 4)
    assert list(streaming.stream_chunks(spark, range, [6, 0, 3])) == [*range(6), *range(3)]
