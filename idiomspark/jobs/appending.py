"""Which files `--append` has to scan. The table `inputs` lists those that an output has."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from idiomspark.corpus import Plan
from idiomspark.corpus.duplicates import FORMS
from idiomspark.corpus.listing import Identities, InputFile
from idiomspark.corpus.summary import words_key
from idiomspark.errors import IdiomsparkError, UsageError
from idiomspark.pipeline.schema import InputRow
from idiomspark.records import Reject
from idiomspark.storage import runfile
from idiomspark.storage.compression import without_compression
from idiomspark.storage.decoding import printable
from idiomspark.storage.filesystems import StorageOptions, resolve
from idiomspark.storage.stores import Store

_SHOWN_FILES = 5


class Choice(NamedTuple):
    new: list[InputFile]
    companions: list[InputFile]  # not new, but planned with the new ones, which may need them


def choose(files: Sequence[InputFile], had: Sequence[InputRow], storage: StorageOptions) -> Choice:
    """Refuses a file that was changed, moved or packed, since its texts would be counted twice."""
    identity = Identities()
    by_identity = {row.path: row for row in had}
    times = Counter(row.modified for row in had)

    def stamp(path: str, size: int, time: float) -> tuple[str, int, float]:
        """What a move keeps. Files out of one archive share a time, so there the name counts."""
        return posixpath.basename(path) if times[time] > 1 else "", size, time

    by_stamp = {stamp(row.path, row.size, row.modified): row for row in had}
    by_name = {without_compression(row.path): row for row in had}
    choice, problems = Choice([], []), []
    for file in files:
        path = printable(identity(file.path))
        if (row := by_identity.get(path)) is None:
            twin = by_stamp.get(stamp(path, file.size, file.mtime))
            if twin and not _exists(twin.path, storage):
                problems.append(f"{printable(file.path)} has moved here from {twin.path}")
            elif twin := by_name.get(without_compression(path)):
                problems.append(f"{printable(file.path)} is {twin.path}, packed or unpacked")
            choice.new.append(file)
        elif (row.size, row.modified) != (file.size, file.mtime):
            problems.append(f"{printable(file.path)} has changed")
        elif row.companion:
            choice.companions.append(file)
    if problems:
        shown = "".join(f"\n  {problem}" for problem in problems[:_SHOWN_FILES])
        raise UsageError(
            f"cannot append: the output has {len(problems):,} file(s) as they were before. "
            f"Leave them out with --exclude, or scan everything again with --overwrite:{shown}"
        )
    return choice if choice.new else Choice([], [])


def _exists(path: str, storage: StorageOptions) -> bool:
    place = resolve(path, storage)
    return bool(place.system.exists(place.path))


def rows_for(files: Sequence[InputFile], plan: Plan) -> dict[str, InputRow]:
    """A file that the plan has no use for is left off. So `_SUCCESS` may change, and a file that
    was empty or refused is looked at again."""
    identity, companions = Identities(), set(plan.companions)
    used = companions.union(split.path for split in plan.splits)
    return {
        f.path: InputRow(printable(identity(f.path)), f.size, f.mtime, f.path in companions)
        for f in files
        if f.path in used
    }


def other_form(run: dict[str, Any], counts: Mapping[str, int]) -> UsageError | None:
    """COCA's forms hold the same texts, and only a run that sees them together can tell."""
    had = [form for form in FORMS if form in run["reading"]["formats"]]
    new = [form for form in FORMS if counts.get(words_key(form)) and form not in had]
    if not (had and new):
        return None
    return UsageError(
        f"cannot append: the output has texts in the {had[0]} form, and the new files may be the "
        f"same ones in the {new[0]} form. Leave them out with --exclude, or scan everything "
        "again with --overwrite, which reads each text once"
    )


def inputs_of(output: Store, run: dict[str, Any]) -> list[InputRow]:
    return [InputRow(**row) for row in _rows(output, run, "inputs")]


def known_rejects(output: Store, run: dict[str, Any], rejects: Sequence[Reject]) -> set[Reject]:
    """Those of `rejects` that the output lists already, under whatever name."""
    identity = Identities()

    def key(reject: Reject) -> tuple[str, str]:
        return identity(reject.source), reject.reason.partition(":")[0]

    stored = (Reject(**row) for row in _rows(output, run, "rejects")) if rejects else ()
    keys = {key(reject) for reject in stored if reject.position is None}
    return {reject for reject in rejects if key(reject) in keys}


def _rows(output: Store, run: dict[str, Any], table: str) -> Iterator[dict[str, Any]]:
    for name in runfile.table_files(run, table):
        try:
            yield from pq.ParquetFile(pa.BufferReader(output.read(name))).read().to_pylist()
        except pa.ArrowException as error:
            raise IdiomsparkError(f"{output.location}/{name}: damaged: {error}") from None
