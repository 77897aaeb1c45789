"""Fits a delta to labelled uses. Needs PyTorch, from the `rebuild` extra."""

import logging
import math
from collections import defaultdict
from collections.abc import Sequence
from importlib.util import find_spec
from typing import NamedTuple

import numpy as np

from idiomspark.encoder.base import EncoderFiles, load_encoder_files
from idiomspark.encoder.pieces import SPAN, PieceCutter, Pieces, pooling
from idiomspark.encoder.weights import check_base, fingerprint, read_weights
from idiomspark.errors import UsageError
from idiomspark.records import Example
from idiomspark.storage.manifests import Arrays

_log = logging.getLogger(__name__)

RANK = 32
_BATCH_PIECES = 800
_WARM_UP = 0.06  # share of the steps
_HIDDEN = 0.05  # share of the word pieces around the span that are masked
_VECTOR_RATE = 1e-3  # Adam's, for biases, norms, marks and the head


class Recipe(NamedTuple):
    epochs: int = 3
    rate: float = 1.2e-3
    # An epoch draws `cap` * sqrt(n) of the n examples that share an idiom and a label.
    cap: float = 4.0
    seed: int = 0


# For going on from a delta that has already seen most of the examples.
ONWARDS = Recipe(epochs=2, rate=7e-4, cap=3.0, seed=1)


def finetune(
    examples: Sequence[Example],
    contrasts: Sequence[Example] = (),
    *,
    files: EncoderFiles | None = None,
    start: Arrays | None = None,
    recipe: Recipe | None = None,
) -> Arrays:
    """A float16 delta for `SpanEncoder`, fitted from nothing or onwards from `start`.

    Every epoch shows all `contrasts`, and a draw of `examples` that favours rare idioms and each
    idiom's rarer label. The same input gives the same delta on one kind of CPU and thread count.
    """
    if not find_spec("torch"):
        raise UsageError(
            "fine-tuning needs the `rebuild` extra: in the project's folder, "
            "run pip install '.[rebuild]'"
        )
    labels = np.array([example.idiomatic for example in (*examples, *contrasts)], np.float32)
    if len(set(labels)) < 2:
        raise UsageError("fine-tuning needs both idiomatic and literal examples")
    files = files or load_encoder_files()
    recipe = recipe or (Recipe() if start is None else ONWARDS)
    random = np.random.default_rng(recipe.seed)
    weights = read_weights(files)
    if start is None:
        start = {"base": fingerprint(weights, files.tokenizer), **blank_delta(weights, random)}
    check_base(weights, files.tokenizer, start)
    cutter = PieceCutter(files.tokenizer)
    pieces = [cutter.cut(example.use) for example in (*examples, *contrasts)]
    lengths = np.array([len(ids) for ids, _ in pieces])
    batches = []
    for _ in range(recipe.epochs):
        rows = draw(examples, recipe.cap, random) + list(range(len(examples), len(pieces)))
        for batch in _batched(random.permutation(rows), lengths, random):
            hidden = [_hidden(pieces[row], cutter.mask, random) for row in batch]
            batches.append((hidden, labels[batch]))
    return {"base": start["base"], **_fit(weights, start, batches, recipe.rate)}


def blank_delta(weights: Arrays, random: np.random.Generator) -> Arrays:
    """Changes nothing yet, but for faint marks."""
    width = len(weights["norm.bias"])
    delta = {
        "marks": random.normal(0, 0.01, (3, width)),
        "head.weight": np.zeros(2 * width),
        "head.bias": np.zeros(1),
    }
    for name, array in weights.items():
        stem, _, kind = name.rpartition(".")
        if kind == "weight":
            inputs, outputs = array.shape
            rank = min(RANK, width)
            delta[f"{stem}.down"] = random.normal(0, inputs**-0.5, (inputs, rank))
            delta[f"{stem}.up"] = np.zeros((rank, outputs))
        elif array.ndim == 1:
            delta[name] = np.zeros_like(array)
    return delta


def draw(examples: Sequence[Example], cap: float, random: np.random.Generator) -> list[int]:
    groups = defaultdict(list)
    for row, (use, idiomatic) in enumerate(examples):
        groups[use.idiom, idiomatic].append(row)
    return [
        int(row)
        for rows in groups.values()
        for row in random.permutation(rows)[: math.ceil(cap * len(rows) ** 0.5)]
    ]


def padded(batch: Sequence[Pieces]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The arguments of `Network.logits`."""
    longest = max(len(pieces.ids) for pieces in batch)
    ids, marks = np.zeros((2, len(batch), longest), np.int64)
    pools = np.zeros((len(batch), 2, longest), np.float32)
    for row, pieces in enumerate(batch):
        length = len(pieces.ids)
        ids[row, :length], marks[row, :length] = pieces
        pools[row, :, :length] = pooling(pieces.marks)
    return ids, marks, pools


def _batched(rows: np.ndarray, lengths: np.ndarray, random: np.random.Generator) -> list:
    """Rows of like length go together, so that little is padding."""
    rows = rows[np.argsort(lengths[rows], kind="stable")]
    numbers = np.cumsum(lengths[rows]) // _BATCH_PIECES
    return [rows[numbers == number] for number in random.permutation(np.unique(numbers))]


def _hidden(pieces: Pieces, mask: int, random: np.random.Generator) -> Pieces:
    chance = np.where(pieces.marks == SPAN, 0, _HIDDEN)
    chance[[0, -1]] = 0
    return Pieces(np.where(random.random(len(chance)) < chance, mask, pieces.ids), pieces.marks)


def _fit(
    weights: Arrays, start: Arrays, batches: list[tuple[list[Pieces], np.ndarray]], rate: float
) -> Arrays:
    import torch
    from torch.nn.functional import binary_cross_entropy_with_logits

    from idiomspark.encoder.muon import Muon
    from idiomspark.encoder.network import Network

    # Emulated, bfloat16 is slower than float32. Not every PyTorch can tell.
    native = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)()
    network = Network(weights, start, torch.bfloat16 if native else torch.float32)
    thin = [name for name in network.delta if name.endswith((".down", ".up"))]
    muon = Muon([network.delta[name] for name in thin])
    vectors = [tensor for name, tensor in network.delta.items() if name not in thin]
    adam = torch.optim.Adam(vectors, betas=(0.9, 0.98), fused=True)
    losses = []
    for step, (batch, labels) in enumerate(batches):
        logits = network.logits(*map(torch.from_numpy, padded(batch)))
        loss = binary_cross_entropy_with_logits(logits, torch.from_numpy(labels))
        (loss * len(batch) / 32).backward()  # a use counts the same in a batch of any size
        torch.nn.utils.clip_grad_norm_(network.delta.values(), 1.0)
        pace = min(
            (step + 1) / len(batches) / _WARM_UP, 1, (1 - step / len(batches)) / (1 - _WARM_UP)
        )
        muon.step(pace * rate)
        adam.param_groups[0]["lr"] = pace * _VECTOR_RATE
        adam.step()
        adam.zero_grad()
        losses.append(loss.item())
        if len(losses) % 200 == 0:
            _log.info("step %d of %d: loss %.3f", step + 1, len(batches), np.mean(losses[-200:]))
    return {name: tensor.detach().half().numpy() for name, tensor in network.delta.items()}
