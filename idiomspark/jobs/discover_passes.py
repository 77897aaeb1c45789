"""The part of discovery that needs Spark: from a corpus to a shortlist and its sampled uses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import pyarrow as pa

from idiomspark.classifiers.learner import Floats
from idiomspark.corpus import plan_inputs
from idiomspark.corpus.exclusion import idle_patterns
from idiomspark.discovery.counting import sample_keys
from idiomspark.discovery.measures import Measures, count_measures, variant_measures
from idiomspark.discovery.totals import Totals
from idiomspark.discovery.variants import variants_of
from idiomspark.discovery.words import Words
from idiomspark.jobs.classify_totals import refusal
from idiomspark.jobs.settings import CorpusSettings
from idiomspark.pipeline.discovering import PairReader
from idiomspark.pipeline.parts import Receipt
from idiomspark.spark.context import spark_context, spark_map
from idiomspark.spark.discovery import Passes
from idiomspark.vectors.table import Vectors

JOB = "discover_idioms"


@dataclass(frozen=True, kw_only=True)
class PassSettings(CorpusSettings):
    min_count: int = 10
    max_candidates: int = 30_000


class Gathered(NamedTuple):
    counts: pa.Table  # of the shortlist, in the order of its pairs
    measures: Measures  # likewise
    of_uses: pa.Table
    pair_counts: dict[str, int]
    receipt: Receipt
    warnings: list[str]


def gather(
    settings: PassSettings,
    words: Words,
    vectors: Vectors,
    rank: Callable[[Totals, pa.Table], Floats],
    on_uses: Callable[[pa.Table], pa.Table],
    schema: pa.Schema,
    exclude: Sequence[str] = (),
) -> Gathered:
    """`on_uses` runs on the executors, and turns tables of sampled uses into those of `schema`."""
    reading = settings.reading
    with spark_context(JOB, settings.spark_properties) as context:
        plan = plan_inputs(
            settings.input, reading, parallel_map=spark_map(context), exclude=exclude
        )
        receipt = Receipt()
        receipt.count_rejects(plan.rejects)
        receipt.counts["rejects"] = len(plan.rejects)
        _check(receipt, settings.strict, planned=len(plan.splits))
        passes = Passes(context, PairReader(words, reading, plan.tables), plan.splits)
        with passes.reporting():
            with passes.counted(settings.min_count) as table:
                totals, pair_counts = table.totals()
                for of_task in passes.receipts:
                    receipt.add(of_task)
                _check(receipt, settings.strict)
                counts = table.best(partial(rank, totals), settings.max_candidates).sort_by("pair")
                measures, of_uses = count_measures(counts, totals), schema.empty_table()
                if len(counts):
                    variants = variants_of(counts["pair"].to_numpy(), words, vectors)
                    frequencies = table.frequencies(variants)
                    measures |= variant_measures(measures["pmi"], variants, frequencies, totals)
            if len(counts):
                of_uses = passes.sampled(sample_keys(counts), on_uses, schema)
    warnings = idle_patterns(settings.exclude, plan.rejects) + _warnings(settings, counts, receipt)
    return Gathered(counts, measures, of_uses, pair_counts, receipt, warnings)


def _check(receipt: Receipt, strict: bool, planned: int = 0) -> None:
    """Before the corpus is read, its `planned` splits stand in for its documents."""
    total = Receipt()
    total.counts["documents"] = planned
    total.add(receipt)
    if error := refusal(total, strict, is_appending=False):
        raise error


def _warnings(settings: PassSettings, counts: pa.Table, receipt: Receipt) -> list[str]:
    warnings = []
    if faults := receipt.counts["faults"]:
        shown = "".join(f"\n  {fault}" for fault in receipt.faults)
        warnings.append(f"{faults:,} file(s) or record(s) could not be read:{shown}")
    if not len(counts):
        warnings.append(
            f"no pair of words occurs in {settings.min_count} different sentence(s); "
            "give more text, or a lower --min-count"
        )
    return warnings
