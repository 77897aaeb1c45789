"""Loads and checks all that classifying needs: lexicon, model and paraphrase table."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from idiomspark.classifiers.folder import load_model
from idiomspark.lexicon.entries import Lexicon
from idiomspark.lexicon.files import load_lexicon
from idiomspark.paraphrase.table import load_paraphrases
from idiomspark.pipeline.annotation import Annotator
from idiomspark.pipeline.glossary import Glossary
from idiomspark.storage.manifests import checksum


class Resources(NamedTuple):
    lexicon: Lexicon
    annotator: Annotator
    fingerprints: dict[str, str]
    has_own_lexicon: bool


def load_resources(
    lexicon: str | Path | None = None,
    model: str | Path | None = None,
    method: str | None = None,
    paraphrases: str | Path | None = None,
    encoder: str | None = None,
    idioms: Sequence[str] = (),
    kind: str | None = None,
) -> Resources:
    """Whatever is not given is the built-in one."""
    builtin = load_lexicon()
    entries = (load_lexicon(lexicon) if lexicon else builtin).restrict(idioms, kind)
    loaded = load_model(model)
    method = loaded.check_method(method)
    glossary = Glossary.of(entries, load_paraphrases(paraphrases), builtin)
    fingerprints = {
        "lexicon": entries.fingerprint,
        "model": loaded.fingerprint,
        "paraphrases": checksum(repr(glossary.paraphrases).encode()),
    }
    return Resources(
        entries,
        Annotator(loaded.only(method, encoder), method, glossary),
        fingerprints,
        bool(lexicon),
    )
