"""Score the paraphrase methods on labelled pairs of definitions."""

import time

from idiomspark.jobs.evaluate.settings import JOB, EvaluateSettings
from idiomspark.jobs.locations import lexicon_at, local_copy, open_destination
from idiomspark.jobs.settings import Finished
from idiomspark.spark.context import spark_context, spark_map
from idiomspark.vectors.files import load_vectors


def run_on_pairs(settings: EvaluateSettings) -> Finished:
    from idiomspark.evaluation.pair_protocol import evaluate_pairs

    started = time.monotonic()
    read = [
        *settings.pairs,
        settings.vectors,
        settings.lexicon,
        *settings.add_lexicon,
        settings.encoder,
    ]
    destination = open_destination(settings, read)
    path = local_copy(settings.vectors, settings)
    vectors = load_vectors(path, max_words=settings.max_words) if path else None
    definitions = None
    if settings.lexicon or settings.add_lexicon:
        definitions = lexicon_at(settings.lexicon, settings.add_lexicon, settings)
    with (
        destination.draft(JOB) as draft,
        spark_context(JOB, settings.spark_properties) as context,
    ):
        draft.run["settings"] = settings.recorded()
        draft.run |= evaluate_pairs(
            [local_copy(path, settings) for path in settings.pairs],
            settings.method,
            draft.folder,
            vectors=vectors,
            definitions=definitions,
            encoder=settings.encoder,
            parallel_map=spark_map(context),
        )
        draft.run["timings"] = {"seconds": round(time.monotonic() - started, 2)}
    return Finished(destination.store.location, draft.run)
