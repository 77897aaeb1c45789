"""Plans the reading of a corpus, and leaves the rest to a lazy DataFrame."""

import warnings
from collections.abc import Mapping
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from idiomspark.corpus import plan_inputs
from idiomspark.corpus.exclusion import idle_patterns
from idiomspark.errors import IdiomsparkError, UsageError
from idiomspark.jobs.settings import CorpusSettings, JobSettings
from idiomspark.pipeline.document_rows import ROW_BYTES
from idiomspark.pipeline.parts import Receipt
from idiomspark.spark.corpus import documents_frame, planning_map, rejects_frame

if TYPE_CHECKING:
    from idiomspark.spark.corpus import DataFrame, SparkSession

# Spark is running already, and the caller does the writing.
_UNUSED = [field.name for field in fields(JobSettings) if not field.name.startswith("s3_")]


def run(session: "SparkSession", keywords: Mapping[str, Any], rejects: bool) -> "DataFrame":
    settings = CorpusSettings.from_keywords(keywords, without=_UNUSED)
    if not hasattr(session, "createDataFrame"):
        raise UsageError(f"read_corpus takes a SparkSession first, not {type(session).__name__}")
    if not settings.input:
        raise UsageError("read_corpus needs a file, a folder or a glob")
    reading = settings.reading
    plan = plan_inputs(
        settings.input, reading, split_bytes=ROW_BYTES, parallel_map=planning_map(session)
    )
    for warning in idle_patterns(settings.exclude, plan.rejects):
        warnings.warn(warning, stacklevel=3)
    if rejects:
        return rejects_frame(session, plan, reading)
    planned = Receipt()
    planned.count_rejects(plan.rejects)
    if faults := planned.counts["faults"]:
        shown = "".join(f"\n  {fault}" for fault in planned.faults)
        message = f"{faults:,} file(s) cannot be read; rejects=True lists them all:{shown}"
        if settings.strict or not plan.splits:
            raise IdiomsparkError(message)
        warnings.warn(message, stacklevel=3)
    return documents_frame(session, plan, reading, settings.strict)
