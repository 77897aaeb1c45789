"""The small pretrained encoder as ONNX: its files, and sentence vectors from it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from idiomspark.encoder import hub
from idiomspark.encoder.tokenizer import Tokenizer

DEFAULT_ENCODER = hub.MINILM_ONNX.name


class EncoderFiles(NamedTuple):
    graph: bytes
    tokenizer: str


def require_extra() -> None:
    hub.require_extra("encoder", "the method `best`")


def load_encoder_files(name: str | None = None) -> EncoderFiles:
    """From a folder laid out like the hub's repository, or from the hub by name."""
    require_extra()
    paths = hub.find_files(hub.MINILM_ONNX, name)
    return EncoderFiles(paths[hub.GRAPH].read_bytes(), paths[hub.TOKENIZER].read_text("utf-8"))


def sentence_vectors(texts: Sequence[str], files: EncoderFiles) -> np.ndarray:
    """The mean of each text's token vectors, at unit length."""
    from onnxruntime import InferenceSession

    session, tokenizer = InferenceSession(files.graph), Tokenizer(files.tokenizer)
    pieces = [tokenizer.framed(tokenizer.ids(text), 128) for text in texts]
    lengths = np.array([len(ids) for ids in pieces])
    vectors = np.zeros((len(texts), session.get_outputs()[0].shape[-1]), np.float32)
    for length in np.unique(lengths):  # batches of one length need no padding
        same = np.flatnonzero(lengths == length)
        for batch in np.array_split(same, len(same) * length // 2048 + 1):
            ids = np.array([pieces[index] for index in batch], np.int64).reshape(-1, length)
            feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            vectors[batch] = session.run(None, feed)[0].mean(axis=1)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
