"""Between Arrow and NumPy by way of buffers. Arrow's own converters would import pandas."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa

from graphfield.arrays import Array, bounds_of


def to_numpy(column: Any) -> Array:
    """A column of numbers without nulls."""
    return np.from_dlpack(column)


def are_numbers(column: Any) -> bool:
    """Whether `to_numpy` can take the column."""
    is_numeric = pa.types.is_integer(column.type) or pa.types.is_floating(column.type)
    return bool(is_numeric and not column.null_count)


def joined(column: Any) -> Array:
    """The same for a chunked column."""
    pieces = list(map(to_numpy, column.chunks))
    return pieces[0] if len(pieces) == 1 else np.concatenate([np.empty(0), *pieces])


def from_numpy(numbers: Array) -> Any:
    numbers = np.ascontiguousarray(numbers)
    kind = pa.from_numpy_dtype(numbers.dtype)
    return pa.Array.from_buffers(kind, len(numbers), [None, pa.py_buffer(numbers)])


def from_strings(texts: Iterable[str]) -> Any:
    encoded = [text.encode(errors="backslashreplace") for text in texts]
    offsets = bounds_of(np.fromiter(map(len, encoded), np.int64, len(encoded)))
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string(), len(encoded), buffers)


def string_buffers(column: Any) -> tuple[Array, Array]:
    """A string column's bytes, and where each cell begins in them."""
    _, offsets, data = column.buffers()
    starts = np.frombuffer(
        memoryview(offsets).toreadonly(), np.int32, len(column) + 1, 4 * column.offset
    )
    return np.frombuffer(memoryview(data or b"").toreadonly(), np.uint8), starts
