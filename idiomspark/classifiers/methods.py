"""The methods by name."""

from collections.abc import Sequence

from idiomspark.classifiers.learner import Learner
from idiomspark.classifiers.papers.cform import CanonicalForm
from idiomspark.classifiers.papers.ctx_plus import ContextPlus
from idiomspark.classifiers.papers.gmm import Gaussians
from idiomspark.classifiers.papers.latent import Latent
from idiomspark.classifiers.papers.scatter import Scatter
from idiomspark.classifiers.papers.textsim import TextSim

LEARNERS: dict[str, Learner] = {
    "tf_idf": Latent(tf=True, p=False),
    "p_idf": Latent(tf=False, p=True),
    "p_tf_idf": Latent(tf=True, p=True),
    "covar_fro": Scatter(),
    "covar_sp": Scatter(spectral=True),
    "ctx_plus": ContextPlus(),
    "textsim": TextSim(),
    "gmm": Gaussians(),
    "cform": CanonicalForm(),
}
ENCODER_METHODS = ("best", "large")  # each needs an extra
METHODS = (*LEARNERS, "fast", *ENCODER_METHODS)
DEFAULT_METHOD = "fast"
# The margins of these two are columns of the output, so every model has them.
MARGIN_METHODS = ("p_idf", "covar_fro")


def with_requirements(methods: Sequence[str]) -> list[str]:
    """The methods and those that they build on, each after what it needs."""
    needed = {*MARGIN_METHODS, *methods, *(["fast"] if set(methods) & set(ENCODER_METHODS) else [])}
    return [method for method in METHODS if method in needed]
