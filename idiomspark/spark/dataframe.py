"""A DataFrame of texts in, a DataFrame of idiom uses out."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from idiomspark.errors import UsageError
from idiomspark.pipeline.document_rows import AS_READ, documents_of
from idiomspark.pipeline.engine import Engine, Row, load_engine
from idiomspark.pipeline.schema import OCCURRENCES
from idiomspark.spark.sharing import share

if TYPE_CHECKING:
    from pyspark.sql import Column, DataFrame

_OF_A_TEXT = [name for name in OCCURRENCES.names if name in Row.__annotations__]
_OF_A_CORPUS = ["occurrence_id", "sentence_id"]  # for the documents of `read_corpus`
# A key with one of these names keeps it, and the result's own column takes the prefix.
_YIELDING, _PREFIX = ("sense", "meaning", "sentiment", "plain", "doc_start", "doc_end"), "idiom_"
_KEY_BYTES_A_BATCH = 16 << 20  # a text's keys are repeated for each of its uses


def classify_dataframe(
    df: "DataFrame",
    text_column: str = "text",
    *,
    key_columns: Sequence[str] | None = None,
    lexicon: str | Path | None = None,
    add_lexicon: str | Path | Sequence[str | Path] = (),
    model: str | Path | None = None,
    method: str | None = None,
    paraphrases: str | Path | None = None,
    encoder: str | None = None,
    idioms: Sequence[str] = (),
    kind: str | None = None,
) -> "DataFrame":
    """One row for each use of an idiom in `text_column`. Lazy, and without a shuffle.

    A row has `key_columns` (by default every column but the text), and then the columns of
    `idiomspark.Row` but for `text_index`. The other keywords are those of `idiomspark.classify`.
    The documents of `read_corpus` give the main job's rows, with all their columns.
    """
    from pyspark.sql.pandas.types import from_arrow_schema
    from pyspark.sql.types import StructType

    is_corpus = AS_READ in df.columns
    added = [*(_OF_A_CORPUS if is_corpus else ()), *_OF_A_TEXT]
    keys = _key_columns(df, text_column, key_columns)
    names = [*keys, *_names_beside(keys, added)]
    engine = share(
        df.sparkSession,
        load_engine(lexicon, model, method, paraphrases, encoder, idioms, kind, add_lexicon),
    )

    # Plain names, since `mapInArrow` misreads one with a dot. The text goes as bytes, because
    # Spark lets invalid UTF-8 into a string column and Arrow does not.
    plain = [f"key{number}" for number in range(len(keys))]
    columns = [*(_column(df, key) for key in keys), _column(df, text_column).cast("binary")]
    as_read = [AS_READ] if is_corpus else []
    source = df.select(*columns, *as_read).toDF(*plain, "text", *as_read)

    def classify_batches(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            for numbers, table in _uses_in(batch, engine()):
                yield from _with_keys(batch.select(plain), numbers, table.select(added))

    own = from_arrow_schema(pa.schema(map(OCCURRENCES.field, added)))
    schema = StructType([*source.schema.fields[: len(keys)], *own.fields])
    uses = source.mapInArrow(classify_batches, schema).toDF(*names)
    if is_corpus and set(OCCURRENCES.names) <= set(names):  # so that the two can be united
        return uses.select(
            *OCCURRENCES.names, *(_column(uses, k) for k in names if k not in OCCURRENCES.names)
        )
    return uses


def _uses_in(batch: pa.RecordBatch, engine: Engine) -> Iterator[tuple[list[int], pa.Table]]:
    texts = (text.as_py() for text in batch["text"])
    if AS_READ not in batch.schema.names:
        return engine.tables(texts)
    return engine.document_tables(
        document
        for number, (text, as_read) in enumerate(zip(texts, batch[AS_READ], strict=True))
        if text
        for document in documents_of(text, as_read.as_py(), str(number))
    )


def _with_keys(
    keys: pa.RecordBatch, numbers: list[int], uses: pa.Table
) -> Iterator[pa.RecordBatch]:
    """Each use with the row of `keys` that has its number, in batches of bounded size."""
    sizes = {number: keys.slice(number, 1).nbytes for number in set(numbers)}
    batch_numbers = np.cumsum([sizes[number] for number in numbers]) // _KEY_BYTES_A_BATCH
    cuts = np.flatnonzero(np.diff(batch_numbers)) + 1
    # Fields, not names: Spark may check that a key which cannot be null says so.
    schema = pa.schema([*keys.schema, *uses.schema])
    for start, end in pairwise([0, *cuts.tolist(), len(numbers)]):
        columns = [*keys.take(numbers[start:end]).columns, *uses[start:end].columns]
        yield from pa.table(columns, schema=schema).to_batches()


def _column(df: "DataFrame", name: str) -> "Column":
    return df[f"`{name.replace('`', '``')}`"]


def _key_columns(df: "DataFrame", text_column: str, chosen: Sequence[str] | None) -> list[str]:
    others = [column for column in df.columns if column not in (text_column, AS_READ)]
    keys = others if chosen is None else [chosen] if isinstance(chosen, str) else list(chosen)
    if missing := [name for name in (text_column, *keys) if name not in df.columns]:
        raise UsageError(f"the DataFrame has no column {missing[0]!r}; it has {df.columns}")
    if (kind := df.schema[text_column].dataType.typeName()) not in ("string", "binary", "varchar"):
        raise UsageError(f"the column {text_column!r} holds {kind}, not text")
    return keys


def _names_beside(keys: Sequence[str], added: Sequence[str]) -> list[str]:
    """What the result calls its own columns. Spark's names ignore case."""
    lowered = {key.lower() for key in keys}
    names = [_PREFIX + name if name in lowered and name in _YIELDING else name for name in added]
    if taken := [key for key in keys if key.lower() in names]:
        raise UsageError(
            f"the result has its own {', '.join(taken)}. Rename yours, or leave it out of "
            "key_columns"
        )
    return names
