"""A DataFrame of texts in, a DataFrame of idiom uses out."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from idiomspark.errors import UsageError
from idiomspark.pipeline.engine import Row, load_engine
from idiomspark.pipeline.schema import OCCURRENCES
from idiomspark.spark.context import ship_package

if TYPE_CHECKING:
    from pyspark.sql import Column, DataFrame

_ADDED = pa.schema([field for field in OCCURRENCES if field.name in Row.__annotations__])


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
    """
    from pyspark.sql.pandas.types import from_arrow_schema
    from pyspark.sql.types import StructType

    if ".connect." in type(df).__module__:
        raise UsageError("classify_dataframe needs classic Spark")
    keys = _key_columns(df, text_column, key_columns)
    context = df.sparkSession.sparkContext
    ship_package(context)
    shared = context.broadcast(
        load_engine(lexicon, model, method, paraphrases, encoder, idioms, kind, add_lexicon)
    )

    # Plain names, since `mapInArrow` misreads one with a dot. The text goes as bytes, because
    # Spark lets invalid UTF-8 into a string column and Arrow does not.
    plain = [f"key{number}" for number in range(len(keys))]
    columns = [*(_column(df, key) for key in keys), _column(df, text_column).cast("binary")]
    source = df.select(columns).toDF(*plain, "text")

    def classify_batches(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            for numbers, table in shared.value.tables(batch["text"].to_pylist()):
                kept = batch.select(plain).take(numbers)
                # Fields, not names: Spark may check that a key which cannot be null says so.
                joined = pa.schema([*kept.schema, *table.schema])
                yield from pa.table([*kept.columns, *table.columns], schema=joined).to_batches()

    schema = StructType([*source.schema.fields[:-1], *from_arrow_schema(_ADDED).fields])
    return source.mapInArrow(classify_batches, schema).toDF(*keys, *_ADDED.names)


def _column(df: "DataFrame", name: str) -> "Column":
    return df[f"`{name.replace('`', '``')}`"]


def _key_columns(df: "DataFrame", text_column: str, chosen: Sequence[str] | None) -> list[str]:
    others = [column for column in df.columns if column != text_column]
    keys = others if chosen is None else [chosen] if isinstance(chosen, str) else list(chosen)
    if missing := [name for name in (text_column, *keys) if name not in df.columns]:
        raise UsageError(f"the DataFrame has no column {missing[0]!r}; it has {df.columns}")
    if (kind := df.schema[text_column].dataType.typeName()) not in ("string", "binary", "varchar"):
        raise UsageError(f"the column {text_column!r} holds {kind}, not text")
    if taken := [key for key in keys if key.lower() in _ADDED.names]:
        raise UsageError(
            f"the result has its own {', '.join(taken)}. Rename yours, or leave it out of "
            "key_columns"
        )
    return keys
