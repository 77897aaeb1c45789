"""Builds Arrow arrays from buffers. `pyarrow.array` would import pandas, which was measured to add
a quarter to a half to the CPU time of `idiomspark text`; each worker's start would pay it too."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa


def array_of(values: Sequence[Any] | np.ndarray, kind: pa.DataType) -> pa.Array:
    """None is null, and so is NaN in a NumPy array. A struct's value is a tuple.

    A map's value is a dict, or None for an empty one. A string may be given as valid UTF-8.
    """
    if pa.types.is_map(kind):
        maps = [value or {} for value in values]
        pairs = [pair for value in maps for pair in value.items()]
        entries = array_of(pairs, pa.struct([kind.key_field, kind.item_field]))
        return pa.Array.from_buffers(kind, len(maps), [None, _offsets(maps)], children=[entries])
    if pa.types.is_list(kind):
        items = array_of([item for value in values for item in value], kind.value_type)
        return pa.Array.from_buffers(kind, len(values), [None, _offsets(values)], children=[items])
    if pa.types.is_struct(kind):
        children = [array_of([v[i] for v in values], field.type) for i, field in enumerate(kind)]
        return pa.Array.from_buffers(kind, len(values), [None], children=children)
    is_text, present = pa.types.is_string(kind) or pa.types.is_binary(kind), None
    if isinstance(values, np.ndarray):
        present = ~np.isnan(values)
    elif None in values:
        present = np.array([value is not None for value in values])
        values = [("" if is_text else 0) if value is None else value for value in values]
    validity = None if present is None else pa.py_buffer(np.packbits(present, bitorder="little"))
    if is_text:
        encoded = [v if isinstance(v, bytes) else v.encode(errors="replace") for v in values]
        data = [_offsets(encoded), pa.py_buffer(b"".join(encoded))]
    elif pa.types.is_boolean(kind):
        data = [pa.py_buffer(np.packbits(np.asarray(values, bool), bitorder="little"))]
    else:
        letter = "f" if pa.types.is_floating(kind) else "i"
        data = [pa.py_buffer(np.ascontiguousarray(values, f"{letter}{kind.byte_width}"))]
    return pa.Array.from_buffers(kind, len(values), [validity, *data])


def take(column: pa.Array, rows: np.ndarray) -> pa.Array:
    return column.take(array_of(rows.astype(np.int64), pa.int64()))


def table_of(rows: Sequence[tuple], schema: pa.Schema) -> pa.Table:
    columns = zip(*rows, strict=True) if rows else [()] * len(schema)
    arrays = [array_of(column, field.type) for column, field in zip(columns, schema, strict=True)]
    return pa.Table.from_arrays(arrays, schema=schema)


def _offsets(values: Sequence[Any] | np.ndarray) -> pa.Buffer:
    ends = np.cumsum(np.fromiter(map(len, values), np.int64, len(values)))
    if len(ends) and ends[-1] >= 1 << 31:
        raise OverflowError("one column of a batch holds more than 2 GiB")
    return pa.py_buffer(np.r_[0, ends].astype(np.int32))
