"""Trains word2vec vectors on a corpus."""

import os
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from idiomspark.corpus import plan_inputs
from idiomspark.errors import IdiomsparkError, UsageError
from idiomspark.jobs.locations import open_destination
from idiomspark.jobs.settings import CorpusSettings, Finished
from idiomspark.pipeline.parts import HARMLESS_REJECTS
from idiomspark.records import Reject
from idiomspark.vectors import word2vec

JOB = "train_embeddings"
_SHOWN_REJECTS, _LISTED_REJECTS = 5, 1000
_DEFAULT = word2vec.Settings()
_MOST_THREADS = 8


@dataclass(frozen=True, kw_only=True)
class EmbeddingsSettings(CorpusSettings):
    dimensions: int = _DEFAULT.dimensions
    window: int = _DEFAULT.window
    min_count: int = _DEFAULT.min_count
    max_words: int = _DEFAULT.max_words
    epochs: int = _DEFAULT.epochs
    skip_gram: bool = _DEFAULT.skip_gram
    seed: int = _DEFAULT.seed
    threads: int = min(os.cpu_count() or 1, _MOST_THREADS)


def run(settings: EmbeddingsSettings, tell: Callable[[str], object] = lambda _: None) -> Finished:
    started = time.monotonic()
    if not settings.input:
        raise UsageError("give the corpus as --input PATH")
    destination = open_destination(settings, settings.input)
    recipe = word2vec.Settings(*(getattr(settings, name) for name in word2vec.Settings._fields))
    own = [destination.store.location, destination.staging.location]
    with destination.draft(JOB) as draft, tempfile.TemporaryDirectory(prefix="idiomspark-") as temp:
        lines = Path(temp, "lines.txt")
        corpus = _tokenise(settings, own, lines)
        faults = [r for r in corpus.rejects if not r.reason.startswith(HARMLESS_REJECTS)]
        if not corpus.words or (faults and settings.strict):
            cause = "--strict" if corpus.words else "no readable text"
            raise IdiomsparkError(
                f"{cause}, so nothing was written{_listed(faults or corpus.rejects)}"
            )
        read = time.monotonic()
        tell(f"training on {corpus.words:,} words")
        keyed = word2vec.train_word2vec(lines, recipe)
        word2vec.save_word2vec(keyed, draft.folder, recipe)
        counts = {"documents": corpus.documents, "words": corpus.words, "vocabulary": len(keyed)}
        counts["rejects"] = len(corpus.rejects)
        draft.run.update(
            settings=settings.recorded(),
            counts=counts,
            rejects=[reject._asdict() for reject in corpus.rejects[:_LISTED_REJECTS]],
            timings={
                "read_seconds": round(read - started, 2),
                "train_seconds": round(time.monotonic() - read, 2),
            },
        )
    warnings = [f"see `rejects` in run.json{_listed(faults)}"] if faults else []
    return Finished(destination.store.location, draft.run, warnings)


def _tokenise(settings: EmbeddingsSettings, exclude: list[str], lines: Path) -> word2vec.Chunk:
    """Spark is needed for this step only, so a cluster is free again while gensim trains."""
    from idiomspark.spark.context import spark_context, spark_map
    from idiomspark.spark.streaming import stream_chunks

    reading = settings.reading
    with spark_context(JOB, settings.spark_properties) as context:
        plan = plan_inputs(
            settings.input, reading, parallel_map=spark_map(context), exclude=exclude
        )
        produce = partial(word2vec.chunks_of, plan.tables, reading)
        corpus = word2vec.write_lines(stream_chunks(context, produce, plan.splits), lines)
    corpus.rejects[:0] = plan.rejects
    return corpus


def _listed(rejects: list[Reject]) -> str:
    shown = "".join(f"\n  {', '.join(filter(None, reject))}" for reject in rejects[:_SHOWN_REJECTS])
    return f"; {len(rejects):,} file(s) or record(s) could not be read:{shown}" if rejects else ""
