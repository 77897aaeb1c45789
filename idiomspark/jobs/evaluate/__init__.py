"""The evaluation job, on labelled uses or on pairs of definitions."""

from idiomspark.jobs.evaluate.pairs import run_on_pairs
from idiomspark.jobs.evaluate.settings import PROTOCOLS, EvaluateSettings, checked
from idiomspark.jobs.evaluate.uses import run_on_uses
from idiomspark.jobs.settings import Finished

__all__ = ["PROTOCOLS", "EvaluateSettings", "run"]


def run(settings: EvaluateSettings) -> Finished:
    settings = checked(settings)
    return run_on_pairs(settings) if settings.pairs else run_on_uses(settings)
