"""Plan the reading of a corpus: what there is, and how it divides into splits."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any

from idiomspark.corpus.duplicates import better_forms, fingerprints_of, tagged_copies
from idiomspark.corpus.formats import FORMATS
from idiomspark.corpus.formats.text import Tally, tally_part
from idiomspark.corpus.listing import InputFile, fingerprint_of, list_inputs
from idiomspark.corpus.options import ReadOptions
from idiomspark.corpus.reading import open_parts, read_split
from idiomspark.corpus.splits import COMPRESSED_SHARES, Before, Part, Split
from idiomspark.corpus.survey import LASTING_ERRORS, Found, survey
from idiomspark.corpus.tables.lookup import Tables
from idiomspark.errors import IdiomsparkError
from idiomspark.records import ParallelMap, Reject
from idiomspark.storage.filesystems import is_remote
from idiomspark.storage.limits import MIB
from idiomspark.storage.streams import as_text

_OPENING_WEIGHT = 4096  # what opening a file costs, as bytes of text
_ARCHIVE_SHARES = 256  # each task reads a zip's whole index, so there must not be too many
_XML_LIGHTER = 4  # its bytes are mostly tags, which cost far less than text
_HEAVY_BYTES = 512 * MIB  # a pass over more than this is worth a Spark job
_READ_THROUGH = (".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst", ".csv", ".tsv", ".csv.gz")


@dataclass(frozen=True)
class Plan:
    splits: list[Split]
    rejects: list[Reject]
    tables: Tables  # to be given to `read_split`
    files: list[InputFile]
    fingerprint: str  # of the files' paths, sizes and times
    companions: list[str]  # the files that bear on how others are read


def plan_inputs(
    inputs: Sequence[str],
    options: ReadOptions,
    *,
    split_bytes: int = 8 * MIB,
    parallel_map: ParallelMap | None = None,
    exclude: Sequence[str] = (),
) -> Plan:
    """List and look into `inputs`. `parallel_map` is used only for heavy passes."""
    files, rejects = list_inputs(inputs, options.storage, exclude, options.exclude)
    return plan_files(files, rejects, options, split_bytes=split_bytes, parallel_map=parallel_map)


def plan_files(
    files: list[InputFile],
    rejects: list[Reject],
    options: ReadOptions,
    *,
    split_bytes: int,
    parallel_map: ParallelMap | None,
) -> Plan:
    """`rejects` are the listing's."""
    look = partial(survey, options=options, split_bytes=split_bytes)
    try:
        surveys = _map(look, files, parallel_map if _survey_is_heavy(files) else None)
        found, table_splits = _sort_out(files, surveys, rejects)
        splits = list(_splits(found, split_bytes))
        _count_paragraphs(splits, options, parallel_map)
        tables = _load_tables(table_splits, splits, options, rejects)
        _find_duplicates(splits, tables, options, parallel_map)
    except OSError as error:
        raise IdiomsparkError(f"The input cannot be read: {error}. Check the storage.") from error
    companions = [split.path for split in table_splits]
    return Plan(splits, rejects, tables, files, fingerprint_of(files), companions)


def _map(job: Callable[[Any], Any], items: Sequence[Any], mapper: ParallelMap | None) -> list[Any]:
    return mapper(job, items) if mapper and len(items) > 1 else [job(item) for item in items]


def _survey_is_heavy(files: list[InputFile]) -> bool:
    remote = sum(is_remote(file.path) for file in files)
    read_through = sum(file.size for file in files if file.path.endswith(_READ_THROUGH))
    return remote > 32 or len(files) > 200_000 or read_through > _HEAVY_BYTES // 4


def _sort_out(
    files: list[InputFile], surveys: list[list[Found | Reject]], rejects: list[Reject]
) -> tuple[list[tuple[InputFile, Found]], list[Split]]:
    """Texts and tables apart."""
    copies = tagged_copies(i.part for items in surveys for i in items if isinstance(i, Found))
    texts, tables = [], []
    for file, items in zip(files, surveys, strict=True):
        for item in items:
            if isinstance(item, Reject):
                rejects.append(item)
            elif item.part.shape and item.part.shape.format not in FORMATS:
                tables.append(Split(file.path, file.size, file.mtime, (item.part,), item.weight))
            elif item.part.source in copies:
                rejects.append(Reject(item.part.source, None, copies[item.part.source]))
            else:
                texts.append((file, item))
    return texts, tables


def _splits(found: list[tuple[InputFile, Found]], split_bytes: int) -> Iterator[Split]:
    """Whole members of an archive go in runs, each read in one pass. Other parts stand alone."""

    def run_of(pair: tuple[InputFile, Found]) -> tuple[InputFile, bool, bool]:
        file, item = pair
        return file, item.shared, item.part.start == 0 and item.part.end is None

    for (file, shared, is_whole), run in groupby(found, key=run_of):
        items = [item for _, item in run]
        shares = COMPRESSED_SHARES if shared else _ARCHIVE_SHARES
        target = max(split_bytes, sum(map(_weight, items)) // shares) if is_whole else 0
        parts: list[Part] = []
        weight = 0
        for item in items:
            parts.append(item.part)
            weight += _weight(item)
            if weight > target or item is items[-1]:
                yield Split(file.path, file.size, file.mtime, tuple(parts), weight)
                parts, weight = [], 0


def _weight(item: Found) -> int:
    """By name, since a small file's format is not known yet."""
    is_xml = item.part.source.lower().endswith(".xml")
    return item.weight // (_XML_LIGHTER if is_xml else 1) + _OPENING_WEIGHT


def _count_paragraphs(
    splits: list[Split], options: ReadOptions, mapper: ParallelMap | None
) -> None:
    """Tell each later split of a plain text how many paragraphs and characters come before it."""
    earlier = [
        n
        for n, split in enumerate(splits)
        if (part := split.parts[0]).end is not None and part.shape and part.shape.format == "text"
    ]
    heavy = sum(splits[n].weight for n in earlier) > _HEAVY_BYTES // 2
    count = partial(_paragraphs_in, options=options)
    tallies = _map(count, [splits[n] for n in earlier], mapper if heavy else None)
    total = Tally()
    for n, tally in zip(earlier, tallies, strict=True):
        total = total.then(tally) if splits[n].parts[0].start else tally
        following = splits[n + 1]
        before = Before(paragraphs=total.begun, characters=total.characters)
        splits[n + 1] = following._replace(parts=(following.parts[0]._replace(before=before),))


def _paragraphs_in(split: Split, options: ReadOptions) -> Tally:
    try:
        for part, stream in open_parts(split, options):
            return tally_part(as_text(stream, options.encoding), part)
    except LASTING_ERRORS:
        pass  # the task that reads the split reports it
    return Tally()


def _find_duplicates(
    splits: list[Split], tables: Tables, options: ReadOptions, mapper: ParallelMap | None
) -> None:
    """Where a corpus comes in several forms, list the texts of those that are preferred."""
    for form, chosen in better_forms(splits).items():
        heavy = sum(split.weight for split in chosen) > _HEAVY_BYTES // 2
        read = partial(_fingerprints_in, form=form, options=options)
        tables.add_texts(form, _map(read, chosen, mapper if heavy else None))


def _fingerprints_in(split: Split, form: str, options: ReadOptions) -> list[int]:
    return fingerprints_of(read_split(split, Tables(), options), form)


def _load_tables(
    found: list[Split], splits: list[Split], options: ReadOptions, rejects: list[Reject]
) -> Tables:
    if not found:
        return Tables()
    from idiomspark.corpus.tables.loading import load_tables

    formats = {part.shape.format for split in splits for part in split.parts if part.shape}
    needs_lexicon = "database" in formats or options.format == "database"
    return load_tables(found, options, needs_lexicon, rejects)
