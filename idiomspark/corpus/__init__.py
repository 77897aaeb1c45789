"""From input paths to documents: `plan_inputs` on the driver, `read_split` in each task."""

from collections.abc import Iterator, Sequence

from idiomspark.corpus.formats import FORMATS
from idiomspark.corpus.options import ReadOptions
from idiomspark.corpus.parsing.paragraphs import text_document
from idiomspark.corpus.planning import Plan, plan_inputs
from idiomspark.corpus.reading import read_split
from idiomspark.corpus.splits import Split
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


def read_documents(paths: Sequence[str]) -> Iterator[Document]:
    """All documents, in this process and with default options. Rejects are passed over."""
    options = ReadOptions()
    plan = plan_inputs(paths, options)
    items = (item for split in plan.splits for item in read_split(split, plan.tables, options))
    return (item for item in items if isinstance(item, Document))
