"""From input paths to documents: `plan_inputs` on the driver, `read_split` in each task."""

from collections.abc import Iterator, Sequence
from itertools import chain

from idiomspark.corpus.formats import FORMATS
from idiomspark.corpus.options import ReadOptions
from idiomspark.corpus.parsing.paragraphs import text_document
from idiomspark.corpus.planning import Plan, plan_inputs
from idiomspark.corpus.reading import read_split
from idiomspark.corpus.splits import Split
from idiomspark.errors import IdiomsparkError
from idiomspark.records import Document
from idiomspark.storage.filesystems import StorageOptions

__all__ = [
    "FORMATS",
    "Plan",
    "ReadOptions",
    "Split",
    "StorageOptions",
    "plan_inputs",
    "read_documents",
    "read_split",
    "text_document",
]


def read_documents(paths: Sequence[str], *, strict: bool = False) -> Iterator[Document]:
    """All documents, in this process. A reject is passed over or, if `strict`, an error."""
    options = ReadOptions()
    plan = plan_inputs(paths, options)
    items = (item for split in plan.splits for item in read_split(split, plan.tables, options))
    for item in chain(plan.rejects, items):
        if isinstance(item, Document):
            yield item
        elif strict and not item.reason.startswith(("auxiliary", "duplicate")):
            raise IdiomsparkError(f"{item.source}: cannot be read: {item.reason}")
