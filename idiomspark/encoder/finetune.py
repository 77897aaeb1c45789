"""Fits a LoRA adapter to labelled uses. A run that is stopped goes on from its checkpoint."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from transformers import get_linear_schedule_with_warmup

from idiomspark.encoder.adapter import Adapter
from idiomspark.encoder.hub import TOKENIZER
from idiomspark.encoder.inputs import Pieces, by_length, cut, padded
from idiomspark.encoder.network import SpanClassifier
from idiomspark.encoder.tokenizer import Tokenizer
from idiomspark.records import Use
from idiomspark.storage.manifests import checksum

_log = logging.getLogger(__name__)
_WARM_UP = 0.06  # share of the steps
_UP_RATE = 4  # LoRA+ (Hayou, Ghosh and Yu 2024): the matrix that starts at zero learns faster
_CHECKPOINT_STEPS = 100


class Recipe(NamedTuple):
    rank: int
    layers: range  # those that get an adapter; gradients stop below them
    rate: float
    batch_pieces: int
    epochs: int = 1
    seed: int = 0


def finetune(
    uses: Sequence[Use],
    targets: Sequence[float],
    folder: Path,
    start: Adapter | str,
    recipe: Recipe,
    checkpoint: Path,
) -> Adapter:
    """`targets` are probabilities of idiomatic, and `folder` holds the pretrained encoder.

    `start` is an adapter to go on from, or, for a new one, the pretrained encoder's name.
    """
    torch.manual_seed(recipe.seed)
    if isinstance(start, Adapter):
        network = SpanClassifier.adapted(folder, start)
    else:
        network = SpanClassifier(folder, _lora_config(start, recipe))
    tokenizer = Tokenizer((folder / TOKENIZER).read_text("utf-8"))
    pieces = [cut(use, tokenizer) for use in uses]
    wanted = torch.tensor(targets, dtype=torch.float32, device=network.head.weight.device)
    batches = _batches(pieces, recipe)
    tuned = {name: tensor for name, tensor in network.named_parameters() if tensor.requires_grad}
    groups = [
        {"params": [tensor], "lr": recipe.rate * (_UP_RATE if "lora_B" in name else 1)}
        for name, tensor in tuned.items()
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    schedule = get_linear_schedule_with_warmup(optimiser, _WARM_UP * len(batches), len(batches))
    task = checksum(repr((pieces, list(targets), recipe, start)).encode())
    if checkpoint.exists() and (saved := torch.load(checkpoint))["task"] == task:
        network.load_state_dict(saved["tuned"], strict=False)
        optimiser.load_state_dict(saved["optimiser"])
        schedule.load_state_dict(saved["schedule"])
    usual_rows, losses = sum(map(len, batches)) / len(batches), []
    for step in range(schedule.last_epoch, len(batches)):
        rows = batches[step]
        logits, _ = network(padded([pieces[row] for row in rows], network.pad_id))
        loss = torch.nn.functional.binary_cross_entropy_with_logits(logits, wanted[rows])
        (loss * len(rows) / usual_rows).backward()  # a use counts the same in any batch
        torch.nn.utils.clip_grad_norm_(tuned.values(), 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        if (step + 1) % _CHECKPOINT_STEPS == 0:
            states = {"optimiser": optimiser.state_dict(), "schedule": schedule.state_dict()}
            torch.save({"task": task, "tuned": tuned, **states}, checkpoint.with_suffix(".tmp"))
            checkpoint.with_suffix(".tmp").replace(checkpoint)
            _log.info("step %d of %d: loss %.3f", step + 1, len(batches), np.mean(losses))
            losses.clear()
    return network.adapter()


def _lora_config(base: str, recipe: Recipe) -> dict[str, Any]:
    return {
        "peft_type": "LORA",
        "base_model_name_or_path": base,
        "r": recipe.rank,
        "lora_alpha": recipe.rank,
        "target_modules": ["query", "key", "value", "dense"],
        "layers_to_transform": list(recipe.layers),
    }


def _batches(pieces: Sequence[Pieces], recipe: Recipe) -> list[np.ndarray]:
    random, batches = np.random.default_rng(recipe.seed), []
    for _ in range(recipe.epochs):
        order = random.permutation(len(pieces))
        epoch = by_length([pieces[row] for row in order], recipe.batch_pieces)
        batches += [order[epoch[number]] for number in random.permutation(len(epoch))]
    return batches
