"""Documents from Arrow record batches, as Parquet and Arrow files give them."""

from itertools import repeat
from typing import Any

import pyarrow as pa

from idiomspark.corpus.options import ReadOptions
from idiomspark.corpus.parsing.fields import find_field, look_up, missing_text, readable
from idiomspark.corpus.parsing.records import record_document
from idiomspark.corpus.reader import Items, Reading
from idiomspark.records import Reject
from idiomspark.storage.decoding import to_utf8

BAD_DATA = (pa.ArrowException, OSError, ValueError, OverflowError)


def damaged(kind: str, error: Exception) -> str:
    return f"malformed: damaged {kind} ({ascii(str(error).strip())[1:-1][:200]})"


def column_of(names: list[str], field: str) -> str | None:
    """The column that is the field, or that holds it: `meta` for `meta.date`."""
    return find_field(tuple(names), field) or find_field(tuple(names), field.partition(".")[0])


def text_fault(schema: pa.Schema, options: ReadOptions) -> str | None:
    """The reject reason for a table that has no text."""
    field = options.text_field
    if name := find_field(tuple(schema.names), field):
        kind = schema.types[schema.names.index(name)]
        if _base_name(getattr(kind, "value_type", kind)) not in ("string", "binary"):
            return f"not a corpus file: the field {field!r} holds {kind}, not strings"
    elif not column_of(schema.names, field):
        return f"not a corpus file: {missing_text(field, schema.names)}"
    return None


def documents(batch: pa.RecordBatch, rows_before: int, reading: Reading) -> Items:
    text, *others = (_select(batch, field) for field in reading.options.fields)
    columns = [_texts(text, reading), *(repeat(None) if c is None else _values(c) for c in others)]
    for row, values in zip(range(rows_before, rows_before + len(batch)), zip(*columns)):  # noqa: B905
        item = record_document(values, row, row + 1, reading)
        yield Reject(reading.part.source, f"row {row + 1}", item) if isinstance(item, str) else item


def _base_name(kind: pa.DataType) -> str:
    return str(kind).removeprefix("large_").removesuffix("_view")


def _select(parent: pa.RecordBatch | pa.StructArray, path: str) -> pa.Array | list | None:
    """The values of a field, which may lie in a struct or a map."""
    is_batch = isinstance(parent, pa.RecordBatch)
    names = [field.name for field in (parent.schema if is_batch else parent.type)]
    if not (name := column_of(names, path)):
        return None
    column = (parent.columns if is_batch else parent.flatten())[names.index(name)]
    if find_field(tuple(names), path):
        return column.dictionary_decode() if pa.types.is_dictionary(column.type) else column
    rest = path.partition(".")[2]
    if pa.types.is_map(column.type):
        maps = ({str(key): value for key, value in pairs or ()} for pairs in column.to_pylist())
        return [look_up(pairs, rest) for pairs in maps]
    return _select(column, rest) if pa.types.is_struct(column.type) else None


def _texts(column: pa.Array | list | None, reading: Reading) -> Any:
    if not isinstance(column, pa.Array):
        return column or repeat(None)
    if _base_name(column.type) not in ("string", "binary"):
        return column.to_pylist()
    # As bytes: that is quicker, and Parquet does not promise valid UTF-8.
    texts = _as_bytes(column)
    if _base_name(column.type) == "string" and _is_valid(column):
        return texts
    encoding = reading.options.encoding
    return [t and (to_utf8(t, encoding) if encoding else reading.to_utf8(t)) for t in texts]


def _is_valid(column: pa.Array) -> bool:
    try:
        column.validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def _as_bytes(column: pa.Array) -> list[bytes | None]:
    binary = {pa.string(): pa.binary(), pa.large_string(): pa.large_binary()}
    binary[pa.string_view()] = pa.binary_view()
    return column.view(binary.get(column.type, column.type)).to_pylist()


def _values(column: pa.Array | list) -> list[Any]:
    if isinstance(column, list):
        return column
    if pa.types.is_timestamp(column.type) or pa.types.is_date(column.type):
        column = column.cast(pa.string())  # Python's dates lack the year 0 and nanoseconds
    if _base_name(column.type) == "string" and not _is_valid(column):
        return _as_bytes(column)
    values = column.to_pylist()
    if "binary" in str(column.type):
        return [readable(value) if isinstance(value, bytes) else value for value in values]
    return values
