"""Adds up what the main job's tasks wrote, and judges whether it may be published."""

from collections import Counter
from typing import Any

from idiomspark.corpus.summary import summarise
from idiomspark.errors import IdiomsparkError
from idiomspark.jobs.classify_inputs import EarlierOutput, Input
from idiomspark.jobs.settings import CorpusSettings
from idiomspark.pipeline.arrays import table_of
from idiomspark.pipeline.parts import PartWriter, Receipt
from idiomspark.pipeline.schema import TABLES, DocumentRow
from idiomspark.records import IDIOMATIC, LITERAL

_COUNTS = ("documents", "words", "occurrences", IDIOMATIC, LITERAL, "rejects", "faults")
NOTHING = dict.fromkeys(_COUNTS, 0)


def check_plan(work: Input, strict: bool, is_appending: bool) -> None:
    """Fails before the scan if the plan already shows that nothing would be published."""
    planned = Receipt()
    planned.count_rejects(work.rejects + work.known_rejects)
    planned.counts["documents"] = len(work.units)
    if error := refusal(planned, strict, is_appending):
        raise error


def refusal(total: Receipt, strict: bool, is_appending: bool) -> IdiomsparkError | None:
    faults, has_text = total.counts["faults"], is_appending or total.counts["documents"]
    if has_text and not (strict and faults):
        return None
    cause = "--strict" if has_text else "no readable text"
    if not faults:
        left_out = "".join(f"\n  {line}" for line in total.left_out)
        return IdiomsparkError(f"{cause}, so nothing was written{left_out and ':'}{left_out}")
    shown = "".join(f"\n  {fault}" for fault in total.faults)
    what = f"{faults:,} file(s) or record(s) could not be read"
    return IdiomsparkError(f"{cause}: {what}, so nothing was written:{shown}")


def complete(
    receipts: list[Receipt], work: Input, writer: PartWriter, with_empty_tables: bool
) -> Receipt:
    """Writes what no task could: the planner's rejects, long texts' rows and the list of inputs."""
    total = Receipt()
    for receipt in receipts:
        total.add(receipt)
    # A file of which nothing could be opened is left off, so that --append tries it again.
    splits = Counter(unit.path for unit in work.units) if total.unopened else Counter()
    unopened = {path for path, count in Counter(total.unopened).items() if count == splits[path]}
    rest: dict[str, list[Any]] = {
        "documents": _long_texts(total),
        "rejects": work.rejects,
        "inputs": [row for path, row in work.files.items() if path not in unopened],
    }
    for name, schema in TABLES.items():
        is_missing = not any(file.startswith(f"{name}/") for file in total.files)
        if (rows := rest.get(name, [])) or (is_missing and with_empty_tables):
            writer.write(name, table_of(rows, schema))
    total.add(writer.receipt)
    return total


def _long_texts(total: Receipt) -> list[DocumentRow]:
    """One row for each text that was scanned in pieces."""
    rows: dict[tuple[str, int], DocumentRow] = {}
    for position, row in total.pieces:
        earlier = rows.get((row.source, position))
        rows[row.source, position] = row._replace(
            words=row.words + (earlier.words if earlier else 0)
        )
    return list(rows.values())


def recorded(
    total: Receipt, settings: CorpusSettings, earlier: EarlierOutput | None
) -> dict[str, Any]:
    """For `run.json`. `earlier` is the output that the run reclassifies, or else appends to."""
    counts: dict[str, Any] = {name: total.counts[name] for name in _COUNTS}
    reading = summarise(total.counts, settings.reading)
    record: dict[str, Any] = {"counts": counts, "reading": reading, "first_faults": total.faults}
    record["left_out"] = {"count": total.counts["left_out"], "first": total.left_out}
    if earlier and settings.input:
        record["added"] = counts | {"reading": reading}
        record["counts"] = _sum(earlier.run["counts"], counts)
        record["reading"] = _sum(earlier.run["reading"], reading)
    elif earlier:
        record["reading"] = earlier.run.get("reading", reading) | {"warnings": []}
    return record


def _sum(earlier: dict[str, Any], later: dict[str, Any]) -> dict[str, Any]:
    """Adds up the numbers, at any depth. Of anything else, the later one counts."""
    total = earlier | later
    for name in earlier.keys() & later.keys():
        if isinstance(later[name], dict):
            total[name] = _sum(earlier[name], later[name])
        elif isinstance(later[name], int):
            total[name] += earlier[name]
    return total
