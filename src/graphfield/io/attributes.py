"""The attributes of nodes or edges: a mapping from names to columns.

A column is a NumPy array, a chunked Arrow array or a list. None or NaN is a missing value.
"""

import operator
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import chain, repeat
from typing import Any

import numpy as np

from graphfield.io import arrow

Attributes = Mapping[Any, Any]
Row = dict[Any, Any]

_ROWS_AT_ONCE = 20_000
_PLAIN = {str, int, bool}


class Rows(Mapping[Any, Any]):
    """Attributes kept as a dict for each item, which stays small however many names there are."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows

    @cached_property
    def _names(self) -> dict[Any, None]:
        return dict.fromkeys(chain.from_iterable(self.rows))

    def __getitem__(self, name: Any) -> list[Any]:
        if name not in self._names:
            raise KeyError(name)
        return [row.get(name) for row in self.rows]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


class Deferred(Mapping[Any, Any]):
    """Columns that are made on first use, which for most is never. Each is a column or a call."""

    def __init__(self, columns: dict[Any, Any]) -> None:
        self._columns = columns

    def __getitem__(self, name: Any) -> Any:
        if callable(column := self._columns[name]):
            column = self._columns[name] = column()
        return column

    def __iter__(self) -> Iterator[Any]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)


def values_of(column: Any) -> list[Any]:
    if isinstance(column, np.ndarray):
        return list(column.astype(str) if column.dtype.kind in "mM" else column.tolist())
    return column if isinstance(column, list) else column.to_pylist()


def rows_of(attributes: Attributes, count: int) -> Iterator[Row]:
    """A new dict for each item, with names as text and values as `plain_value` makes them."""
    return chain.from_iterable(row_batches(attributes, count))


def row_batches(attributes: Attributes, count: int) -> Iterator[list[Row]]:
    for first in range(0, count, _ROWS_AT_ONCE):
        some = slice(first, min(first + _ROWS_AT_ONCE, count))
        if isinstance(attributes, Rows):
            rows = list(map(dict.copy, attributes.rows[some]))
        else:
            columns = [values_of(column[some]) for column in attributes.values()]
            cells = zip(*columns, strict=True) if columns else repeat((), some.stop - first)
            rows = list(map(dict, map(zip, repeat(list(attributes)), cells)))
        yield rows if _are_plain(rows) else list(map(_plain_row, rows))


def _are_plain(rows: list[Row]) -> bool:
    values = list(chain.from_iterable(map(dict.values, rows)))
    has_text_names = set(map(type, chain.from_iterable(rows))) <= {str}
    has_plain_types = set(map(type, values)) <= {float, *_PLAIN}
    return has_text_names and has_plain_types and all(map(operator.eq, values, values))


def _plain_row(row: Row) -> Row:
    pairs = zip(map(str, row), map(plain_value, row.values()), strict=True)
    return {name: value for name, value in pairs if value is not None}


def plain_value(value: Any) -> Any:
    """A value that JSON has a type for, or None if it is missing."""
    if isinstance(value, float | np.floating):
        return None if value != value else float(value)
    if value is None or type(value) in _PLAIN:
        return value
    if isinstance(value, np.number | np.bool_ | np.ndarray):
        return plain_value(value.tolist())
    if isinstance(value, list | tuple | set | frozenset):
        return list(map(plain_value, value))
    if isinstance(value, Mapping):
        return {str(name): plain_value(inner) for name, inner in value.items()}
    return None if type(value).__name__ in ("NAType", "NaTType") else str(value)


def directions_in(attributes: Attributes, otherwise: bool = True) -> Any:
    """Gephi's tables say in a column called Type which edges are undirected."""
    name = next((name for name in attributes if str(name).lower() == "type"), None)
    if name is None:
        return otherwise
    return np.array(
        [str(kind).lower() != "undirected" for kind in values_of(attributes[name])], bool
    )


def number_or_nan(value: Any) -> float:
    try:
        return np.nan if isinstance(value, complex | np.complexfloating) else float(value)
    except (TypeError, ValueError, OverflowError):
        return np.nan


def numbers_of(column: Any) -> np.ndarray:
    """NaN for whatever is not a number."""
    if not isinstance(column, np.ndarray | list) and arrow.are_numbers(column):
        column = arrow.joined(column)
    values = column if isinstance(column, np.ndarray) else values_of(column)
    try:
        if np.iscomplexobj(values):
            raise TypeError
        return np.ascontiguousarray(values, float).reshape(len(values))
    except (TypeError, ValueError, OverflowError):
        return np.fromiter(map(number_or_nan, values), float, len(values))
