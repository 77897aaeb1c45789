"""Fine-tunes the two encoders, each in two stages, and keeps every stage in a work folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from idiomspark.building.training_data import (
    CONTRASTS,
    CORPUS,
    MAGPIE,
    SENSE_EXAMPLES,
    TAUGHT,
    TRAIN,
    Row,
    draw,
    of_seen_idioms,
)
from idiomspark.encoder import hub
from idiomspark.encoder.adapter import MANIFEST, Adapter
from idiomspark.encoder.finetune import Recipe, finetune
from idiomspark.encoder.torch_encoder import pretrained_folder


class Tuning(NamedTuple):
    pretrained: hub.Pretrained
    first: Recipe
    first_rows: int
    second: Recipe
    second_rows: dict[str, int]  # the most of each origin


TUNINGS = {
    "best": Tuning(
        hub.MINILM,
        Recipe(rank=32, layers=range(6), rate=4e-4, batch_pieces=1000, epochs=2),
        40_000,
        Recipe(rank=32, layers=range(6), rate=3e-4, batch_pieces=1000, seed=1),
        {CORPUS: 9000, TAUGHT: 14_000, SENSE_EXAMPLES: 16_000, MAGPIE: 9000, CONTRASTS: 7000},
    ),
    "large": Tuning(
        hub.ROBERTA,
        Recipe(rank=16, layers=range(4, 12), rate=2e-4, batch_pieces=640),
        20_000,
        Recipe(rank=16, layers=range(4, 12), rate=1.5e-4, batch_pieces=800, seed=1),
        {CORPUS: 6000, SENSE_EXAMPLES: 5000, MAGPIE: 4000, CONTRASTS: 1500},
    ),
}


def first_adapter(method: str, rows: Sequence[Row], work: Path) -> Adapter:
    """Fitted without the idioms that the split by idiom holds out, so it can be scored on them."""
    tuning = TUNINGS[method]
    seen = of_seen_idioms([row for row in rows if row.origin in (MAGPIE, CONTRASTS)])
    chosen = draw([row for row in seen if row.split == TRAIN], tuning.first_rows)
    return _stage(work / f"{method}-first", chosen, tuning, tuning.pretrained.name, tuning.first)


def final_adapter(method: str, rows: Sequence[Row], work: Path) -> Adapter:
    """Goes on from the first with all idioms, and with real text."""
    tuning = TUNINGS[method]
    chosen = [
        row
        for origin, most in tuning.second_rows.items()
        for row in draw([r for r in rows if r.origin == origin and r.split == TRAIN], most, seed=1)
    ]
    return _stage(work / method, chosen, tuning, first_adapter(method, rows, work), tuning.second)


def _stage(
    folder: Path, rows: list[Row], tuning: Tuning, start: Adapter | str, recipe: Recipe
) -> Adapter:
    if not (folder / MANIFEST).exists():
        targets = [row.idiomatic if row.probability is None else row.probability for row in rows]
        pretrained = pretrained_folder(None, tuning.pretrained)
        checkpoint = folder.with_suffix(".pt")
        finetune([r.use for r in rows], targets, pretrained, start, recipe, checkpoint).save(folder)
    return Adapter.load(folder)
