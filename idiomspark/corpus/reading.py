"""Read one split."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from idiomspark.corpus import summary
from idiomspark.corpus.detection import detect
from idiomspark.corpus.duplicates import without_duplicates
from idiomspark.corpus.formats import FORMATS, format_named
from idiomspark.corpus.options import ReadOptions
from idiomspark.corpus.reader import Items, Reading
from idiomspark.corpus.splits import Part, Split
from idiomspark.corpus.survey import LASTING_ERRORS
from idiomspark.corpus.tables.lookup import Tables
from idiomspark.records import Document, Reject
from idiomspark.storage.archives import Step, enter
from idiomspark.storage.streams import Stream, as_text, open_file

_FIRST_ITEMS = 1000  # a file that starts with more rejects than this is not counted as read


def read_split(
    split: Split, tables: Tables, options: ReadOptions, counts: Counter[str] | None = None
) -> Items:
    """The documents of a split, and a reject for whatever in it cannot be read.

    What `summary.summarise` reports is added to `counts`, but for words and rejects.
    """
    counts = Counter() if counts is None else counts
    done = 0
    try:
        for part, stream in open_parts(split, options):
            items = _read_part(stream, part, tables, options, counts)
            yield from (
                _accounted(items, split, part, tables, options, counts) if not part.start else items
            )
            done += 1
    except LASTING_ERRORS as error:
        for part in split.parts[done:] or split.parts:
            position = f"byte {part.start}" if part.start else None
            yield Reject(part.source, position, f"unreadable: {error.strerror or error}")


def open_parts(split: Split, options: ReadOptions) -> Iterator[tuple[Part, Stream]]:
    """Each part with its stream. Layers that parts share stay open between them."""
    with open_file(split.path, split.size, split.mtime, options.storage) as file:
        streams: list[Stream] = [file]
        opened: tuple[Step, ...] = ()
        for part in split.parts:
            while opened != part.steps[: len(opened)]:
                opened = opened[:-1]
                streams.pop()
            for step in part.steps[len(opened) :]:
                streams.append(enter(streams[-1], step))
            opened = part.steps
            yield part, streams[-1]


def _read_part(
    stream: Stream, part: Part, tables: Tables, options: ReadOptions, counts: Counter[str]
) -> Items:
    if part.shape is None:
        stream, shape = detect(stream, part.source, options)
    elif not format_named((shape := part.shape).format).is_binary:
        stream = as_text(stream, options.encoding)
    if isinstance(shape, str):
        yield Reject(part.source, None, stream.damage or shape)
    elif shape.format not in FORMATS:
        yield Reject(part.source, None, "malformed: a table that does not start with its rows")
    else:
        reading = Reading(part, shape, options, tables, counts)
        items = format_named(shape.format).read(stream, reading)
        yield from without_duplicates(items, tables) if tables.texts else items
        if part.end is None and stream.damage:
            yield Reject(part.source, None, stream.damage)


def _accounted(
    items: Items,
    split: Split,
    part: Part,
    tables: Tables,
    options: ReadOptions,
    counts: Counter[str],
) -> Items:
    """A file's first part counts the file, or reports that it is empty."""
    is_empty, name = True, None
    for item in items:
        is_empty = False
        if name is None and isinstance(item, Document):
            name = item.format
        yield item
    if name is None and part.end is not None and part.shape:  # later parts may have the text
        for whole, stream in open_parts(split._replace(parts=(part._replace(end=None),)), options):
            for item in islice(_read_part(stream, whole, tables, options, Counter()), _FIRST_ITEMS):
                is_empty = False
                if isinstance(item, Document):
                    name = item.format
                    break
    if name:
        counts[summary.files_key(name)] += 1
    elif is_empty:
        yield Reject(part.source, None, "empty: the file holds no text")
