"""The paraphrase methods by name, and their settings.

A method is a module with `features(definitions, context)` and, if it has weights to choose,
`fit(pairs, labels)`.
"""

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from idiomspark.errors import UsageError

if TYPE_CHECKING:
    import numpy as np

    from idiomspark.paraphrase.similarity import Features, MethodContext, Settings
    from idiomspark.records import Definition

ALPHA_METHODS = ("idiomsim_ave", "idiomsim", "idiomsim_plus")
METHODS = ("cos_sim", "lexical_sim", *ALPHA_METHODS, "asobek", "wtmf", "best")
DEFAULT_METHOD, DEFAULT_TOP = "idiomsim_plus", 10
SETTINGS_FILE, FORMAT, VERSION = "paraphrase_settings.json", "idiomspark paraphrase settings", 1


def method_module(method: str) -> ModuleType:
    if method not in METHODS:
        raise UsageError(f"{method} is not a paraphrase method; choose from {', '.join(METHODS)}")
    return import_module(f"{__name__}.{method}")


def features_of(
    method: str, definitions: Sequence["Definition"], context: "MethodContext"
) -> "Features":
    return method_module(method).features(definitions, context)


def tune(
    method: str, pairs: "np.ndarray", labels: "np.ndarray", alpha: float | None = None
) -> "Settings":
    """Weights and threshold from the features of development pairs. A given α is kept."""
    from idiomspark.paraphrase.methods.idiomsim import with_alpha
    from idiomspark.paraphrase.pair_metrics import highest_f
    from idiomspark.paraphrase.similarity import Settings

    if alpha is not None:
        settings = with_alpha(alpha)
    elif fit := getattr(method_module(method), "fit", None):
        settings = fit(pairs, labels)
    else:
        settings = Settings()
    return replace(settings, threshold=highest_f(settings.scores(pairs), labels).threshold)


def builtin_settings(method: str) -> "Settings":
    """As chosen on the 2015 paper's development pairs."""
    from idiomspark.paraphrase.similarity import Settings
    from idiomspark.storage.builtin import data_path
    from idiomspark.storage.manifests import read_manifest

    stored = read_manifest(data_path(SETTINGS_FILE), FORMAT, VERSION)["methods"][method]
    return Settings(**stored | {"weights": tuple(stored["weights"])})
