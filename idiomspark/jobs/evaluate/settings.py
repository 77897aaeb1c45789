"""The options of an evaluation, and which of them go together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from idiomspark.errors import UsageError
from idiomspark.jobs.labelled import LabelledSettings

JOB = "evaluate"
# The options that each protocol takes. Without --protocol, they imply the first that has them.
PROTOCOLS = {
    "splits": ("split_column", "train_split", "test_split"),
    "folds": ("folds",),
    "idioms": ("folds",),
    "2016": ("runs", "train_size"),
}
_SETTINGS = tuple(dict.fromkeys(name for names in PROTOCOLS.values() for name in names))
_FOR_LABELS = ("labels", "protocol", "model", "extend", "idiom", "found_only", "bnc", *_SETTINGS)
_FOR_TRAINING = ("protocol", "extend", "vectors", "train_split", "folds", "runs", "train_size")


@dataclass(frozen=True, kw_only=True)
class EvaluateSettings(LabelledSettings):
    pairs: Sequence[str] = ()
    model: str | None = None
    protocol: str | None = None
    split_column: str | None = None
    train_split: Sequence[str] = ()
    test_split: Sequence[str] = ()
    folds: int | None = None
    runs: int | None = None
    train_size: int | None = None
    seed: int = 0
    idiom: Sequence[str] = ()
    found_only: bool = False


def checked(settings: EvaluateSettings) -> EvaluateSettings:
    """With the protocol that the options imply. Raises `UsageError` if they conflict."""
    if settings.pairs:
        _refuse(settings, _FOR_LABELS, "--pairs")
        return settings
    if not settings.labels:
        raise UsageError("give labelled uses as --labels FILE, or pairs as --pairs FILE")
    if settings.model:
        _refuse(settings, _FOR_TRAINING, "--model, which trains nothing")
    elif settings.extend:
        _refuse(settings, ("vectors",), "--extend, which keeps the model's own word vectors")
    implied = (name for name, own in PROTOCOLS.items() if any(getattr(settings, o) for o in own))
    settings = replace(settings, protocol=settings.protocol or next(implied, None))
    if settings.protocol:
        foreign = tuple(name for name in _SETTINGS if name not in PROTOCOLS[settings.protocol])
        _refuse(settings, foreign, f"--protocol {settings.protocol}")
    if settings.folds == 1:
        raise UsageError("--folds must be 2 or more")
    return settings


def _refuse(settings: EvaluateSettings, names: tuple[str, ...], other: str) -> None:
    if given := [f"--{name.replace('_', '-')}" for name in names if getattr(settings, name)]:
        raise UsageError(f"{', '.join(given)} cannot go with {other}; leave one out")
