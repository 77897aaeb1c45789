"""Loads and checks all that classifying needs: lexicon, model and paraphrase table."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from idiomspark.classifiers.folder import load_model
from idiomspark.classifiers.model import Model
from idiomspark.classifiers.senses.candidates import Candidates
from idiomspark.classifiers.senses.chooser import WORD_WEIGHTS, Centroids, SenseChooser, load_part
from idiomspark.encoder.recent import RememberingEncoder
from idiomspark.lexicon.entries import Lexicon
from idiomspark.lexicon.files import load_lexicon
from idiomspark.paraphrase.table import load_paraphrases
from idiomspark.pipeline.annotation import Annotator
from idiomspark.pipeline.glossary import Glossary
from idiomspark.storage.builtin import data_path
from idiomspark.vectors.files import load_vectors
from idiomspark.vectors.table import Vectors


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
    add_lexicon: Sequence[str | Path] = (),
) -> Resources:
    """Whatever is not given is the built-in one."""
    builtin = load_lexicon()
    entries = load_lexicon(lexicon, add_lexicon).restrict(idioms, kind)
    loaded = load_model(model)
    method = loaded.check_method(method)
    glossary = Glossary.of(entries, load_paraphrases(paraphrases), builtin)
    fingerprints = {
        "lexicon": entries.fingerprint,
        "model": loaded.fingerprint,
        "paraphrases": glossary.table.fingerprint,
    }
    needed = loaded.only(method, encoder)
    needed.learn_wordings(entries, builtin)
    vectors = load_vectors() if model else loaded.vectors
    chooser = _sense_chooser(glossary, builtin, vectors, needed, method)
    annotator = Annotator(needed, method, glossary, chooser)
    return Resources(entries, annotator, fingerprints, bool(lexicon or add_lexicon))


def file_stamps(*named: str | Path | None) -> tuple:
    """A key for caches: it changes when one of the files does, or a file in one of the folders."""
    paths = [Path(path).expanduser() for path in named if path]
    files = [file for path in paths for file in (path, *path.glob("*")) if file.is_file()]
    return tuple((file.resolve(), file.stat().st_mtime_ns, file.stat().st_size) for file in files)


def _sense_chooser(
    glossary: Glossary, builtin: Lexicon, vectors: Vectors, model: Model, method: str
) -> SenseChooser:
    """The method's encoder helps, if it is the one that the built-in centroids were made with."""
    entries = [entry for entry in glossary.entries.values() if len(entry.senses) > 1]
    candidates = Candidates.of(entries, [builtin.find(entry.idiom) for entry in entries], vectors)
    folder, adapter = data_path("senses"), model.adapter(method)
    chooser = SenseChooser(candidates, vectors, load_part(folder, WORD_WEIGHTS))
    if adapter and (centroids := load_part(folder, adapter.checksum)):
        chooser.centroids = Centroids(centroids)
        chooser.encoder = RememberingEncoder(model.encoder(method))
        model.encoders = model.encoders | {method: chooser.encoder}
    return chooser
