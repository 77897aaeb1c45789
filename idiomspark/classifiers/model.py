"""A model: word vectors and fitted methods, and the decisions that they give."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from idiomspark.classifiers.calibration import sigmoid
from idiomspark.classifiers.contexts import Contexts
from idiomspark.classifiers.encoder_head import EncoderHead
from idiomspark.classifiers.encoders import load_encoder
from idiomspark.classifiers.fast.classifier import Fast
from idiomspark.classifiers.learner import Floats
from idiomspark.classifiers.methods import (
    DEFAULT_METHOD,
    ENCODER_METHODS,
    LEARNERS,
    MARGIN_METHODS,
    METHODS,
    with_requirements,
)
from idiomspark.classifiers.papers.per_idiom import PerIdiom
from idiomspark.encoder.adapter import Adapter
from idiomspark.encoder.protocol import SpanEncoder
from idiomspark.errors import UsageError
from idiomspark.lexicon.entries import Lexicon, NameIndex
from idiomspark.records import Use
from idiomspark.storage.manifests import Arrays
from idiomspark.text.uses import Uses, in_batches
from idiomspark.vectors.table import Vectors

_USES_AT_ONCE = 2048
_DECIMALS = 6  # fewer than the arithmetic gives, so that batching cannot show in the last digit


class Decisions(NamedTuple):
    score: Floats  # the probability of idiomatic
    method: list[str]  # the method that decided each use
    p_idf: Floats  # NaN where the model has no state for the idiom
    covar: Floats

    @property
    def idiomatic(self) -> np.ndarray:
        return self.score >= 0.5


@dataclass
class Model:
    vectors: Vectors
    parts: dict[str, Arrays]  # by method
    idioms: list[str]  # the names under which it was trained
    default_method: str = DEFAULT_METHOD
    source: str = "the model"
    fingerprint: str = ""
    # By method. Each is read from its folder, or built, when it is first needed.
    adapters: dict[str, Adapter | Path] = field(default_factory=dict)
    encoders: dict[str, SpanEncoder] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._per_idiom: dict[str, PerIdiom] = {}
        self._heads: dict[str, EncoderHead] = {}
        self._own_names: dict[str, str] = {}

    def check_method(self, method: str | None) -> str:
        """The method to use; an error that says how to train it, if this model lacks it."""
        method = method or self.default_method
        if method not in METHODS:
            raise UsageError(f"unknown method {method!r}; choose from {', '.join(METHODS)}")
        if method not in self.parts:
            raise UsageError(
                f"{self.source} has no method {method}; it has {', '.join(self.parts)}. Train it "
                f"with `idiomspark train --labels FILE --method {method} --output DIR` "
                "(jobs/train_classifier.py), and pass `--model DIR`"
            )
        return method

    def only(self, method: str, encoder: str | None = None) -> "Model":
        """All that `method` needs and no more, to send to executors."""
        needed = with_requirements([method])
        if method in ENCODER_METHODS:
            self.encoder(method, encoder)
        return replace(
            self, parts={name: self.parts[name] for name in self.parts if name in needed}
        )

    def per_idiom(self, method: str) -> PerIdiom:
        if method not in self._per_idiom:
            self._per_idiom[method] = PerIdiom(LEARNERS[method], self.parts[method])
        return self._per_idiom[method]

    def adapter(self, method: str) -> Adapter | None:
        adapter = self.adapters.get(method)
        return Adapter.load(adapter) if isinstance(adapter, Path) else adapter

    def encoder(self, method: str, name: str | None = None) -> SpanEncoder:
        if method not in self.encoders:
            adapter = self.adapter(method)
            self.encoders[method] = load_encoder(method, adapter, self.parts[method], name)
        return self.encoders[method]

    def head(self, method: str) -> EncoderHead:
        if method not in self._heads:
            self._heads[method] = EncoderHead(self.parts[method])
        return self._heads[method]

    @cached_property
    def fast(self) -> Fast:
        return Fast(self.parts["fast"])

    @cached_property
    def _names(self) -> NameIndex:
        return NameIndex(self.idioms)

    def own_name(self, idiom: str) -> str:
        """A user's lexicon may say "pull one's leg" where the model says "pull someone's leg"."""
        if idiom not in self._own_names:
            self._own_names[idiom] = self._names.find(idiom) or idiom
        return self._own_names[idiom]

    def learn_wordings(self, lexicon: Lexicon, builtin: Lexicon) -> None:
        """Bridges twins, which one side may have as one entry and the other as two."""
        known = set(self.idioms)
        for entry in builtin if lexicon is builtin else (*builtin, *lexicon):
            if names := [form for form in (entry.idiom, *entry.alternatives) if form in known]:
                unknown = (form for form in entry.alternatives if form not in known)
                self._own_names |= dict.fromkeys(unknown, names[0])
            if len(names) > 1 and "fast" in self.parts:  # the user's labels may be the twin's
                names = [names[self.fast.label_counts(names).sum(axis=1).argmax()]]
            if names:
                self._own_names[entry.idiom] = names[0]

    def in_own_names(self, uses: Sequence[Use]) -> list[Use]:
        names = {idiom: self.own_name(idiom) for idiom in {use.idiom for use in uses}}
        return [u if names[u.idiom] == u.idiom else replace(u, idiom=names[u.idiom]) for u in uses]

    def decide(self, uses: Uses, method: str | None = None) -> Decisions:
        method = self.check_method(method)
        numbers = np.zeros((3, len(uses)))
        deciders: list[str] = []
        for batch in in_batches(uses, _USES_AT_ONCE):
            renamed = replace(batch, names=[self.own_name(name) for name in batch.names])
            decided = self._decide(Contexts(renamed, self.vectors), method)
            done = len(deciders)
            numbers[:, done : done + len(batch)] = decided.score, decided.p_idf, decided.covar
            deciders += decided.method
        score, p_idf, covar = numbers.round(_DECIMALS)
        return Decisions(score, deciders, p_idf, covar)

    def _decide(self, contexts: Contexts, method: str) -> Decisions:
        margins = {
            name: self.per_idiom(name).margins(contexts, pooled=name == method)
            for name in {method, *MARGIN_METHODS} & LEARNERS.keys()
        }
        p_idf, covar = (np.where(margins[m].own, margins[m].margin, np.nan) for m in MARGIN_METHODS)
        if method in LEARNERS:
            deciders = [method if own else f"{method}_pooled" for own in margins[method].own]
            return Decisions(margins[method].score, deciders, p_idf, covar)
        logits = self.fast.logits(contexts, [margins[name] for name in MARGIN_METHODS])
        asked = np.zeros(len(logits), bool)
        if method in ENCODER_METHODS:
            counts = self.fast.label_counts(contexts.names)[contexts.idiom]
            asked = self.head(method).in_doubt(logits, counts)
        if asked.any():
            uses = list(contexts.uses.take(np.flatnonzero(asked)))
            encoded = self.encoder(method).encode(uses)
            logits[asked] = self.head(method).logits(uses, logits[asked], counts[asked], encoded)
        deciders = [method if by_encoder else "fast" for by_encoder in asked.tolist()]
        return Decisions(sigmoid(logits), deciders, p_idf, covar)
