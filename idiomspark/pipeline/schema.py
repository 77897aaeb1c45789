"""The tables that the main job writes."""

from typing import NamedTuple

import pyarrow as pa

PARAPHRASE_LIST = pa.list_(pa.struct([("idiom", pa.string()), ("score", pa.float64())]))
METADATA = pa.field("metadata", pa.map_(pa.string(), pa.string()))

_SITE = pa.schema(
    [
        ("occurrence_id", pa.string()),
        ("doc_id", pa.string()),
        ("source", pa.string()),
        ("genre", pa.string()),
        ("year", pa.int32()),
        ("paragraph", pa.int64()),
        ("sentence_id", pa.string()),
        ("idiom", pa.string()),
        ("match_text", pa.string()),
        ("variation", pa.string()),
        ("sentence", pa.string()),
        ("context", pa.string()),
        ("match_start", pa.int32()),
        ("match_end", pa.int32()),
    ]
)
# The first release lacked these. They stand last, so that its columns keep their places.
_TRACE = pa.schema([("doc_start", pa.int64()), ("doc_end", pa.int64()), METADATA])
# Where a use stands and what it says. Classifying again keeps these columns.
PLACE = pa.schema([*_SITE, *_TRACE])
OCCURRENCES = pa.schema(
    [
        *_SITE,
        ("label", pa.string()),
        ("score", pa.float64()),
        ("method", pa.string()),
        ("p_idf_score", pa.float64()),
        ("covar_score", pa.float64()),
        ("definition", pa.string()),
        ("paraphrases", PARAPHRASE_LIST),
        ("sense", pa.int32()),
        ("meaning", pa.string()),
        ("sentiment", pa.string()),
        ("plain", pa.string()),
        *_TRACE,
    ]
)
TEXT_COLUMNS = ("match_text", "sentence", "context", "plain")
DOCUMENTS = pa.schema(
    [
        ("doc_id", pa.string()),
        ("source", pa.string()),
        ("genre", pa.string()),
        ("year", pa.int32()),
        ("words", pa.int64()),
        METADATA,
    ]
)
REJECTS = pa.schema([("source", pa.string()), ("position", pa.string()), ("reason", pa.string())])
INPUTS = pa.schema(
    [
        ("path", pa.string()),
        ("size", pa.int64()),
        ("modified", pa.float64()),
        ("companion", pa.bool_()),
    ]
)
TABLES = {"occurrences": OCCURRENCES, "documents": DOCUMENTS, "rejects": REJECTS, "inputs": INPUTS}


class DocumentRow(NamedTuple):
    doc_id: str
    source: str
    genre: str | None
    year: int | None
    words: int
    metadata: dict[str, str] | None = None


class InputRow(NamedTuple):
    path: str  # with its links resolved
    size: int
    modified: float  # seconds since 1970
    companion: bool  # it bears on how other files are read, as a sources table does
