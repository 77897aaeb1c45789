"""The steps of the discovery job: count, shortlist, read a sample of uses, score, publish."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from idiomspark.classifiers.calibration import sigmoid
from idiomspark.classifiers.folder import load_model
from idiomspark.corpus.summary import summarise
from idiomspark.discovery.candidates import CANDIDATES, candidate_table, context_measures
from idiomspark.discovery.context import JUDGED, Judge
from idiomspark.discovery.known import known_entries, lexicon_pairs
from idiomspark.discovery.measures import kinship_measures
from idiomspark.discovery.pairs import SHAPES, VERB_NOUN
from idiomspark.discovery.scoring import SCORE, SHORTLIST, load_scorer
from idiomspark.discovery.words import Words
from idiomspark.errors import IdiomsparkError, UsageError
from idiomspark.jobs.discover_passes import JOB, Gathered, PassSettings, gather
from idiomspark.jobs.locations import lexicon_at, local_copy, open_destination
from idiomspark.lexicon.entries import VERB_NOUN as VERB_NOUN_KIND
from idiomspark.lexicon.files import load_lexicon
from idiomspark.matching.matcher import Matcher
from idiomspark.report.sheets import write_rows
from idiomspark.spark.memory import long_lived
from idiomspark.storage.destination import Destination, Draft
from idiomspark.storage.manifests import checksum

SHEET = "new_idioms.csv"
_SHEET_COLUMNS = ("idiom", "definition", "kind", "score", "frequency", "documents")
_COUNTS = ("documents", "words", "rejects", "faults")


@dataclass(frozen=True, kw_only=True)
class DiscoverSettings(PassSettings):
    lexicon: str | None = None
    add_lexicon: Sequence[str] = ()
    model: str | None = None
    no_text: bool = False
    sheet_rows: int = 500


class Discovered(NamedTuple):
    output: str
    run: dict[str, Any]  # what the job put in `run.json`
    new: pa.Table  # the candidates that the lexicon lacks, best first
    warnings: Sequence[str]


def run(settings: DiscoverSettings) -> Discovered:
    started = time.monotonic()
    if not settings.input:
        raise UsageError("give the corpus as --input PATH")
    given = [*settings.input, settings.lexicon, *settings.add_lexicon, settings.model]
    destination = open_destination(settings, given)
    _check_sheet_is_unchanged(destination)
    lexicon = lexicon_at(settings.lexicon, settings.add_lexicon, settings)
    model = load_model(local_copy(settings.model, settings))
    model.check_method("fast")
    with long_lived():
        matcher, words = Matcher(lexicon), Words()
    judge = Judge(words, model.vectors, model.fast.network, model.fast.arrays["idf"])
    rank = load_scorer(SHORTLIST).logits_of_counts
    with destination.draft(JOB) as draft:
        own = [destination.store.location, destination.staging.location]
        gathered = gather(settings, words, model.vectors, rank, judge, JUDGED, own)
        table = _scored(gathered, matcher, words)
        table = table.drop_columns("examples") if settings.no_text else table
        new = table.filter(pc.invert(table["in_lexicon"]))
        _write(draft, table, new.slice(0, settings.sheet_rows))
        read = gathered.receipt
        counts = {name: read.counts[name] for name in _COUNTS}
        draft.run.update(
            settings=settings.recorded(),
            fingerprints={"lexicon": lexicon.fingerprint, "model": model.fingerprint},
            counts=counts | gathered.pair_counts | {"candidates": len(table), "new": len(new)},
            reading=summarise(read.counts, settings.reading),
            first_faults=read.faults,
            timings={"seconds": round(time.monotonic() - started, 2)},
        )
        _check_sheet_is_unchanged(destination)  # the run may have been long
    warnings = [*gathered.warnings, *draft.run["reading"]["warnings"]]
    return Discovered(destination.store.location, draft.run, new, warnings)


def _scored(gathered: Gathered, matcher: Matcher, words: Words) -> pa.Table:
    counts, judged = gathered.counts, gathered.of_uses.sort_by("pair")
    if not counts["pair"].equals(judged["pair"]):
        raise IdiomsparkError("the corpus changed while it was read, so nothing was written")
    if not len(counts):
        return CANDIDATES.empty_table()
    # Always the built-in lexicon, as in fitting, so that a score does not depend on --lexicon.
    kinship = kinship_measures(counts["pair"].to_numpy(), lexicon_pairs(load_lexicon(), words))
    measures = gathered.measures | context_measures(judged) | kinship
    scores = sigmoid(load_scorer(SCORE).logits(measures))
    return candidate_table(counts, judged, measures, scores, known_entries(judged, matcher), words)


def _write(draft: Draft, table: pa.Table, best_new: pa.Table) -> None:
    (draft.folder / "candidates").mkdir()
    pq.write_table(table, draft.folder / "candidates/part-00000.parquet")
    rows = best_new.to_pylist()
    for row in rows:
        row["kind"] = VERB_NOUN_KIND if row["shape"] == SHAPES[VERB_NOUN] else ""
        row["definition"], row["example"] = "", next(iter(row.get("examples", ())), "")
    columns = [*_SHEET_COLUMNS, *(["example"] if "examples" in table.column_names else [])]
    with (draft.folder / SHEET).open("w", encoding="utf-8", newline="") as sheet:
        write_rows(sheet, rows, columns, "csv")
    draft.run["sheet"] = {
        "rows": len(rows),
        "checksum": checksum((draft.folder / SHEET).read_bytes()),
    }


def _check_sheet_is_unchanged(destination: Destination) -> None:
    """A user prunes the sheet where it lies, and --overwrite must not throw that work away."""
    written = (destination.earlier or {}).get("sheet")
    sheet = destination.store.read(SHEET) if written else None
    if written and sheet is not None and checksum(sheet) != written["checksum"]:
        raise UsageError(
            f"{destination.store.location}/{SHEET} has been edited. "
            "Move it out, or choose another --output"
        )
