import gzip
import json

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors, Word2Vec
from gensim.models.fasttext import save_facebook_model

from idiomspark.errors import IdiomsparkError, UsageError
from idiomspark.vectors.files import load_vectors, save_vectors

TEXT = "cat 0.5 -1\ndog 2e0 0.25\n"
EXPECTED = [[0.5, -1], [2, 0.25]]
TINY = {"vector_size": 4, "min_count": 1, "epochs": 1, "workers": 1}


def lookup(vectors, *words):
    return vectors.matrix[vectors.rows(words or ["cat", "dog"])].tolist()


def load(tmp_path, data, name="vectors", **options):
    (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return load_vectors(tmp_path / name, **options)


def binary(records, ending):
    body = b"".join(key + b" " + np.array(v, "<f4").tobytes() + ending for key, v in records)
    return f"{len(records)} 2\n".encode() + body


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        f"2 2\n{TEXT}",
        f"\ufeff2 2\n{TEXT}\n".replace("\n", " \r\n"),
        f"\n2 2\n{TEXT}",
        f"2 2\n{TEXT}".replace("\n", "\r"),
        f"2 2\n{TEXT}".encode("utf-16"),
        TEXT.replace(" ", "\t").strip(),
        f"the 1 1\n. . . 3 3\nat\xa0home 4 4\n\xa0 5 5\n{TEXT}",
        f". . . 3 3\n{TEXT}",
        f"Cat 9 9\n{TEXT}cat 8 8\nDOG 7 7\n",
        b"caf\xe9 1 1\n" + TEXT.encode(),
    ],
)
def test_text_files(tmp_path, text):
    assert lookup(load(tmp_path, text)) == EXPECTED


@pytest.mark.parametrize("ending", [b"\n", b""])
def test_binary_files_with_a_key_cut_inside_a_character(tmp_path, ending):
    records = [(b"caf\xc3", [0.1, 0.7]), *zip([b"cat", b"dog"], EXPECTED, strict=True)]
    assert lookup(load(tmp_path, binary(records, ending))) == EXPECTED


def test_compressed_files(tmp_path):
    assert lookup(load(tmp_path, gzip.compress(TEXT.encode()), "vectors.txt.gz")) == EXPECTED


def test_gensims_own_files(tmp_path):
    model = Word2Vec([["cat", "dog"]], **TINY)
    model.save(str(tmp_path / "model"))
    model.wv.save(str(tmp_path / "keyed"), separately=["vectors"])
    model.wv.save_word2vec_format(str(tmp_path / "binary"), binary=True)
    for name in ("model", "keyed", "binary"):
        assert lookup(load_vectors(tmp_path / name)) == model.wv[["cat", "dog"]].tolist()


def test_a_fasttext_model_loads_or_is_refused_by_name(tmp_path):
    model = FastText([["cat", "dog"]], bucket=10, **TINY)
    save_facebook_model(model, str(tmp_path / "model.bin"))
    assert np.allclose(lookup(load_vectors(tmp_path / "model.bin")), model.wv[["cat", "dog"]])
    with pytest.raises(IdiomsparkError, match="fastText"):
        load(tmp_path, (tmp_path / "model.bin").read_bytes()[:80])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (f"3 2\n{TEXT}", "ends after 2 of 3"),
        (f"{TEXT}cow 1\n", "'cow' does not have 2 numbers"),
        (f"{TEXT}cow 0.1 0.2 0.3\n", "'cow' does not have 2 numbers"),
        (f"{TEXT}cow nan 1\n", "not numbers"),
        ("Dear reader, this is a letter.\n", "no line is a word"),
        ("", "cannot be read"),
        (binary([(b"cat", [1, 2]), (b"dog", [3, 4])], b"\n")[:-14], "cannot be read"),
    ],
)
def test_a_faulty_file_is_refused(tmp_path, data, cause):
    with pytest.raises(IdiomsparkError, match=cause):
        load(tmp_path, data)


def test_a_long_list_is_cut_to_its_first_words_and_those_wanted(tmp_path):
    keyed = KeyedVectors(1)
    keyed.add_vectors(["cat", "new_york", "dog", "cow", "hen"], np.arange(1.0, 6)[:, None])
    keyed.save_word2vec_format(str(tmp_path / "long"))
    vectors = load_vectors(tmp_path / "long", keep={"hen"}, max_words=2)
    assert lookup(vectors, "cat", "dog", "cow", "hen") == [[1], [3], [0], [5]]


def test_a_folder_is_read_back_unless_damaged_or_too_new(tmp_path):
    save_vectors(load(tmp_path, TEXT), tmp_path)
    assert lookup(load_vectors(tmp_path)) == EXPECTED
    assert lookup(load_vectors(tmp_path / "vectors.npz")) == EXPECTED
    (tmp_path / "vectors.npz").write_bytes(b"PK")
    with pytest.raises(IdiomsparkError, match="damaged"):
        load_vectors(tmp_path)
    newer = {"format": "idiomspark vectors", "format_version": 99}
    (tmp_path / "vectors.json").write_text(json.dumps(newer))
    with pytest.raises(IdiomsparkError, match="upgrade"):
        load_vectors(tmp_path)
    with pytest.raises(UsageError, match="no such"):
        load_vectors(tmp_path / "absent")
