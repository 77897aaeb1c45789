"""Find every use of an idiom in a corpus, decide whether it is idiomatic, and write Parquet."""

import argparse
import sys
import time
from typing import Any

from idiomspark.cli import options
from idiomspark.cli.resource_options import add_resource_options
from idiomspark.records import IDIOMATIC, LITERAL


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_corpus_options(parser, "default: the sample corpus")
    add_resource_options(parser)
    add = parser.add_argument_group("the run").add_argument
    add("--reclassify", metavar="DIR", help="decide an earlier output's rows again; no --input")
    add("--no-text", action="store_true", help="leave out the columns that hold corpus text")
    add("--strict", action="store_true", help="fail if a file or record cannot be read")
    add("--resume", action="store_true", help="go on with an interrupted run of the same call")
    add("--append", action="store_true", help="add only the files that --output does not have yet")
    purpose = "the most input for one task, which is the unit of resuming (default: 128 MiB)"
    add("--task-bytes", metavar="N", type=options.positive, help=purpose)
    options.add_job_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from idiomspark.jobs import classify

    started = time.monotonic()
    finished = classify.run(options.settings_from(arguments, classify.ClassifySettings))
    if finished.run.get("unchanged"):
        print(f"idiomspark: nothing to do: {finished.output} is up to date")
    else:
        _summarise(finished.output, finished.run, time.monotonic() - started)
    options.print_warnings(finished.warnings)


def _reading_lines(reading: dict[str, Any], rejects: int) -> dict[str, str]:
    lines = {
        f"as {name}": f"{read['files']:,} file(s), {read['words']:,} words"
        for name, read in reading["formats"].items()
    }
    if texts := reading["unwrapped"]:
        lines["unwrapped"] = f"{texts:,} text(s); --lines paragraphs keeps their lines apart"
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in reading["skipped"].items())
    return lines | {"rejects": f"{rejects:,} ({kinds})" if kinds else "0"}


def _summarise(location: str, run: dict[str, Any], seconds: float) -> None:
    counts, resumed = run.get("added", run["counts"]), run["tasks"]["resumed"]
    by_label = ", ".join(f"{counts[label]:,} {label}" for label in (IDIOMATIC, LITERAL))
    speed = f"{counts['words'] / seconds:,.0f} words a second ({seconds:.1f} s in all)"
    lines: dict[str, object] = {
        "documents": counts["documents"],
        "words": counts["words"],
        "occurrences": f"{counts['occurrences']:,} ({by_label})",
        **_reading_lines(run.get("added", run)["reading"], counts["rejects"]),
        "speed": speed,
    }
    if resumed:
        lines["resumed"] = f"{resumed} of {run['tasks']['all']} tasks were already done"
    if left_out := run["left_out"]["count"]:
        lines["left out"] = f"{left_out:,}, such as {run['left_out']['first'][0]}"
    if "added" in run:
        lines["now in all"] = "{documents:,} documents, {occurrences:,} occurrences".format(
            **run["counts"]
        )
    title = f"idiomspark: {'appended' if 'added' in run else 'done'}, by `{run['method']}`"
    options.print_summary(title, lines | {"output": location})
    if counts["faults"]:
        sys.stdout.flush()
        shown = "".join(f"\n  {fault}" for fault in run["first_faults"])
        print(
            f"idiomspark: warning: {counts['faults']:,} file(s) or record(s) could not be read; "
            f"{location}/rejects lists them all:{shown}",
            file=sys.stderr,
        )
